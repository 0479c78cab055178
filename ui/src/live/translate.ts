// Turns the window's events into the page's.
import type { KeyboardEvent, MouseEvent, WheelEvent } from "react";
import type { InputEvent } from "../backend";
import { IS_MAC } from "../state/commands";

export interface Size {
  width: number;
  height: number;
}

const LINE_HEIGHT = 40;
const COMPOSING_KEY_CODE = 229;
const SHIFT = 8;

/** Where the pointer is in the page, given that the element under it shows the whole viewport. */
export function pagePoint(event: MouseEvent, page: Size) {
  const box = event.currentTarget.getBoundingClientRect();
  return {
    x: ((event.clientX - box.left) / box.width) * page.width,
    y: ((event.clientY - box.top) / box.height) * page.height,
  };
}

export function modifiersOf({ altKey, ctrlKey, metaKey, shiftKey }: MouseEvent | KeyboardEvent) {
  return (altKey ? 1 : 0) + (ctrlKey ? 2 : 0) + (metaKey ? 4 : 0) + (shiftKey ? SHIFT : 0);
}

export function wheelInput(event: WheelEvent, page: Size): InputEvent {
  const unit = [1, LINE_HEIGHT, page.height][event.deltaMode] ?? 1;
  return {
    kind: "wheel",
    ...pagePoint(event, page),
    delta_x: event.deltaX * unit,
    delta_y: event.deltaY * unit,
    modifiers: modifiersOf(event),
  };
}

/** Nothing for a key that the window itself has to turn into text: a paste, a dead key, an input method's. */
export function keyInput(event: KeyboardEvent): InputEvent | null {
  const { key, code, keyCode, ctrlKey, metaKey, altKey } = event;
  if (
    event.nativeEvent.isComposing ||
    keyCode === COMPOSING_KEY_CODE ||
    ["Dead", "Process", "Unidentified"].includes(key)
  )
    return null;
  // Windows reports AltGr as Control and Alt; a Mac types with Option.
  const thirdLevel = event.getModifierState("AltGraph") || (IS_MAC && altKey && !ctrlKey && !metaKey);
  const shortcut = (ctrlKey || metaKey || altKey) && !thirdLevel;
  const isV = /^[a-z]$/i.test(key) ? key.toLowerCase() === "v" : code === "KeyV";
  if ((shortcut && !altKey && isV) || (event.shiftKey && key === "Insert")) return null;

  const down = event.type === "keydown";
  const typed = key === "Enter" ? "\r" : [...key].length === 1 ? key : "";
  const modifiers = thirdLevel && typed ? modifiersOf(event) & SHIFT : modifiersOf(event);
  return { kind: "key", down, key, code, key_code: keyCode, text: down && !shortcut ? typed : "", modifiers };
}
