// Readies fields for trusted keys, and sets those that no key can.

import { fieldValue, isEditor, isPassword, nameOf, statesOf } from "./aria";
import { focused, holds, isVisible, parentOf } from "./dom";
import { clean } from "./text";

type Editable = HTMLInputElement | HTMLTextAreaElement;

const SET_BY_PICKER = ["date", "time", "datetime-local", "month", "week", "color", "range"];
const NOT_TYPED = ["checkbox", "radio", "file", "button", "submit", "reset", "image"];

function isEditable(element: Element | null): element is Editable {
  return (
    element instanceof HTMLTextAreaElement || (element instanceof HTMLInputElement && !NOT_TYPED.includes(element.type))
  );
}

function fieldIn(element: Element): Element {
  const inner =
    element instanceof HTMLLabelElement
      ? element.control
      : isEditor(element)
        ? null
        : element.querySelector("input:not([type=hidden]),textarea,[contenteditable]");
  return inner && isVisible(inner) ? inner : element;
}

export interface Readiness {
  state: "ready" | "picker" | "read_only" | "not_a_field";
  empty?: boolean;
  /** For a date field: the digits to type, in the order that it shows its parts. */
  keys?: string;
}

/** Focuses the field and selects what it holds. After a click, the field is whatever that has focused. */
export function readyToType(element: Element, text: string, afterClick: boolean): Readiness {
  const field = afterClick ? (focused() ?? element) : fieldIn(element);
  if (!isEditable(field) && !(field as HTMLElement).isContentEditable) return { state: "not_a_field" };
  (field as HTMLElement).focus({ preventScroll: true });
  if (!holds(field, focused()) && !holds(focused() ?? field, field)) return { state: "not_a_field" };
  if (!isEditable(field)) {
    getSelection()?.selectAllChildren(field);
    return { state: "ready", empty: !field.textContent };
  }
  if (field.readOnly) return { state: "read_only" };
  if (SET_BY_PICKER.includes(field.type))
    return { state: "picker", keys: field.type === "date" ? dateKeys(text) : undefined };
  field.select();
  return { state: "ready", empty: field.value === "" };
}

function dateKeys(text: string): string | undefined {
  const [, year, month, day] = /^(\d{4})-(\d\d)-(\d\d)$/.exec(text) ?? [];
  const parts: Record<string, string | undefined> = { year, month, day };
  return (
    year &&
    new Intl.DateTimeFormat()
      .formatToParts(0)
      .map((part) => parts[part.type] ?? "")
      .join("")
  );
}

function announce(field: Element): void {
  for (const type of ["input", "change"])
    field.dispatchEvent(new Event(type, { bubbles: true, composed: type === "input" }));
}

export function setValue(element: Element, text: string): void {
  const field = fieldIn(element);
  if (!isEditable(field)) return;
  field.value = text;
  announce(field);
}

/** What the field holds. A code that is spread over a row of one-letter boxes counts as one text. */
export function contents(element: Element): { text: string; checked?: boolean; choices?: string[] } {
  const field = fieldIn(element);
  if (field instanceof HTMLSelectElement)
    return { text: fieldValue(field) ?? "", choices: [...field.selectedOptions].map((option) => clean(option.label)) };
  const isBox = field instanceof HTMLInputElement && field.maxLength === 1;
  const boxes = isBox
    ? [...(parentOf(parentOf(field) ?? field)?.querySelectorAll<HTMLInputElement>("input[maxlength='1']") ?? [])]
    : [];
  const text =
    boxes.length > 1
      ? boxes
          .slice(boxes.indexOf(field as HTMLInputElement))
          .map((box) => box.value)
          .join("")
      : (fieldValue(field) ?? (field as HTMLElement).innerText);
  const states = { ...statesOf(element), ...statesOf(field) };
  return { text: text ?? "", checked: states.checked ?? states.pressed };
}

export function labelOfOption(element: Element, value: string): string | null {
  if (!(element instanceof HTMLSelectElement)) return null;
  return clean([...element.options].find((option) => option.value === value)?.label ?? value);
}

export function valueOfOption(element: Element, label: string): string | null {
  if (!(element instanceof HTMLSelectElement)) return null;
  return [...element.options].find((option) => clean(option.label) === label)?.value ?? null;
}

export function optionsOf(element: Element): string[] | null {
  if (!(element instanceof HTMLSelectElement)) return null;
  return [...element.options].map((option) => (option.matches(":disabled") ? "" : clean(option.label)));
}

/**
 * Moves the choice, unannounced, to the option beside the wanted one, and returns the arrow key that goes
 * the rest of the way. The page then gets one trusted change. Returns nothing if the choice is made already.
 */
export function readyToChoose(element: Element, index: number, byKey: boolean): string | null {
  const select = element as HTMLSelectElement;
  if (select.options[index]?.selected) return null;
  const usable = (at: number): boolean => select.options[at]?.matches(":not(:disabled,[hidden])") ?? false;
  const from = [index - 1, index + 1].find(usable);
  select.focus({ preventScroll: true });
  if (byKey && from !== undefined && !select.multiple && focused() === select) {
    select.selectedIndex = from;
    return from < index ? "ArrowDown" : "ArrowUp";
  }
  (select.options[index] as HTMLOptionElement).selected = true;
  announce(select);
  return null;
}

/** The name of the button that Enter presses in this field. */
export function submitterOf(element: Element): string {
  const button =
    element instanceof HTMLInputElement
      ? element.form?.querySelector("button:not([type=button],[type=reset]),[type=submit]")
      : undefined;
  return button ? nameOf(button) : "";
}

export function takesPassword(element: Element): boolean {
  return isPassword(fieldIn(element));
}
