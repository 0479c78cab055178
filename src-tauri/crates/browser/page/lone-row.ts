// The box around a control that may be the only row of a list, although no row beside it says so.

import { FIELDS, HEADINGS } from "./aria";
import { isDialog } from "./context";
import { closest, holds, lineage, parentOf, queryAll } from "./dom";
import { childElements } from "./handles";
import { BARS, BUTTONS, piecesOf, siblingsOf } from "./records";
import { isDrawn } from "./text";

const MOST_LEVELS = 5;
const MOST_TEXTS = 10;

/** It has a box of its own around it, as a list's rows have. */
function isOnlyChild(box: Element): boolean {
  const parent = parentOf(box);
  if (!parent || parent.matches("body,main,[role=main]")) return false;
  return [...childElements(parent)].every((child) => child === box || !isDrawn(child));
}

function standsInLine(element: Element, control: Element): boolean {
  const [one, other] = [element.getBoundingClientRect(), control.getBoundingClientRect()];
  return one.top < other.bottom && other.top < one.bottom;
}

/** A link to another site's page in a new tab, as "Learn more" is, names no record of this one. */
function isHelp(element: Element): boolean {
  const link = closest(element, "a[href][target=_blank],a[rel~=help]");
  return link instanceof HTMLAnchorElement && (link.origin !== location.origin || link.rel.includes("help"));
}

/** A row, a form or a part of the page is none, and neither is what lies around one. */
function endsTheSearch(box: Element): boolean {
  const firstHeading = queryAll("h1")[0] ?? queryAll(HEADINGS)[0];
  return (
    box.matches("main,[role=main]") ||
    holds(box, firstHeading ?? null) ||
    [...box.querySelectorAll(FIELDS)].some((field) => !field.matches("[type=hidden],[type=checkbox],[type=submit]")) ||
    piecesOf(box).length > MOST_TEXTS ||
    (siblingsOf(box) !== undefined && piecesOf(box).some((piece) => !closest(piece.element, BUTTONS)))
  );
}

/** The texts of a box that stands alone in its parent, or else of one that has them in a line with the control. */
export function loneRowOf(control: Element): string[] {
  const around = lineage(parentOf(control));
  if (around.some((box) => isDialog(box) || box.matches("nav,body>header,body>footer,[role=banner]"))) return [];
  let line: string[] = [];
  for (const box of around.slice(0, MOST_LEVELS)) {
    if (endsTheSearch(box)) break;
    if (box.matches(BARS)) continue;
    const pieces = piecesOf(box).filter(
      ({ element }) => !holds(control, element) && !closest(element, BUTTONS) && !isHelp(element),
    );
    const texts = pieces.map((piece) => piece.text);
    if (texts.length > 0 && isOnlyChild(box)) return texts;
    if (texts.length > 1 && pieces.every((piece) => standsInLine(piece.element, control))) line = texts;
  }
  return line;
}
