// What a person means by pointing at an element, and how that element is worked.

import { CONTROLS, isDisabled, isEditor, isField, nameOf, roleOf, statesOf, TOGGLE_ROLES } from "./aria";
import { closest, lineage } from "./dom";
import { clean, plainText, styleOf } from "./text";

const STEPPED = ["date", "time", "datetime-local", "month", "week", "number"];
const NOT_TYPED = ["file", "button", "submit", "reset", "image", "color"];

function controlAround(hit: Element): Element {
  if (hit.matches(CONTROLS)) return hit;
  const labelled = (closest(hit, "label") as HTMLLabelElement | undefined)?.control;
  if (labelled) return labelled;
  // The hand is inherited, so the outermost element that shows it is the one that asked for it.
  const line = lineage(hit);
  const end = line.findIndex((element) => styleOf(element).cursor !== "pointer");
  const asking = line.slice(0, end < 0 ? undefined : end).at(-1);
  return asking && plainText(asking) === plainText(hit) ? asking : hit;
}

function valueAround(hit: Element): Element {
  const cell = closest(hit, "td,dd,output,[role=cell],[role=gridcell]");
  return cell && !isField(hit) && plainText(cell) === plainText(hit) ? cell : hit;
}

export function meant(hit: Element, asValue: boolean): Element | undefined {
  if (lineage(hit).length === 0 && !isEditor(hit)) return undefined;
  return asValue ? valueAround(hit) : controlAround(hit);
}

export function partOf(element: Element): object {
  if (isDisabled(element)) return { kind: "inert" };
  if (element instanceof HTMLSelectElement) {
    if (!element.multiple && element.size <= 1) return { kind: "menu" };
    const pointed = element.querySelector<HTMLOptionElement>("option:hover");
    return { kind: "list", pointed: pointed && clean(pointed.label) };
  }
  const role = roleOf(element);
  if (TOGGLE_ROLES.has(role))
    return { kind: "toggle", on: statesOf(element).checked ?? false, radio: role.endsWith("radio") };
  if (element instanceof HTMLInputElement) {
    if (element.type === "range") return { kind: "slider" };
    if (NOT_TYPED.includes(element.type) || element.readOnly) return { kind: "button" };
    return { kind: "field", multiline: false, stepped: STEPPED.includes(element.type) };
  }
  if (element instanceof HTMLTextAreaElement || isEditor(element))
    return { kind: "field", multiline: true, stepped: false };
  return { kind: element.matches(CONTROLS) ? "button" : "plain" };
}

export function roleAndWords(element: Element): [string, string] {
  return [roleOf(element), nameOf(element) || (isField(element) ? "" : plainText(element))];
}

export function menuOptions(element: Element): object[] {
  return [...((element as HTMLSelectElement).options ?? [])].map((option) => ({
    label: clean(option.label),
    selected: option.selected,
    disabled: option.matches(":disabled,[hidden]"),
  }));
}
