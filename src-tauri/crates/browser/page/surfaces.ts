// What a person sees of a control, and points at to work it.
import { CONTROLS, FIELDS, isPutAway, labelsOf, roleOf } from "./aria";
import { attribute, holds, isVisible, lineage, memo, parentOf } from "./dom";
import { clean, styleOf } from "./text";

/** What a person points at to work a control: its label, where the input itself is styled away. */
export function surfacesOf(element: Element): Element[] {
  if (element.matches("[role=combobox] select[hidden]")) return [];
  const isClipped = (surface: Element): boolean => styleOf(surface).clip === "rect(0px, 0px, 0px, 0px)";
  return [element, ...standInsFor(element)].filter(
    (surface) => isVisible(surface) && !isClipped(surface) && !isTuckedAway(surface),
  );
}

/** What is drawn in its place or around it. */
export function standInsFor(element: Element): Element[] {
  if (element instanceof HTMLSelectElement) return [coverOf(element) ?? []].flat();
  const isDrawnList = roleOf(element) === "combobox" && element.checkVisibility({ visibilityProperty: true });
  if (isDrawnList || isHiddenEditor(element)) return [boxOf(element)].filter((box) => box !== element);
  if (element.matches("input[type=range]") && styleOf(element).position === "absolute")
    return lineage(element).slice(1, 2);
  return standInsForToggle(element);
}

const TALLEST_FIELD = 120;

function drawsABox(element: Element): boolean {
  const { borderBottomWidth, boxShadow } = styleOf(element);
  return (borderBottomWidth !== "0px" || boxShadow !== "none") && element.getBoundingClientRect().width > 20;
}

/** The box that a widget draws around its field, and that a person takes for the field. */
export const boxOf = memo((field: Element): Element => {
  const isEditor = field.matches("textarea,[role=textbox]");
  const isAnother = (other: Element): boolean =>
    !holds(field, other) && attribute(other, "aria-hidden") !== "true" && isVisible(other);
  let box = field;
  for (const outer of lineage(parentOf(field)).slice(0, 6)) {
    const { width, height } = box.getBoundingClientRect();
    if (isEditor ? width > 40 && height > 15 : drawsABox(box) || !field.matches("input")) break;
    const holdsMore =
      outer.matches("form,main,dialog,td,li") ||
      (!isEditor && outer.getBoundingClientRect().height > Math.max(height * 3, TALLEST_FIELD)) ||
      [...outer.querySelectorAll(FIELDS)].some(isAnother) ||
      labelsOf(field).some((label) => holds(outer, label));
    if (holdsMore) break;
    box = outer;
  }
  return box;
});

/** A code editor takes its keys in a speck of a field, and draws its text elsewhere. */
export function isHiddenEditor(element: Element): boolean {
  if (!element.matches("textarea,[role=textbox]:not(input,[contenteditable])") || !element.checkVisibility())
    return false;
  const isSpeck = (box: Element): boolean => box.getBoundingClientRect().width <= 12;
  const clips = (box: Element): boolean => styleOf(box).overflow === "hidden" && isSpeck(box);
  return (isSpeck(element) || clips(parentOf(element) ?? element)) && !isSpeck(boxOf(element));
}

/** The list that a page has drawn over a hidden native one, where that has no role to be found by. */
function coverOf(select: HTMLSelectElement): Element | undefined {
  if (!isPutAway(select) && !isTuckedAway(select)) return undefined;
  const own = select.parentElement?.childElementCount === 1 ? select.parentElement : select;
  const [cover, list] = [own.nextElementSibling, own.nextElementSibling?.nextElementSibling];
  if (!cover || cover.matches("label,select,[role=combobox],:has(select,[role=combobox])") || !isVisible(cover))
    return undefined;
  const says = `${cover.textContent} ${cover.querySelector("input")?.value ?? ""}`;
  const chosen = clean(select.selectedOptions[0]?.label || attribute(select, "data-placeholder"));
  const labels = [...select.options].slice(0, 5).map((option) => clean(option.label));
  const hasOptions = (text: string): boolean => labels.length > 1 && labels.every((label) => text.includes(label));
  return (chosen !== "" && says.includes(chosen)) || hasOptions(clean(`${says} ${list?.textContent}`, 5000))
    ? cover
    : undefined;
}

/** Its labels. A box that has none, and no size, is drawn by the element around it. */
function standInsForToggle(element: Element): Element[] {
  if (!(element instanceof HTMLInputElement) || !["checkbox", "radio", "file"].includes(element.type)) return [];
  if (element.labels?.length) return [...element.labels];
  const wrapper = parentOf(element);
  const isShrunk = element.type !== "file" && element.checkVisibility() && element.offsetWidth <= 1;
  return isShrunk && wrapper?.querySelectorAll(CONTROLS).length === 1 && wrapper !== document.body ? [wrapper] : [];
}

/** A box that hides what it holds although that is still laid out: folded flat, slid off the screen or faded out. */
export const conceals = memo((box: Element): boolean => {
  const style = styleOf(box);
  if (style.opacity === "0" && style.pointerEvents === "none") return true;
  const clips = style.overflow !== "visible" && !["inline", "contents"].includes(style.display);
  if (!clips && style.position !== "fixed") return false;
  const { left, right, top, bottom, width, height } = box.getBoundingClientRect();
  if (width < 1 || height < 1) return clips;
  return style.position === "fixed" && (right <= 0 || bottom <= 0 || left >= innerWidth || top >= innerHeight);
});

const isTuckedAway = memo((element: Element): boolean => {
  const { position } = styleOf(element);
  // What is taken out of the flow escapes the boxes between it and its anchor.
  const outer = position === "absolute" ? (element as HTMLElement).offsetParent : parentOf(element);
  return position !== "fixed" && !!outer && outer !== document.body && (conceals(outer) || isTuckedAway(outer));
});

export function isShown(element: Element): boolean {
  // A file input is often hidden behind a button, and takes its files all the same.
  if (element.matches("input[type=file]"))
    return isVisible(parentOf(element) ?? element) || surfacesOf(element).length > 0;
  return surfacesOf(element).length > 0;
}
