// One value in several small fields: a date in segments, or a code with a box for each digit.
import { FIELDS, nameOf, roleOf } from "../aria";
import { attribute, descendantsOf, isVisible, lineage } from "../dom";
import { trackedHandleOf } from "../handles";
import { plainText } from "../text";

const MOST_SEGMENTS = 12;
const FEWEST_BOXES = 3;

/** The fields of a group that holds nothing else to fill in. */
export function segmentsOf(group: Element): Element[] {
  if (roleOf(group) !== "group") return [];
  const isField = (part: Element): boolean =>
    part.matches(`${FIELDS},[role=spinbutton]`) && attribute(part, "aria-hidden") !== "true" && isVisible(part);
  const fields = descendantsOf(group).filter(isField);
  const spinning = fields.filter((field) => field.matches("[role=spinbutton]"));
  const segments = spinning.length > 1 ? spinning : fields;
  const isShort = (field: Element): boolean =>
    ["textbox", "spinbutton"].includes(roleOf(field)) && field.getBoundingClientRect().width < 130;
  return segments.length > 1 && segments.length <= MOST_SEGMENTS && segments.every(isShort) ? segments : [];
}

/** This field and those after it, if they stand in a row and each has room for one sign. */
export function boxesFrom(field: Element): Element[] {
  const isBox = (other: Element): boolean => {
    const { width, height } = other.getBoundingClientRect();
    return other instanceof HTMLInputElement && (other.maxLength === 1 || other.size === 1 || width < height * 2);
  };
  if (!isBox(field)) return [];
  const rows = lineage(field)
    .slice(1, 5)
    .map((box) => [...box.querySelectorAll("input")].filter(isVisible));
  const row: Element[] = rows.findLast((inputs) => inputs.length <= MOST_SEGMENTS && inputs.every(isBox)) ?? [];
  return row.length >= FEWEST_BOXES ? row.slice(row.indexOf(field)) : [];
}

export function segmentText(segment: Element): string {
  return segment instanceof HTMLInputElement ? segment.value : plainText(segment).replace(/\p{Cf}/gu, "");
}

/** The engine's `Segment`. */
export function describeSegment(segment: Element): object {
  return {
    handle: trackedHandleOf(segment),
    name: `${nameOf(segment)} ${attribute(segment, "placeholder")} ${attribute(segment, "autocomplete")}`,
    most: Number(attribute(segment, "aria-valuemax") || attribute(segment, "max")) || 0,
    length: Math.max((segment as HTMLInputElement).maxLength ?? 0, 0),
    text: segmentText(segment),
  };
}
