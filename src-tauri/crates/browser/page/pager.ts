// How a list offers its further rows: a link to the next page, the next page's number, or a button for more.

import { isDisabled, nameOf } from "./aria";
import { attribute, closest, holds, isVisible, lineage } from "./dom";
import { rowsOf, TABLES } from "./lists";
import { plainText } from "./text";

const PRESSABLE = "a[href],a[onclick],button,[role=button],[role=link],input[type=button],input[type=submit]";
const NEXT =
  /^[\s›»>→]*((go to )?(the )?next( page| \d+)?|older( \p{L}+)?|weiter|nächste( seite)?|suivante?|page suivante|siguiente|successiv[ao]|volgende|próxim[ao]|nästa|次へ|下一页)[\s›»>→]*$/iu;
const MORE =
  /^(((load|show|view|see) )?(\d+ )?more( (results|items|rows))?|(load|show) (\d+ )?more \p{L}+|mehr (laden|anzeigen)|(voir|afficher|charger) plus|(cargar|ver|mostrar) más)\W*$/iu;
const CURRENT = /(^|[\s_-])(active|current|selected|this-page)($|[\s_-])/i;
const MOST_LEVELS = 6;

const classesAround = (element: Element): string =>
  lineage(element)
    .slice(0, 2)
    .map((box) => attribute(box, "class"))
    .join(" ");

export function isSpent(control: Element): boolean {
  return isDisabled(control) || /(^|[\s_-])disabled($|\s)/i.test(classesAround(control));
}

function followingNumber(scope: Element, isFree: (element: Element) => boolean): Element | undefined {
  const isNumber = (element: Element): boolean =>
    element.childElementCount === 0 && /^\s*\d{1,6}\s*$/.test(element.textContent ?? "");
  const numbers = [...scope.querySelectorAll("*")].filter((element) => isNumber(element) && isFree(element));
  const isCurrent = (number: Element): boolean =>
    !closest(number, PRESSABLE) ||
    isDisabled(number) ||
    CURRENT.test(classesAround(number)) ||
    closest(number, "[aria-current]:not([aria-current=false])") !== undefined;
  const next = numbers.find((number, at) => {
    const before = numbers[at - 1];
    return (
      before && isCurrent(before) && !isCurrent(number) && Number(plainText(number)) === Number(plainText(before)) + 1
    );
  });
  return next && closest(next, PRESSABLE);
}

/** Nothing on the last page. */
export function moreControl(list: Element, item: string): Element | undefined {
  const rows = new Set(rowsOf(list, item).filter((row) => row.parentElement?.localName !== "tfoot"));
  const isFree = (element: Element): boolean => !lineage(element).some((box) => rows.has(box)) && isVisible(element);
  for (const scope of [
    ...lineage(list).slice(0, MOST_LEVELS),
    ...(lineage(list).length < MOST_LEVELS ? [document.body] : []),
  ]) {
    const strangers = [...scope.querySelectorAll(TABLES)].filter(
      (other) => !holds(other, list) && !holds(list, other) && isVisible(other),
    );
    // Between two tables, a pager belongs to the one above it.
    const follows = (a: Element, b: Element): boolean =>
      (b.compareDocumentPosition(a) & Node.DOCUMENT_POSITION_FOLLOWING) !== 0;
    const isOwn = (element: Element): boolean =>
      isFree(element) &&
      (strangers.length === 0 ||
        (follows(element, list) && !strangers.some((other) => follows(other, list) && follows(element, other))));
    // "Next" on a form's button would send the form.
    const posts = (control: Element): boolean =>
      (control as HTMLButtonElement).type === "submit" && (control as HTMLButtonElement).form?.method === "post";
    const controls = [...scope.querySelectorAll(PRESSABLE)].filter((control) => isOwn(control) && !posts(control));
    const named = (words: RegExp): Element | undefined => controls.find((control) => words.test(nameOf(control)));
    const control =
      controls.find((other) => other.matches("[rel~=next]")) ??
      named(NEXT) ??
      followingNumber(scope, isOwn) ??
      named(MORE) ??
      controls.find((other) => /(^|[\s_-])next($|[\s_-])/i.test(attribute(other, "class"))) ??
      named(/^[›>→]$/);
    if (control) return isSpent(control) ? undefined : control;
  }
  return undefined;
}

/** The last row goes to the top, so a virtual list keeps it in view and an endless one reaches its end. */
export function scrollOn(list: Element, item: string): void {
  rowsOf(list, item).at(-1)?.scrollIntoView({ block: "start", behavior: "instant" });
}
