// The boxes that scroll, and what they have not drawn.
import { lineage, parentOf } from "./dom";
import { styleOf } from "./text";

const page = (): Element => document.scrollingElement ?? document.documentElement;

/** A box that hides its scroll bar, and draws one of its own, counts where no other scrolls. */
export function scrollerOf(element: Element): Element {
  const tall = lineage(element).filter((box) => box.clientHeight > 20 && box.scrollHeight > box.clientHeight + 8);
  const hidesRows = (box: Element): boolean =>
    box !== element && styleOf(box).overflowY === "hidden" && box.scrollHeight > box.clientHeight * 1.5;
  return tall.find((box) => /auto|scroll/.test(styleOf(box).overflowY)) ?? tall.find(hidesRows) ?? page();
}

function viewOf(scroller: Element): { top: number; bottom: number } {
  const top = scroller === page() ? 0 : scroller.getBoundingClientRect().top;
  return { top, bottom: top + scroller.clientHeight };
}

/** Returns whether it has moved. */
export function scrollTo(scroller: Element, top: number): boolean {
  const before = scroller.scrollTop;
  scroller.scrollTo({ top, behavior: "instant" });
  return Math.abs(scroller.scrollTop - before) >= 1;
}

/** The last row goes to the top, so a virtual list keeps it drawn and an endless one reaches its end. */
export function scrollPast(last: Element, scroller = scrollerOf(last)): boolean {
  return scrollTo(scroller, scroller.scrollTop + Math.max(last.getBoundingClientRect().top - viewOf(scroller).top, 0));
}

/** How far down in its list a row stands, wherever that is scrolled to. */
export function depthOf(row: Element, scroller: Element): number {
  return Math.round(row.getBoundingClientRect().top - viewOf(scroller).top + scroller.scrollTop);
}

/** Whether the list keeps room for rows beyond this one, out of sight and with nothing in it. */
export function hasRoomBeyond(row: Element, side: "top" | "bottom"): boolean {
  const [scroller, own] = [scrollerOf(row), row.getBoundingClientRect()];
  const [sign, step] = side === "top" ? [-1, "previousElementSibling" as const] : [1, "nextElementSibling" as const];
  const view = viewOf(scroller);
  const reach = (box: Element): number =>
    box === scroller
      ? view.top - scroller.scrollTop + (side === "top" ? 0 : scroller.scrollHeight)
      : box.getBoundingClientRect()[side];
  for (const inner of lineage(row).slice(0, scroller === page() ? 3 : 6)) {
    const box = parentOf(inner);
    if (inner === scroller || !box || box === document.body) break;
    // A header stays in sight however far the rows are scrolled.
    for (let other = inner[step]; other; other = other[step])
      if (other.textContent?.trim() && (side === "bottom" || styleOf(other).position !== "sticky")) return false;
    const padding = Number.parseFloat(styleOf(box)[side === "top" ? "paddingTop" : "paddingBottom"]);
    const [room, unseen] = [sign * (reach(box) - own[side]), sign * (reach(box) - view[side])];
    // Room for a single row counts only in a box of the list's own: a page has its margins.
    if (scroller !== page() && room - padding > own.height * 0.8 && unseen > 2) return true;
    if (room > own.height * 2 && unseen > own.height) return true;
  }
  return false;
}
