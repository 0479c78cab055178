// Readies fields for trusted keys, and sets those that no key can.

import { nextFrame } from "./aim";
import { fieldValue, isEditor, isPassword, nameOf, nativeUnder, roleOf, statesOf } from "./aria";
import { changesSince, epochBegan } from "./changes";
import { attribute, closest, descendantsOf, focused, holds, isVisible, lineage, parentOf } from "./dom";
import { CELLS } from "./records";
import { boxOf, isHiddenEditor, standInsFor } from "./surfaces";
import { clean, hasOwnText, plainText, styleOf } from "./text";
import { shownChoices } from "./widgets/choices";
import { editorText } from "./widgets/editor";
import { boxesFrom, describeSegment, segmentsOf, segmentText } from "./widgets/segments";

type Editable = HTMLInputElement | HTMLTextAreaElement;

const SET_BY_PICKER = ["date", "time", "datetime-local", "month", "week", "color"];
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

export type Readiness =
  | { state: "ready"; empty: boolean; placeholder: string }
  /** `keys` are the digits of a date, in the order that the field shows its parts. */
  | { state: "picker"; keys?: string }
  | { state: "not_a_field"; is_cell: boolean }
  | { state: "editor" | "slider" | "segments" | "read_only" };

/** Tells what kind of field it is, focuses it and selects what it holds. */
export function readyToType(element: Element, text: string): Readiness {
  if (segmentsOf(element).length > 0) return { state: "segments" };
  const field = fieldIn(element);
  const isSlider = roleOf(field) === "slider";
  const isEditor = (field as HTMLElement).isContentEditable || isHiddenEditor(field);
  const notAField = { state: "not_a_field", is_cell: closest(element, CELLS) !== undefined } as const;
  if (!isEditable(field) && !isEditor && !isSlider) return notAField;
  (field as HTMLElement).focus({ preventScroll: true });
  if (!holds(field, focused()) && !holds(focused() ?? field, field)) return notAField;
  if (isSlider) return { state: "slider" };
  if (!isEditable(field) || isEditor) {
    if (!isEditable(field)) getSelection()?.selectAllChildren(field);
    return roleOf(field) === "spinbutton" ? { state: "ready", empty: false, placeholder: "" } : { state: "editor" };
  }
  if (field.readOnly) return { state: "read_only" };
  if (SET_BY_PICKER.includes(field.type))
    return { state: "picker", keys: field.type === "date" ? dateKeys(text) : undefined };
  field.select();
  return { state: "ready", empty: field.value === "", placeholder: field.placeholder };
}

/** The field that has the focus, unless a grid keeps it out of sight to catch keys. */
export function openedField(element: Element): Element | undefined {
  const field = focused();
  if (!field || !closest(element, CELLS)) return field ?? undefined;
  const [own, other] = [element.getBoundingClientRect(), field.getBoundingClientRect()];
  const isOver = other.left < own.right && own.left < other.right && other.top < own.bottom && own.top < other.bottom;
  const isSeen = field.checkVisibility({ opacityProperty: true }) && other.width > 12;
  return isOver && isSeen && (isEditable(field) || (field as HTMLElement).isContentEditable) ? field : undefined;
}

export function segments(element: Element): object[] {
  const own = segmentsOf(element);
  return (own.length > 0 ? own : boxesFrom(fieldIn(element))).map(describeSegment);
}

/** The engine's `Range`. */
export function rangeOf(element: Element): object {
  const field = fieldIn(element);
  const native = field instanceof HTMLInputElement ? field : undefined;
  const figure = (...texts: (string | undefined)[]): number => Number.parseFloat(texts.find(Boolean) ?? "");
  return {
    now: figure(native?.value, attribute(field, "aria-valuenow")),
    least: figure(native?.min, attribute(field, "aria-valuemin")),
    most: figure(native?.max, attribute(field, "aria-valuemax")),
    words: attribute(field, "aria-valuetext"),
    is_native: native?.type === "range",
    is_spinner: attribute(field, "role") === "spinbutton",
  };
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

/** What the page or the browser holds against a field's value. */
function complaintOf(field: Element): string {
  if (field instanceof HTMLInputElement && (field.validity.rangeOverflow || field.validity.rangeUnderflow))
    return field.validationMessage;
  return attribute(field, "aria-invalid") === "true" ? "it is marked as invalid" : "";
}

/** The engine's `Contents`. */
export function contents(element: Element): { text: string; checked?: boolean; [more: string]: unknown } {
  const parts = segmentsOf(element);
  if (parts.length > 0) return { text: parts.map(segmentText).join(" "), complaint: complaintOf(element) };
  const field = fieldIn(element);
  if (field instanceof HTMLSelectElement)
    return { text: fieldValue(field) ?? "", choices: [...field.selectedOptions].map((option) => clean(option.label)) };
  const [drawn, states] = [editorText(field), { ...statesOf(element), ...statesOf(field) }];
  const isTyped = element.matches("textarea,input:not([type=text],[type=search],:not([type]))") || drawn !== undefined;
  return {
    text: drawn ?? fieldValue(field) ?? (field as HTMLElement).innerText ?? "",
    checked: states.checked ?? states.pressed ?? states.selected,
    shown: isTyped || states.checked !== undefined ? [] : shownChoices(element),
    spread: boxesFrom(field).map(segmentText).join(""),
    is_editor: drawn !== undefined,
    complaint: complaintOf(field),
  };
}

/** Whether the texts around a field have this one, as they do when it has become a chip. */
export function showsBeside(field: Element, text: string): boolean {
  const box = lineage(field).slice(0, 4).at(-1) ?? field;
  const says = (part: Element): boolean =>
    hasOwnText(part) && plainText(part).toLowerCase() === clean(text).toLowerCase();
  return descendantsOf(box).some(
    (part) => says(part) && !closest(part, "[role=listbox],[role=menu],option") && isVisible(part),
  );
}

/** It has come with the typing, as a suggestion or a day of a calendar does, and goes when the field is left. */
function belongsTo(field: Element, control: Element): boolean {
  const floats = (box: Element): boolean => /absolute|fixed/.test(styleOf(box).position) && !holds(box, field);
  return (
    holds(standInsFor(field)[0] ?? boxOf(field), control) ||
    lineage(control).some(floats) ||
    changesSince(epochBegan()).some((change) => change.added.some((node) => holds(node, control)))
  );
}

/** Moves the focus from a field to a button, as its click is about to, and lets the page react. */
export async function leaveFor(button: Element, submits: boolean): Promise<void> {
  const field = focused();
  if (!field || field === button || (!submits && belongsTo(field, button))) return;
  const began = Date.now();
  (button as HTMLElement).focus({ preventScroll: true });
  if (focused() === field) (field as HTMLElement).blur();
  await Promise.resolve();
  if (changesSince(began).length > 0) await nextFrame().then(nextFrame);
}

/** The box in a row or an option that stands for its being selected, if it has one. */
export function tickOf(element: Element): Element | undefined {
  if (statesOf(element).checked !== undefined) return element;
  const item =
    closest(element, "[aria-selected]") ?? (element.matches(CELLS) ? closest(element, "tr,[role=row]") : element);
  const boxes = item?.querySelectorAll("input[type=checkbox],[role=checkbox]") ?? [];
  return boxes.length === 1 ? boxes[0] : item?.hasAttribute("aria-selected") ? item : undefined;
}

/** How many others are selected in its list, and whether that says that it takes several. */
export function selectedBeside(item: Element): [number, boolean] {
  const list = item.hasAttribute("aria-selected")
    ? closest(parentOf(item), "[role=listbox],[role=grid],[role=treegrid],[role=tree],table")
    : undefined;
  const selected = [...(list?.querySelectorAll(`${item.localName}[aria-selected=true]`) ?? [])];
  return [selected.filter((other) => !holds(item, other)).length, list?.ariaMultiSelectable === "true"];
}

export function labelOfOption(element: Element, value: string): string | null {
  if (!(element instanceof HTMLSelectElement)) return null;
  return clean([...element.options].find((option) => option.value === value)?.label ?? value);
}

export function valueOfOption(element: Element, label: string): string | null {
  const select = element instanceof HTMLSelectElement ? element : nativeUnder(element);
  return [...(select?.options ?? [])].find((option) => clean(option.label) === label)?.value ?? null;
}

export function optionsOf(element: Element): string[] | null {
  if (!(element instanceof HTMLSelectElement) || standInsFor(element).length > 0) return null;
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
