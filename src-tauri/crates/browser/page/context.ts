// What stands around an element: its caption, headings, dialog and neighbours.

import { CONTROLS, FIELDS, HEADINGS, isField, labelText, nameOf, roleOf } from "./aria";
import { attribute, closest, isVisible, lineage, memo, parentOf, queryAll, rootOf, roots } from "./dom";
import { DIALOG_CLASS } from "./markup";
import { areAlike, BUTTONS, columnOf } from "./records";
import { clean, isDrawn, plainText, styleOf, textOf } from "./text";

export interface Heading {
  text: string;
  level: number;
}

const LANDMARKS = ["navigation", "banner", "main", "contentinfo", "complementary"];
const PREFIX = /^([^:\d]{2,40}):\s+\S/;

function siblingsBefore(element: Element, most: number): Element[] {
  const before: Element[] = [];
  for (let at = element.previousElementSibling; at && before.length < most; at = at.previousElementSibling)
    before.push(at);
  return before;
}

/** "1 minute ago" is another text a minute later. */
function tellsTheTime(element: Element): boolean {
  const time = element.matches("[datetime],time") || element.querySelector("[datetime],time") !== null;
  return time || /\b(ago|just now|yesterday)\b/i.test(plainText(element));
}

/** The words that introduce a value, or a field that has no label of its own. */
export function captionOf(element: Element): string {
  const field = isField(element);
  const stated =
    labelText(element) ||
    (field ? "" : (PREFIX.exec(plainText(element))?.[1] ?? clean(attribute(element, "aria-label"))));
  if (stated) return stated;
  const words = (other: Element): string =>
    isDrawn(other) ? textOf(other, { skip: (inner) => inner.matches(BUTTONS), most: 100 }) : "";
  const points = (other: Element): boolean => styleOf(other).cursor === "pointer";
  const looksClickable = (other: Element): boolean => !field && points(other) && !points(element);
  for (const at of lineage(element).slice(0, 6)) {
    const parent = parentOf(at);
    if (!parent) break;
    if (at.matches("dd")) return plainText(siblingsBefore(at, 9).find((other) => other.matches("dt")) ?? at);
    const isCell = at.matches("td,th,[role=cell],[role=gridcell]");
    if (isCell && (parent.childElementCount !== 2 || at.closest("table")?.querySelector("thead,tr>th:nth-child(2)")))
      break;
    // In a grid of plain boxes, the cell before it is only another column.
    if (parent.childElementCount > 2 && columnOf(at) && columnOf(at) !== columnOf(parent)) break;
    const isCaption = (other: Element): boolean => {
      const text = words(other);
      const isAnotherValue =
        /\d/.test(text) &&
        (other.className === at.className || !/\p{L}{3}/u.test(text)) &&
        other.localName === at.localName;
      const isAnotherPart =
        other.matches("h1,button,a,nav,ul,table") || other.querySelector(`h1,table,${FIELDS}`) !== null;
      return (
        text.length <= 60 &&
        !tellsTheTime(other) &&
        /\p{L}/u.test(text) &&
        !isAnotherValue &&
        !isAnotherPart &&
        !PREFIX.test(text)
      );
    };
    const previous = at.previousSibling;
    if (previous instanceof Text && /\p{L}/u.test(previous.data)) return clean(previous.data, 60);
    const speaks = (other: Element): boolean =>
      !other.matches(`${BUTTONS},select,[role=combobox]`) && !looksClickable(other) && words(other) !== "";
    const before = siblingsBefore(at, 6).filter(speaks);
    const after = [...Array(4).keys()]
      .flatMap((index) => parent.children[index] ?? [])
      .filter((other) => other !== at && speaks(other) && !before.includes(other));
    const isCard = parent !== document.body && parent.childElementCount <= 4 && !parent.matches("main,form");
    const tick =
      ["checkbox", "radio"].includes(roleOf(element)) && at.nextSibling instanceof Text
        ? clean(at.nextSibling.data, 60)
        : "";
    const caption =
      isCard && !field ? (before.find(isCaption) ?? after.find(isCaption)) : before.slice(0, 1).find(isCaption);
    if (tick || caption) return tick || words(caption as Element);
    if (before.length + after.length > 0 && !(field && before.length === 0)) break;
  }
  return "";
}

function levelOf(heading: Element): number {
  return Number(attribute(heading, "aria-level")) || Number(heading.localName[1]) || 2;
}

/** The heading that a box, or the one sibling before it that is only a title bar, gives to what follows. */
const headingBefore = memo((element: Element): Element[] => {
  if (element.matches("tr,td,th,li")) return [];
  return siblingsBefore(element, 80).flatMap((other) => {
    if (other.matches(HEADINGS)) return isVisible(other) ? [other] : [];
    const isOwnPart =
      other.matches("section,article,nav,aside,form,table,dialog") ||
      (areAlike(other, element) && element.querySelector(HEADINGS));
    const inner = isOwnPart ? null : other.querySelector(HEADINGS);
    return inner && isVisible(inner) && plainText(other).length < plainText(inner).length + 40 ? [inner] : [];
  });
});

export function sectionsOf(element: Element): Heading[] {
  const sections: Heading[] = [];
  let below = element.matches(HEADINGS) ? levelOf(element) : 7;
  for (const at of lineage(element)) {
    if (at !== element) {
      const legend = at.matches("fieldset,details,table") ? at.querySelector(":scope>legend,:scope>caption") : null;
      const isPart = at.matches("section,form,[role=region],[role=group],[role=tabpanel]");
      const text = legend ? plainText(legend) : isPart ? clean(attribute(at, "aria-label")) : "";
      if (text && !legend?.contains(element) && !sections.some((known) => known.text === text))
        sections.push({ text, level: 6 });
      if (isDialog(at)) break;
    }
    for (const heading of headingBefore(at)) {
      if (levelOf(heading) >= below || !plainText(heading)) continue;
      below = levelOf(heading);
      sections.push({ text: clean(plainText(heading), 100), level: below });
    }
  }
  return sections.slice(0, 4);
}

export const isDialog = memo((element: Element): boolean => {
  if (["dialog", "alertdialog"].includes(roleOf(element))) return true;
  return (
    DIALOG_CLASS.test(attribute(element, "class")) &&
    styleOf(element).position === "fixed" &&
    element.childElementCount > 0
  );
});

/** A menu or a list of choices that lies over the page. */
export const isPopup = memo(
  (box: Element): boolean =>
    box.matches("[role=menu],[role=listbox]") ||
    (box.matches(":popover-open,ul,div:has(>a+a)") && styleOf(box).position === "absolute"),
);

/** A short dialog is its question, all of it. A long one, or one with fields, goes by its title. */
export function dialogOf(element: Element): string {
  const dialog = lineage(element).find(isDialog);
  if (!dialog) return "";
  const text = textOf(dialog, { skip: (inner) => inner.matches(CONTROLS) || inner === element });
  const heading = dialog.querySelector(HEADINGS);
  const title = labelText(dialog) || clean(attribute(dialog, "aria-label")) || (heading ? plainText(heading) : "");
  return (text.length > 200 || dialog.querySelector(FIELDS) ? title : "") || clean(text, 200) || title || "dialog";
}

export function landmarkOf(element: Element): string {
  return (
    lineage(element)
      .map(roleOf)
      .find((role) => LANDMARKS.includes(role)) ?? ""
  );
}

/** The words of the smallest box around it that has others than its own. */
export function nearbyOf(element: Element): string {
  for (const box of [...lineage(parentOf(element)), document.body].slice(0, 6)) {
    const text = box ? textOf(box, { skip: (inner) => inner === element, most: 160 }) : "";
    if (text) return text;
  }
  return "";
}

const controlsIn = memo((root: ParentNode) =>
  roots().length === 1 ? queryAll(CONTROLS) : root.querySelectorAll(CONTROLS),
);

export function peersOf(element: Element): string[] {
  const controls = controlsIn(rootOf(element));
  let [low, high] = [0, controls.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((controls[middle] as Element).compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING)
      low = middle + 1;
    else high = middle;
  }
  const near = [...Array(13).keys()].flatMap((offset) => controls[low - 6 + offset] ?? []);
  const others = near.filter((other) => !other.contains(element) && !element.contains(other) && isVisible(other));
  const own = nameOf(closest(element, CONTROLS) ?? element);
  return [...new Set(others.map((other) => clean(nameOf(other), 60)))].filter((name) => name && name !== own);
}
