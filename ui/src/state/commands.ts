// What can be done now. Views offer their commands while they are shown; the palette and the keys read them here.
import { useEffect, useRef } from "react";

export interface Command {
  label: string;
  /** Such as `Mod+Enter`, where `Mod` is Command on a Mac and Control elsewhere. */
  keys?: string;
  disabled?: boolean;
  run: () => unknown;
}

export const IS_MAC = navigator.userAgent.includes("Mac OS X");
const offers = new Set<{ current: Command[] }>();

export function useCommands(commands: Command[]) {
  const offer = useRef(commands);
  offer.current = commands;
  useEffect(() => {
    offers.add(offer);
    return () => void offers.delete(offer);
  }, []);
}

export function availableCommands() {
  return [...offers].flatMap((offer) => offer.current).filter((command) => !command.disabled);
}

export function keysLabel(keys: string) {
  return keys
    .replace("Mod+", IS_MAC ? "⌘" : "Ctrl+")
    .replace("ArrowUp", "↑")
    .replace("ArrowDown", "↓");
}

function chord(event: KeyboardEvent) {
  // Layouts such as Cyrillic and AZERTY have no Latin letter or no digit on the key, so its place stands in.
  const place = /^(?:Key|Digit)(.)$/.exec(event.code)?.[1];
  const key = /^[a-z]$/i.test(event.key) ? event.key.toUpperCase() : (place ?? event.key);
  const mod = IS_MAC ? event.metaKey : event.ctrlKey;
  return [mod && "Mod", event.altKey && "Alt", event.shiftKey && "Shift", key].filter(Boolean).join("+");
}

export function runShortcut(event: KeyboardEvent) {
  const within = (selector: string) => event.target instanceof Element && event.target.closest(selector);
  if (event.defaultPrevented || event.isComposing || within("[role=dialog], [role=menu]")) return;
  const keys = chord(event);
  if (within("input, textarea, select") && !/^(Mod\+|F\d|Escape)/.test(keys)) return;
  const command = availableCommands().find((offered) => offered.keys === keys);
  if (!command) return;
  event.preventDefault();
  // A held key must not approve one repair after another.
  if (!event.repeat) command.run();
}
