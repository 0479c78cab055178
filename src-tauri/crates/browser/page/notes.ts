// The short texts that have appeared since an action, or that a new page shows as a message or in red.

import { CONTROLS, FIELDS } from "./aria";
import { type Change, isRestless } from "./changes";
import { isDialog } from "./context";
import { attribute, closest, holds, isVisible, lineage, parentOf, queryAll } from "./dom";
import { ERROR_CLASS, MESSAGE_MARKUP, SUCCESS_CLASS } from "./markup";
import { clean, hasOwnText, plainText, styleOf } from "./text";

interface Note {
  element: Element;
  style: string;
  red: boolean;
  /** It did not come with the page. */
  appeared: boolean;
}

const MESSAGES = `[role=alert],[role=status],[aria-live=polite],[aria-live=assertive],${MESSAGE_MARKUP}`;
const MOST_NOTES = 12;
const LONGEST_PLAIN_NOTE = 200;
/** An error stands near the top of its page, and asking for every colour would slow a large page down. */
const MOST_TEXTS_TO_SEARCH = 400;

/** Kept from report to report, as a toast may be gone by the time that the rest has happened. */
const notes = new Map<string, Note>();
/** The messages that were there before the action. Nothing, on a page that has seen no action. */
let standing: Set<string> | undefined;
let hasSearchedForRed = false;

export function beginNotes(): void {
  standing = new Set(messages().map(plainText));
  notes.clear();
}

function messages(): Element[] {
  const isMessage = (element: Element): boolean => {
    if (closest(element, `${CONTROLS},td`) || element.querySelector(`${FIELDS},table`) || element === document.body)
      return false;
    return plainText(element).length > 0 && plainText(element).length < 300 && isVisible(element);
  };
  const found = queryAll(MESSAGES).slice(0, 200).filter(isMessage);
  return found.filter((outer) => !found.some((inner) => inner !== outer && holds(outer, inner)));
}

function styleOfMessage(element: Element): string {
  const line = lineage(element)
    .slice(0, 3)
    .filter((box) => plainText(box).length < 300);
  const marks = line.map((box) => `${attribute(box, "class")} ${attribute(box, "id")}`).join(" ");
  if (ERROR_CLASS.test(marks)) return "error";
  if (SUCCESS_CLASS.test(marks)) return "success";
  return line.some((box) => attribute(box, "role") === "alert") ? "alert" : "message";
}

function isRed(element: Element): boolean {
  return [styleOf(element).color, styleOf(element).backgroundColor].some((colour) => {
    const [red = 0, green = 0, blue = 0, alpha = 1] = colour.startsWith("rgb")
      ? (colour.match(/[\d.]+/g) ?? []).map(Number)
      : [];
    return alpha > 0.5 && red > 110 && Math.max(green, blue) < red * 0.55;
  });
}

function note(element: Element, style: string, appeared: boolean): void {
  notes.set(plainText(element), { element, style, red: isRed(element), appeared });
}

function isNoted(text: string): boolean {
  return [...notes.keys()].some((known) => known.includes(text));
}

/** Red in a row is that row's data, unless the whole list is red. */
function noteRedTexts(): void {
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  for (let count = 0; count < MOST_TEXTS_TO_SEARCH && notes.size < MOST_NOTES && texts.nextNode(); count++) {
    const element = texts.currentNode.parentElement;
    if (!element || !texts.currentNode.nodeValue?.trim() || !isRed(element)) continue;
    const row = closest(element, "tr,li,[role=row]");
    if (closest(element, `${CONTROLS},h1,nav,pre,code`) || (row && !isRed(parentOf(row) ?? row))) continue;
    const text = plainText(element);
    if (text.length < LONGEST_PLAIN_NOTE && !isNoted(text) && isVisible(element)) note(element, "plain", false);
  }
}

function noteMessages(changes: Change[]): void {
  const wrote = (element: Element): boolean =>
    changes.some((change) => change.content && holds(element, change.target));
  for (const element of messages()) {
    if (!standing?.has(plainText(element)) || wrote(element))
      note(element, styleOfMessage(element), standing !== undefined || wrote(element));
  }
}

function noteWrittenTexts(changes: Change[], subject: Element | undefined): void {
  const own = changes.filter((change) => change.content && !isRestless(change.target)).slice(-200);
  const redrawn = clean(own.map((change) => change.previous).join(" "), 50_000);
  const written = own.flatMap((change) => {
    const added = change.added.flatMap((node) =>
      node instanceof Element ? [node, ...[...node.querySelectorAll("*")].slice(0, 60)] : [change.target],
    );
    return change.added.length > 0 ? added : [change.target];
  });
  const revealed = changes.filter(
    (change) => !change.content && change.target.childElementCount < 3 && !isRestless(change.target),
  );
  for (const element of new Set([...written, ...revealed.slice(-20).map((change) => change.target)])) {
    if (notes.size >= MOST_NOTES) break;
    if (
      !element.isConnected ||
      !hasOwnText(element) ||
      closest(element, `td,li,pre,label,[role=row],${FIELDS},a,[role=option]`)
    )
      continue;
    if (element.matches(CONTROLS) && !(element === subject && written.includes(element))) continue;
    const text = plainText(element);
    const isNew = !redrawn.includes(text) && !isNoted(text);
    if (text.length < LONGEST_PLAIN_NOTE && isNew && isVisible(element)) note(element, "plain", true);
  }
}

/** It lies in a box over the page that offers a way on and a way back. */
function isInQuestion(element: Element): boolean {
  const box = lineage(element).find((outer) => isDialog(outer) || styleOf(outer).position === "fixed");
  return [...(box?.querySelectorAll("button,[role=button],[type=submit]") ?? [])].filter(isVisible).length > 1;
}

/** `subject` is the control that was worked, whose own new wording may be the message. */
export function takeNotes(changes: Change[], subject: Element | undefined): object[] {
  noteMessages(changes);
  if (!standing && !hasSearchedForRed) noteRedTexts();
  hasSearchedForRed = true;
  noteWrittenTexts(changes, subject);
  const all = [...notes].map(([text, { element, style, red, appeared }]) => {
    const current = appeared && element.isConnected && plainText(element) === text && isVisible(element);
    return { text, style, red, current, in_question: current && isInQuestion(element) };
  });
  // A message that counts up must not crowd out its own last form.
  return all.filter(({ current }, at) => at < MOST_NOTES || current).slice(0, 2 * MOST_NOTES);
}
