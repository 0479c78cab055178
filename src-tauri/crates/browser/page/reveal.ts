// While a person records: whether the control that they work was brought into sight by their pointer.

import { CONTROLS } from "./aria";
import { changesSince } from "./changes";
import { closest, holds, lineage, parentOf, queryAll } from "./dom";
import { styleOf } from "./text";

interface Visit {
  element: Element;
  at: number;
}

const MOST_ELEMENTS = 20_000;
const MOST_VISITS = 200;
/** Menus wait a moment, to tell a pointer that rests from one that passes. */
const SLOWEST_MENU_MS = 800;

/** Whether each element could be seen. One that is missing was not in the page. */
let wasShown: WeakMap<Element, boolean> | undefined;
let visits: Visit[] = [];

function noteVisit(event: Event): void {
  const element = event.composedPath()[0];
  if (element instanceof Element) visits = [...visits.slice(-MOST_VISITS), { element, at: Date.now() }];
}

export function noteShown(): void {
  const all = queryAll("*");
  const shows = (element: Element): boolean =>
    element.checkVisibility({ visibilityProperty: true, opacityProperty: true }) ||
    (element.childElementCount > 0 && getComputedStyle(element).display === "contents");
  wasShown = all.length > MOST_ELEMENTS ? undefined : new WeakMap(all.map((element) => [element, shows(element)]));
  visits = visits.slice(-1);
  addEventListener("pointerover", noteVisit, true);
}

const floats = (box: Element): boolean => ["absolute", "fixed"].includes(styleOf(box).position);

/** What the pointer was on when the box appeared: something beside it, or a control that made it be drawn. */
function hoveredFor(box: Element, wasHidden: boolean): Element | undefined {
  const entered = visits.findLastIndex((visit) => !holds(box, visit.element));
  const before = visits.slice(0, entered + 1).filter(({ element }) => element.isConnected && !holds(box, element));
  const parent = parentOf(box);
  const isInRow = closest(parent, "tr,li,[role=row]") !== undefined;
  const home = (floats(box) ? undefined : closest(parent, "tr,li,[role=row]")) ?? parent;
  if (home && home !== document.body && (floats(box) || (wasHidden && isInRow))) {
    const beside = before.filter(({ element }) => holds(home, element)).map(({ element }) => element);
    const hovered = beside.map((element) => closest(element, CONTROLS)).findLast((it) => it && holds(home, it));
    if (beside.length > 0 && (wasHidden || hovered)) return hovered ?? beside.at(-1);
  }
  const drawnAt = changesSince(visits[0]?.at ?? Date.now()).find(
    (change) => change.target === box || change.added.some((node) => holds(node, box)),
  )?.at;
  const cause = before.findLast(({ at }) => drawnAt !== undefined && at <= drawnAt && drawnAt - at < SLOWEST_MENU_MS);
  return cause && floats(box) ? closest(cause.element, `${CONTROLS},[aria-haspopup]`) : undefined;
}

export function revealed(element: Element): [isNew: boolean, hovered: Element[]] {
  const known = wasShown;
  wasShown = undefined;
  if (!known) return [false, []];
  const line = lineage(element).reverse();
  const fresh = line.slice(line.findLastIndex((box) => known.get(box)) + 1);
  const boxes = fresh.filter((box, depth) => depth === 0 || floats(box));
  const hovered = boxes.flatMap((box) => hoveredFor(box, known.has(box)) ?? []);
  return [fresh.length > 0, [...new Set(hovered)].filter((other) => other !== element)];
}
