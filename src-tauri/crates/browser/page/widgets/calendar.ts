// The calendar that a date field has opened.
import { nameOf } from "../aria";
import { attribute, closest, descendantsOf, holds, lineage, parentOf } from "../dom";
import { trackedHandleOf } from "../handles";
import { isSpent } from "../pager";
import { isShown } from "../surfaces";
import { clean, hasOwnText, plainText, styleOf, textHolders } from "../text";

const FEWEST_DAYS = 28;
const WIDEST_ARROW = 70;

const isDay = (text: string): boolean => /^\d\d?$/.test(text);

function distance(one: Element, other: Element): number {
  const [a, b] = [one.getBoundingClientRect(), other.getBoundingClientRect()];
  return Math.hypot(Math.max(a.left - b.right, b.left - a.right, 0), Math.max(a.top - b.bottom, b.top - a.bottom, 0));
}

/** The box around the nearest month of days that also has its caption. */
function calendarNear(field: Element, days: Element[]): Element | undefined {
  const counts = Map.groupBy(days.flatMap(lineage), (box) => box);
  const isMonth = (box: Element): boolean => (counts.get(box)?.length ?? 0) >= FEWEST_DAYS;
  const months = new Set(days.flatMap((day) => lineage(day).find(isMonth) ?? []));
  const [nearest] = [...months]
    .filter((box) => !holds(box, field))
    .sort((a, b) => distance(a, field) - distance(b, field));
  return (
    nearest &&
    lineage(nearest)
      .slice(0, 8)
      .findLast((box) => !holds(box, field))
  );
}

function captionOf(parts: Element[]): string {
  const words = (part: Element): string => {
    if (part instanceof HTMLSelectElement) return part.selectedOptions[0]?.label ?? "";
    if (part instanceof HTMLInputElement) return part.value;
    return hasOwnText(part) && !part.matches("option") && !isDay(plainText(part)) ? plainText(part) : "";
  };
  return clean(parts.map(words).join(" "), 600);
}

/** What can be pressed above the days and is too small to be a caption, from left to right. */
function arrowsOf(parts: Element[], firstDay: Element): Element[] {
  const points = (part: Element | null): boolean => part !== null && styleOf(part).cursor === "pointer";
  const isArrow = (part: Element): boolean => {
    const { bottom, width } = part.getBoundingClientRect();
    const isPressed = part.matches("a,button,[role=button],[onclick]") || (points(part) && !points(parentOf(part)));
    const isSmall = width <= WIDEST_ARROW && !/\d/.test(plainText(part)) && !part.matches("select,input,:has(select)");
    return isPressed && isSmall && bottom <= firstDay.getBoundingClientRect().top + 2 && !isSpent(part);
  };
  return parts.filter(isArrow).sort((a, b) => a.getBoundingClientRect().left - b.getBoundingClientRect().left);
}

/** The engine's `Calendar`. */
export function calendarOf(field: Element): object | null {
  const numbers = [...new Set([...textHolders(isDay)].map(([holder]) => holder))].filter(isShown);
  const calendar = calendarNear(field, numbers);
  const parts = calendar ? descendantsOf(calendar).filter(isShown) : [];
  const days = parts.filter((part) => numbers.includes(part));
  if (!calendar || !days[0]) return null;
  const labelOf = (day: Element): string =>
    lineage(day)
      .slice(0, 3)
      .flatMap((box) => ["aria-label", "title", "datetime"].map((name) => attribute(box, name)))
      .find(Boolean) ?? "";
  return {
    caption: captionOf(parts),
    language: document.documentElement.lang,
    days: days.map((day) => ({
      handle: trackedHandleOf(closest(day, "button,a") ?? day),
      number: Number.parseInt(plainText(day), 10) || 0,
      label: labelOf(day),
      is_disabled: isSpent(day),
    })),
    arrows: arrowsOf(parts, days[0]).map((arrow) => ({ handle: trackedHandleOf(arrow), name: nameOf(arrow) })),
  };
}
