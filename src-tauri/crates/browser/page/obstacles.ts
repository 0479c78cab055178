// What stands between the engine and a control: banners, closed menus, lists that draw only what is in sight.

import { CONTROLS, nameOf, roleOf, statesOf } from "./aria";
import { isDialog } from "./context";
import { attribute, closest, holds, isVisible, lineage, parentOf, queryAll, rootOf } from "./dom";
import { trackedHandleOf } from "./handles";
import { CLOSER_CLASS, MESSAGE_MARKUP, OPENER_CLASS, targeting } from "./markup";
import { conceals } from "./surfaces";
import { clean, hasOwnText, plainText, styleOf, textOf } from "./text";

interface Button {
  handle: number;
  name: string;
}

export interface Opener extends Button {
  hover: boolean;
  /** The words of the row that it is in. */
  row: string;
  /** Its markup says that it opens something. Otherwise only its name can. */
  declared: boolean;
}

const CLOSED =
  "[aria-expanded=false],[aria-haspopup=menu],[aria-haspopup=true],[role=tab][aria-selected=false],details:not([open])>summary";
const PASSING = `[role=status],[role=alert],[role=tooltip],[aria-live],${MESSAGE_MARKUP}`;
const MOST_CONTROLS = 1000;

const floats = (element: Element): boolean => isDialog(element) || styleOf(element).position === "fixed";

/** The banner or dialog that this element is a part of, or the backdrop of. */
export function overlayAt(cover: Element): { text: string; buttons: Button[]; is_passing: boolean } {
  const own =
    lineage(cover).findLast(floats) ?? lineage(cover).find((box) => styleOf(box).position === "absolute") ?? cover;
  const beside = [
    own.nextElementSibling,
    own.previousElementSibling,
    ...queryAll("dialog[open],[role=dialog],[role=alertdialog]"),
  ];
  const overlay =
    plainText(own) || own.matches("iframe") ? own : (beside.find((box) => box && floats(box) && isVisible(box)) ?? own);
  const isCross = (element: Element): boolean => hasOwnText(element) && /^[×✕✖xX]$/.test(plainText(element));
  const parts = [overlay, ...overlay.querySelectorAll("*")].slice(0, 500);
  const buttons = parts.filter((part) => (part.matches(`${CONTROLS},[onclick]`) || isCross(part)) && isVisible(part));
  const name = (button: Element): string =>
    nameOf(button) || (CLOSER_CLASS.test(attribute(button, "class")) ? "close" : "");
  return {
    text: clean(
      `${attribute(overlay, "aria-label")} ${attribute(overlay, "title")} ${textOf(overlay, { most: 1000 })}`,
      1000,
    ),
    is_passing:
      !isDialog(overlay) && (closest(cover, PASSING) !== undefined || overlay.querySelector(PASSING) !== null),
    buttons: buttons.slice(0, 30).map((button) => ({ handle: trackedHandleOf(button), name: name(button) })),
  };
}

/** The overlays that are showing, whether or not they cover anything. */
export function overlays(): Element[] {
  return queryAll("dialog[open],[role=dialog],[role=alertdialog],[aria-modal=true],body>*").filter(
    (box) => floats(box) && isVisible(box),
  );
}

function opener(element: Element, { hover = false, declared = true } = {}): Opener {
  const row = element.closest("tr,li,[role=row]");
  return { handle: trackedHandleOf(element), name: nameOf(element), hover, row: row ? plainText(row) : "", declared };
}

/** What says, in its markup, that it opens the hidden box around this element. Outermost box first. */
export function openersOf(element: Element): Opener[] {
  const line = lineage(element);
  const box = line.findLast((ancestor) => !isVisible(ancestor) || conceals(ancestor));
  const parent = box && parentOf(box);
  if (!box || !parent) return [];
  const summary = parent.matches("details") ? parent.querySelector("summary") : null;
  if (summary) return [opener(summary)];
  const root = rootOf(box);
  const pointing = line.slice(0, line.indexOf(box) + 1).flatMap((hidden) => {
    const id = CSS.escape(attribute(hidden, "id"));
    const selector = `[aria-controls~="${id}"],[popovertarget="${id}"],${targeting(id)},a[href="#${id}"]`;
    const tab = roleOf(hidden) === "tabpanel" ? root.getElementById(attribute(hidden, "aria-labelledby")) : null;
    return [...(id ? root.querySelectorAll(selector) : []), ...(tab ? [tab] : [])];
  });
  const stated = pointing.filter(isVisible).map((control) => opener(control));
  const previous = box.previousElementSibling;
  const beside = previous?.matches(CONTROLS)
    ? previous
    : previous?.querySelectorAll(CONTROLS).length === 1
      ? previous.querySelector(CONTROLS)
      : null;
  const hovered =
    parent === document.body ? [] : [opener(beside && isVisible(beside) ? beside : parent, { hover: true })];
  if (stated.length > 0) return stated;
  if (!beside || !isVisible(beside) || !mayBeClosed(beside)) return hovered;
  const classes = `${attribute(beside, "class")} ${attribute(parentOf(beside) ?? beside, "class")}`;
  return [...hovered, opener(beside, { declared: beside.matches(CLOSED) || OPENER_CLASS.test(classes) })];
}

function mayBeClosed(control: Element): boolean {
  if (control.matches("input,select,[role=combobox],:has(button)") || statesOf(control).expanded) return false;
  return control.matches(CLOSED) || roleOf(control) === "button";
}

/** The controls that may open a menu, a disclosure or a tab whose contents are not in the page until then. */
export function closedThings(): Opener[] {
  const controls = queryAll("button,summary,[role=tab],[role=button],[aria-expanded]").filter(
    (control) => mayBeClosed(control) && isVisible(control),
  );
  return controls.slice(0, MOST_CONTROLS).map((control) => opener(control, { declared: control.matches(CLOSED) }));
}

/** Boxes that scroll and hold far more height than their rows fill, or that load rows as they are scrolled. */
function scrollers(): Element[] {
  const scrolls = (box: Element): boolean =>
    box.scrollHeight > box.clientHeight * 1.2 && box.clientHeight > 40 && /auto|scroll/.test(styleOf(box).overflowY);
  const inner = queryAll("div,ul,ol,main,section,tbody,table").slice(0, 5000).filter(scrolls);
  const page = document.scrollingElement;
  const outermost = inner.filter((box) => !inner.some((other) => other !== box && holds(box, other))).slice(0, 3);
  return page && page.scrollHeight > page.clientHeight * 1.2 ? [...outermost, page] : outermost;
}

/** Scrolls each list by most of a screenful, or back to its top. Returns whether any has moved. */
export function scrollLists(toTop: boolean): boolean {
  const moved = scrollers().map((box) => {
    const before = box.scrollTop;
    box.scrollTo({ top: toTop ? 0 : before + box.clientHeight * 0.9, behavior: "instant" });
    return box.scrollTop !== before;
  });
  return moved.includes(true);
}
