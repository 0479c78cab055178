// The choices that a control's form has made: its boxes, radio buttons and lists.

import { nameOf, nativeLabels, statesOf } from "./aria";
import { closest, holds, isVisible } from "./dom";
import { clean, plainText } from "./text";

const BOXES = "input[type=checkbox],[role=checkbox],[role=switch]";
const RADIOS = "input[type=radio],[role=radio]";
const MOST_PRESETS = 60;

interface Preset {
  label: string;
  field: string;
  is_box: boolean;
  chosen: string;
  value: string;
  is_first: boolean;
}

/** What a person sees of a field that a widget has hidden, and that its form sends all the same. */
function standInsOf(control: Element): Element[] {
  if (!control.matches("select[name],input[name]") || isVisible(control)) return [];
  return [control.nextElementSibling, control.previousElementSibling].filter(
    (other): other is Element =>
      other !== null && !other.matches("input,select,textarea,label,:has([name])") && isVisible(other),
  );
}

/** What a row of a list shows is that record's data. A form may lay its own fields out in a list or a table. */
function isInRecord(control: Element, isForm: boolean): boolean {
  const row = closest(control, isForm ? "tr,[role=row]" : "tr,li,[role=row],[role=listitem]");
  return row !== undefined && (!isForm || !row.matches("tr") || row.closest("table")?.tHead != null);
}

function groupOf(radio: Element, radios: Element[]): Element[] {
  const key = (other: Element): unknown => other.getAttribute("name") ?? closest(other, "[role=radiogroup]");
  return radios.filter((other) => key(other) === key(radio));
}

function presetOf(control: Element, group: Element[]): Preset {
  const field = control.getAttribute("name") ?? "";
  const usual = { label: clean(nameOf(control), 120) || field, field, is_box: false, is_first: false };
  if (control instanceof HTMLSelectElement) {
    const chosen = [...control.selectedOptions].map((option) => clean(option.label, 120)).join(", ");
    return { ...usual, chosen, value: clean(control.value, 60), is_first: control.selectedIndex <= 0 };
  }
  const sentFor = (own: Element | undefined): string => clean(own?.getAttribute("value") ?? "", 60);
  if (control.matches(BOXES))
    return { ...usual, is_box: true, chosen: statesOf(control).checked ? "on" : "", value: sentFor(control) };
  const [chosen, around] = [
    group.find((radio) => statesOf(radio).checked),
    closest(control, "fieldset,[role=radiogroup]"),
  ];
  const legend = around?.querySelector("legend");
  const label = (legend ? plainText(legend) : around?.getAttribute("aria-label")) || field;
  return {
    ...usual,
    label: clean(label, 120),
    chosen: chosen ? clean(nameOf(chosen), 120) : "",
    value: sentFor(chosen),
  };
}

/** `worked` are the elements that steps have acted on, whose choices are the route's own. */
export function presets(submitter: Element, worked: Element[]): Preset[] {
  const form = (submitter as HTMLButtonElement).form ?? closest(submitter, "form");
  const box = form ?? closest(submitter, "dialog,[role=dialog],tr,[role=row],main,[role=main]") ?? document.body;
  const own = form instanceof HTMLFormElement ? [...form.elements] : [];
  const controls = [...new Set([...box.querySelectorAll(`${BOXES},${RADIOS},select`), ...own])].filter(
    (control) =>
      control.matches(`:is(${BOXES},${RADIOS},select):not(:disabled)`) &&
      [control, ...nativeLabels(control), ...(form ? standInsOf(control) : [])].some(isVisible) &&
      !isInRecord(control, form !== undefined) &&
      (form !== undefined || !closest(control, "nav,header,footer,form")),
  );
  const isWorked = (control: Element): boolean =>
    worked.some(
      (other) =>
        [control, ...nativeLabels(control), ...standInsOf(control)].some((part) => holds(part, other)) ||
        (holds(other, control) && other.querySelectorAll("input,select").length <= 1),
    );
  const radios = controls.filter((control) => control.matches(RADIOS));
  return controls
    .slice(0, 10 * MOST_PRESETS)
    .flatMap((control) => {
      const group = control.matches(RADIOS) ? groupOf(control, radios) : [control];
      return group[0] === control && !group.some(isWorked) ? [presetOf(control, group)] : [];
    })
    .slice(0, MOST_PRESETS);
}
