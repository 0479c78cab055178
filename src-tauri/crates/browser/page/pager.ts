// How a list offers its further rows: a link to the next page, the next page's number, or a button for more.

import { isDisabled, nameOf } from "./aria";
import { attribute, closest, holds, isVisible, lineage } from "./dom";
import { trackedHandleOf } from "./handles";
import { rowsOf } from "./lists";
import { CURRENT_PAGE_CLASS, DISABLED_CLASS, NEXT_CLASS, NEXT_ICON } from "./markup";
import { TABLES } from "./records";
import { scrollPast } from "./scrolling";
import { plainText, textOf } from "./text";

const PRESSABLE = "a[href],a[onclick],button,[role=button],[role=link],input[type=button],input[type=submit]";

const classesAround = (element: Element): string =>
  lineage(element)
    .slice(0, 2)
    .map((box) => attribute(box, "class"))
    .join(" ");

export function isSpent(control: Element): boolean {
  return isDisabled(control) || DISABLED_CLASS.test(classesAround(control));
}

function followingNumber(scope: Element, isFree: (element: Element) => boolean): Element | undefined {
  const isNumber = (element: Element): boolean =>
    element.childElementCount === 0 && /^\s*\d{1,6}\s*$/.test(element.textContent ?? "");
  const numbers = [...scope.querySelectorAll("*")].filter((element) => isNumber(element) && isFree(element));
  const isCurrent = (number: Element): boolean =>
    !closest(number, PRESSABLE) ||
    isDisabled(number) ||
    CURRENT_PAGE_CLASS.test(classesAround(number)) ||
    closest(number, "[aria-current]:not([aria-current=false])") !== undefined;
  const next = numbers.find((number, at) => {
    const before = numbers[at - 1];
    return (
      before && isCurrent(before) && !isCurrent(number) && Number(plainText(number)) === Number(plainText(before)) + 1
    );
  });
  return next && closest(next, PRESSABLE);
}

function leadsToNextPage(control: Element): boolean {
  if (!(control instanceof HTMLAnchorElement) || control.pathname !== location.pathname) return false;
  const [here, there] = [location, control].map((address) => new URLSearchParams(address.search));
  return ["page", "p", "pg", "paged"].some(
    (name) => there?.has(name) && Number(there.get(name)) === Number(here?.get(name) ?? 1) + 1,
  );
}

/** The words with which the page says that the list goes on beyond what is shown, if it does. */
export function restOf(list: Element, item: string): string | undefined {
  const rows = rowsOf(list, item);
  const [count, reached] = [
    attribute(list, "aria-rowcount"),
    attribute(rows.at(-1) ?? list, "aria-rowindex") || rows.length,
  ].map(Number);
  if (count && reached && reached < count) return `row ${reached} of ${count}`;
  const place = /(?:\d[\d,]* ?(?:to|-|–) ?|\bpage )(\d[\d,]*) (?:of|\/|von|sur|de) (\d[\d,]*)/i;
  const isAlone = (scope: Element): boolean =>
    [...scope.querySelectorAll(TABLES)].every((other) => other === list || holds(list, other));
  const scope = [...lineage(list), document.body].slice(1, 4).findLast(isAlone);
  const [words, end = "", total = ""] =
    (scope && place.exec(textOf(scope, { skip: (inner) => inner === list, most: 5000 }))) ?? [];
  return Number(end.replaceAll(",", "")) < Number(total.replaceAll(",", "")) ? words : undefined;
}

function bodyRows(list: Element, item: string): Set<Element> {
  return new Set(rowsOf(list, item).filter((row) => row.parentElement?.localName !== "tfoot"));
}

/** A row that is there for its control, as one that says "Load more" is, does not count. */
export function rowTest(list: Element, item: string): (control: Element) => boolean {
  const rows = bodyRows(list, item);
  return (control) => {
    const row = lineage(control).find((box) => rows.has(box));
    return (
      row !== undefined && plainText(row) !== plainText(control) && !row.querySelector(":scope>[colspan]:only-child")
    );
  };
}

/** The engine's `PagerCandidate`s in the box that is `level` boxes out from the list. */
export function pagerCandidates(list: Element, item: string, level: number): object[] {
  const scope = [...lineage(list), document.body][level];
  if (!scope) return [];
  const rows = bodyRows(list, item);
  const isFree = (element: Element): boolean => !lineage(element).some((box) => rows.has(box)) && isVisible(element);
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
  const following = followingNumber(scope, isOwn);
  return [...new Set(following ? [...controls, following] : controls)].map((control) => ({
    handle: trackedHandleOf(control),
    name: nameOf(control),
    rel_next: control.matches("[rel~=next]"),
    next_number: control === following,
    next_address: leadsToNextPage(control),
    next_class: NEXT_CLASS.test(attribute(control, "class")),
    next_icon: nameOf(control) === "" && NEXT_ICON.test(control.innerHTML),
    spent: isSpent(control),
  }));
}

export function scrollOn(list: Element, item: string): void {
  const last = rowsOf(list, item).at(-1);
  if (last && !scrollPast(last)) last.scrollIntoView({ block: "start", behavior: "instant" });
}
