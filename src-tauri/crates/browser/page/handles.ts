// Numbers for elements. A number follows its element through a redraw, and through nothing else.

import { CONTROLS } from "./aria";
import { forgetMemos, parentOf, queryAll, shadowOf } from "./dom";

interface Place {
  parent: Element;
  index: number;
}

const numbers = new WeakMap<Element, number>();
const elements = new Map<number, Element>();
const places = new WeakMap<Element, Place>();
let last = 0;

/** Elements that have left the page are kept for their successors' sake, up to this many in all. */
const MOST_KEPT = 200_000;

export function notePlace(element: Element, parent: Element, index: number): void {
  places.set(element, { parent, index });
}

export function handleOf(element: Element): number {
  let handle = numbers.get(element);
  if (handle === undefined) {
    handle = ++last;
    numbers.set(element, handle);
    if (handle % MOST_KEPT === 0) for (const [old, kept] of elements) if (!kept.isConnected) elements.delete(old);
  }
  elements.set(handle, element);
  return handle;
}

/** A handle for an element that was not reached by walking down to it. */
export function trackedHandleOf(element: Element): number {
  for (let at = element, parent = parentOf(at); parent; at = parent, parent = parentOf(at)) {
    if (places.get(at)?.parent === parent) break;
    notePlace(at, parent, childElements(parent).indexOf(at));
  }
  return handleOf(element);
}

export function childElements(parent: Element): Element[] {
  const assigned = parent instanceof HTMLSlotElement ? parent.assignedElements() : [];
  if (assigned.length > 0) return assigned;
  const children: Element[] = [];
  for (let child = (shadowOf(parent) ?? parent).firstElementChild; child; child = child.nextElementSibling)
    children.push(child);
  return children;
}

export function elementOf(handle: number): Element | undefined {
  const element = elements.get(handle);
  return !element || element.isConnected ? element : successorOf(element);
}

/** The element that was drawn in the same place, saying the same, among the same words. */
export function successorOf(gone: Element): Element | undefined {
  const old: Element[] = [];
  let at: Element | undefined = gone;
  for (; at && !at.isConnected; at = places.get(at)?.parent) old.unshift(at);
  const drawn: Element[] = [];
  for (const element of old) {
    at = at && childElements(at)[places.get(element)?.index ?? -1];
    if (at?.localName !== element.localName) return undefined;
    drawn.push(at);
  }
  if (!at || !saysTheSame(gone, at)) return undefined;
  const level = old.findLastIndex((element) => element.textContent !== gone.textContent);
  const sameSurroundings = level < 0 || isSameRow(old[level] as Element, drawn[level] as Element);
  const successor = at;
  const isAlone = (within: Element[]): boolean => within.filter((other) => saysTheSame(gone, other)).length <= 1;
  const wasAlone = isAlone([...(old[0]?.querySelectorAll(gone.localName) ?? [])]);
  const isNamedControl = gone.matches(CONTROLS) && !gone.closest("tr,li,[role=row]");
  // With nothing around it to compare, or a clock beside it, only a name that nothing else has will do.
  const isUnique = wasAlone && isAlone(queryAll(gone.localName));
  if (level < 0 ? !isUnique : !sameSurroundings && !(isUnique && isNamedControl)) return undefined;
  forgetMemos();
  trackedHandleOf(successor);
  return successor;
}

function saysTheSame(a: Element, b: Element): boolean {
  const same = (name: string): boolean => a.getAttribute(name) === b.getAttribute(name);
  return a.textContent === b.textContent && ["aria-label", "href", "name", "type", "title"].every(same);
}

/** Its figures may tick on, as long as it starts with a name that no other row has. */
function isSameRow(old: Element, drawn: Element): boolean {
  if (old.textContent === drawn.textContent) return true;
  const wording = (row: Element): string | undefined => row.textContent?.replace(/\d+/g, "#");
  const name = (row: Element): string => row.firstElementChild?.textContent ?? "";
  const namesakes = [...(drawn.parentElement?.children ?? [])].filter((row) => name(row) === name(old));
  return (
    wording(old) === wording(drawn) && /\p{L}/u.test(name(old)) && namesakes.length === 1 && namesakes[0] === drawn
  );
}
