// Lists that a page draws: what they show as chosen, and what they offer once they are open.
import { isDisabled, nameOf, nativeUnder, statesOf } from "../aria";
import { attribute, closest, descendantsOf, focused, holds, lineage, parentOf, queryAll, rootOf } from "../dom";
import { trackedHandleOf } from "../handles";
import { hintOf } from "../hints";
import { piecesOf } from "../records";
import { scrollerOf, scrollPast, scrollTo } from "../scrolling";
import { boxOf, isShown, standInsFor } from "../surfaces";
import { clean, hasOwnText, plainText, styleOf, textHolders } from "../text";

const LISTS = "[role=listbox],[role=menu],[role=tree],[role=radiogroup]";
const OPTIONS =
  "[role=option],[role=menuitem],[role=menuitemradio],[role=menuitemcheckbox],[role=treeitem],[role=radio]";
const SEARCH_FIELDS = "input:is([type=text],[type=search],:not([type])):not([readonly],[inputmode=none],:disabled)";
const MOST_OPTIONS = 5000;

/** The texts that were in sight before a list was opened. What it offers is what was not. */
let shownBefore = new WeakSet<Element>();
const lastOpened = new WeakMap<Element, Element>();

const textsIn = (box: Element): Element[] =>
  [box, ...descendantsOf(box)].filter((part) => hasOwnText(part) && isShown(part));
const shownTexts = (): Element[] => [...new Set([...textHolders()].map(([holder]) => holder))].filter(isShown);
const faceOf = (control: Element): Element =>
  standInsFor(control)[0] ?? (control.matches("input") ? boxOf(control) : control);
const isListItself = (control: Element): boolean => control.matches(LISTS) && !control.hasAttribute("aria-haspopup");

/** The list that its markup names. That may be an unseen one for screen readers, beside the one that is drawn. */
function namedList(control: Element): Element | undefined {
  const namers = [control, ...faceOf(control).querySelectorAll("[aria-controls],[aria-owns]")];
  const ids = namers.flatMap((part) =>
    `${attribute(part, "aria-controls")} ${attribute(part, "aria-owns")}`.split(" "),
  );
  const named = ids.flatMap((id) => (id && rootOf(control).getElementById(id)) || []);
  const boxes = named.flatMap((list) => (list.checkVisibility() ? lineage(list).slice(0, 2) : []));
  return boxes.find((box) => !holds(box, control) && textsIn(box).length > 0);
}

/** Of the boxes that hold nothing but new texts, the one that is most like a list. */
function freshList(control: Element): Element | undefined {
  const texts = shownTexts();
  const old = new Set([control, ...texts.filter((text) => shownBefore.has(text))].flatMap(lineage));
  const boxes = Map.groupBy(
    texts.filter((text) => !old.has(text)),
    (text) => lineage(text).findLast((box) => !old.has(box)) ?? text,
  );
  const floats = (box: Element, text: Element): boolean =>
    lineage(text).some((at) => holds(box, at) && /absolute|fixed/.test(styleOf(at).position));
  const likeness = ([box, inside]: [Element, Element[]]): number =>
    inside.some((text) => closest(text, OPTIONS))
      ? MOST_OPTIONS
      : inside.length - (floats(box, inside[0] ?? box) ? 0 : 1);
  const isBeside = ([, inside]: [Element, Element[]]): boolean => inside.some((text) => !liesOn(text, faceOf(control)));
  return [...boxes]
    .filter((box) => isBeside(box) && likeness(box) > 0)
    .sort((a, b) => likeness(b) - likeness(a))[0]?.[0];
}

function liesOn(part: Element, box: Element): boolean {
  const [inner, outer] = [part.getBoundingClientRect(), box.getBoundingClientRect()];
  const middle = inner.top + inner.height / 2;
  return holds(box, part) && middle >= outer.top && middle <= outer.bottom;
}

const stillOpen = (control: Element): Element | undefined =>
  [lastOpened.get(control)].find((list) => list?.isConnected && textsIn(list).length > 0);

function listOf(control: Element): Element | undefined {
  if (isListItself(control)) return control;
  const list = namedList(control) ?? freshList(control);
  if (list) lastOpened.set(control, list);
  return list;
}

export function isOpen(control: Element): boolean {
  return isListItself(control) || (statesOf(control).expanded ?? stillOpen(control) !== undefined);
}

/** Just before a list is opened or searched. Returns whether it is open already. */
export function beginChoice(control: Element): boolean {
  const open = isOpen(control);
  const floating = queryAll(LISTS).filter((list) =>
    lineage(list).some((box) => /absolute|fixed/.test(styleOf(box).position)),
  );
  const lists = open ? [stillOpen(control) ?? floating].flat() : [];
  shownBefore = new WeakSet(shownTexts().filter((text) => !lists.some((list) => holds(list, text))));
  return open;
}

function optionsIn(list: Element): Element[] {
  const stated = descendantsOf(list).filter((part) => part.matches(OPTIONS) && isShown(part) && nameOf(part) !== "");
  if (stated.length > 0) return stated;
  const around = (text: Element): Element => {
    const inside = lineage(text).filter((box) => box !== list && holds(list, box));
    const points = (box: Element | null): boolean => box !== null && styleOf(box).cursor === "pointer";
    const item = inside.find((box) => box.matches("a,button,label,li") || (points(box) && !points(parentOf(box))));
    return item && plainText(item).length < 200 ? item : text;
  };
  return [...new Set(textsIn(list).map(around))];
}

/** Its first words, where a gap or a new line sets a description off from them. */
function leadOf(option: Element): string {
  const [first, second] = piecesOf(option);
  if (!first || !second) return "";
  const [one, other] = [first.element.getBoundingClientRect(), second.element.getBoundingClientRect()];
  return holds(first.element, second.element) || other.top >= one.bottom - 2 || other.left - one.right >= 4
    ? first.text
    : "";
}

function isTicked(option: Element): boolean {
  const box = option.querySelector("input[type=checkbox],[role=checkbox]");
  // In a list of one choice, `aria-selected` often marks no more than the option under the pointer.
  const isOfMany = closest(option, "[aria-multiselectable=true]") !== undefined;
  const isSeen = (mark: Element): boolean => mark.checkVisibility({ visibilityProperty: true, opacityProperty: true });
  const hasMark = [...option.querySelectorAll("svg,i")].some(
    (icon) => /^(check|tick|done)( ?mark)?$/.test(hintOf(icon)) && isSeen(icon),
  );
  return statesOf(box ?? option).checked ?? ((isOfMany && statesOf(option).selected === true) || hasMark);
}

function searchFieldOf(control: Element, list: Element | undefined): Element | undefined {
  const boxes = [
    faceOf(control),
    ...(list
      ? lineage(list)
          .slice(0, 3)
          .filter((box) => !holds(box, control))
      : []),
  ];
  const fields = boxes.flatMap((box) => [box, ...descendantsOf(box)]).filter((part) => part.matches(SEARCH_FIELDS));
  const active = focused();
  const hasJustAppeared = active?.matches(`${SEARCH_FIELDS}[aria-controls]`) ? [active] : [];
  return [...fields, ...hasJustAppeared].find((field) => field === active || isShown(field));
}

/** The engine's `Offer`. */
export function offerOf(control: Element): object {
  const list = listOf(control);
  const field = searchFieldOf(control, list);
  return {
    options: (list ? optionsIn(list) : []).slice(0, MOST_OPTIONS).map((option) => ({
      handle: trackedHandleOf(option),
      label: option.querySelector(OPTIONS) ? nameOf(option) : plainText(option) || nameOf(option),
      name: nameOf(option),
      lead: leadOf(option),
      is_disabled: isDisabled(option),
      is_ticked: isTicked(option),
    })),
    search_field: field && trackedHandleOf(field),
  };
}

/** Returns whether the list has moved. */
export function scrollOffer(control: Element, toTop: boolean): boolean {
  const list = listOf(control);
  const lowest = (a: Element, b: Element): number => a.getBoundingClientRect().top - b.getBoundingClientRect().top;
  const last = list && optionsIn(list).sort(lowest).at(-1);
  const scroller = last && scrollerOf(last);
  if (!last || !scroller || (holds(scroller, control) && scroller !== control)) return false;
  return toTop ? scrollTo(scroller, 0) : scrollPast(last, scroller);
}

/** The texts by which it shows its choices. */
export function shownChoices(control: Element): string[] {
  const native = nativeUnder(control);
  if (native?.options.length) return [...native.selectedOptions].map((option) => clean(option.label));
  if (isListItself(control))
    return optionsIn(control)
      .filter((option) => statesOf(option).selected || statesOf(option).checked)
      .map(plainText);
  const face = control.matches("[role=combobox],input") ? boxOf(control) : control;
  const typed = [face, ...face.querySelectorAll("input")].flatMap((part) =>
    part instanceof HTMLInputElement && isShown(part) && !isOpen(control) ? [clean(part.value)] : [],
  );
  const texts = textsIn(face).filter(
    (text) => liesOn(text, face) && !holds(lastOpened.get(control) ?? control.ownerDocument.head, text),
  );
  return [...typed, ...texts.map(plainText)].filter(Boolean);
}
