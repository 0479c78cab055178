// The facts from which the engine makes a `PageReport`: what the page shows, and what it has done since an action.

import { CONTROLS, HEADINGS, nameOf, statesOf } from "./aria";
import { beginEpoch, changesSince, isRestless } from "./changes";
import { closest, holds, isVisible, queryAll, roots } from "./dom";
import { successorOf } from "./handles";
import { CAPTCHA_MARKUP, SPINNER_MARKUP } from "./markup";
import { beginNotes, takeNotes } from "./notes";
import { isShown } from "./surfaces";
import { clean, plainText } from "./text";

const SPINNERS = `[aria-busy=true],[role=progressbar]:not([aria-valuenow]),${SPINNER_MARKUP}`;
/** Reading all the text of a larger page would slow every step down. */
const MOST_ELEMENTS_TO_READ = 1000;
const LONGEST_LINE = 42;

const startedAt = Date.now();
let armedAt = 0;
let subject: Element | undefined;
let complaint = "";

export function listenForComplaints(): void {
  const note = (event: Event): void => {
    const field = event.composedPath()[0];
    if (field instanceof HTMLInputElement && field.matches(":user-invalid"))
      complaint ||= `${nameOf(field)}: ${field.validationMessage}`;
  };
  addEventListener("invalid", note, true);
}

/** Starts a new report. Returns the states of the control that is about to be worked. */
export function arm(element: Element | undefined): Record<string, boolean> {
  beginEpoch();
  armedAt = Date.now();
  subject = element && (closest(element, "[aria-expanded],[aria-pressed],summary,label") ?? element);
  if (element?.matches(CONTROLS)) subject = element;
  beginNotes();
  complaint = "";
  return subject ? statesOf(subject) : {};
}

/** The heading of the content, as opposed to the site's name in its banner. */
function mainHeading(): string {
  const visible = (selector: string): Element[] => queryAll(selector).slice(0, 20).filter(isVisible);
  const own = (selector: string): Element | undefined =>
    visible(selector).find((heading) => !closest(heading, "nav,#header,body>header,[role=banner]"));
  const heading = own("h1") ?? own(HEADINGS);
  return heading ? plainText(heading) : "";
}

/** The visible inputs, and the buttons that may send a password: those after it in its form, outside the site's menus. */
function formFacts(): object {
  const inputs = queryAll<HTMLInputElement>("input").slice(0, 100).filter(isVisible);
  const password = inputs.find((input) => input.type === "password");
  const form = password?.form ?? document.body;
  const maySend = (button: Element): boolean =>
    holds(form, button) &&
    !(password && password.compareDocumentPosition(button) === Node.DOCUMENT_POSITION_PRECEDING) &&
    closest(button, "nav,body>header,body>footer") === closest(password ?? null, "nav,body>header,body>footer") &&
    isVisible(button);
  const buttons = password ? queryAll("button,input[type=submit],[role=button]").filter(maySend) : [];
  return {
    fields: inputs.map((input) => ({
      input_type: input.type,
      autocomplete: input.autocomplete,
      name: inputs.length <= 2 ? nameOf(input) : "",
      apart: !holds(form, input),
    })),
    password_buttons: buttons.slice(0, 4).map(nameOf),
  };
}

export function isBusyWithin(element: Element): boolean {
  return (
    closest(element, "[aria-busy=true]") !== undefined ||
    element.matches(SPINNERS) ||
    [...element.querySelectorAll(SPINNERS)].some(isVisible)
  );
}

function shortLines(): string[] {
  if (document.getElementsByTagName("*").length >= MOST_ELEMENTS_TO_READ) return [];
  const lines = document.body.innerText.split("\n").map((line) => line.trim());
  return [...new Set(lines.filter((line) => line && line.length <= LONGEST_LINE))];
}

/** An app that has drawn nothing yet is still starting, although it shows no spinner. */
function isBlank(): boolean {
  const isSmall = document.getElementsByTagName("*").length < MOST_ELEMENTS_TO_READ;
  const showsSomething = (): boolean =>
    document.body.innerText.trim() !== "" ||
    roots().length > 1 ||
    queryAll(`${CONTROLS},img,svg,canvas,iframe,frame`).some(isVisible);
  return isSmall && document.scripts.length > 0 && !showsSomething();
}

/** A script that never arrives can hold the parser up for good, with the page usable above it. */
export function isParsed(): boolean {
  return document.readyState !== "loading" || Date.now() - startedAt > 10_000;
}

function statesNow(control: Element): Record<string, boolean> {
  if (!control.isConnected) return successorOf(control) ? {} : { gone: true };
  return isShown(control) ? statesOf(control) : { ...statesOf(control), gone: true };
}

export function report(): object {
  const changes = changesSince(armedAt);
  const parsed = isParsed();
  if (!parsed || !document.body) return { address: location.href, parsed };
  const lines = shortLines();
  return {
    address: location.href,
    title: clean(document.title),
    heading: mainHeading(),
    parsed,
    changed_at: changes.findLast((change) => !isRestless(change.target))?.at ?? 0,
    notes: takeNotes(changes, subject),
    ...formFacts(),
    lines,
    spinner: queryAll(SPINNERS).slice(0, 20).some(isVisible) || (lines.length === 0 && isBlank()),
    captcha_widget: queryAll(CAPTCHA_MARKUP).some(isVisible),
    marked_field: queryAll("[aria-invalid=true]").some(isVisible),
    states: subject ? statesNow(subject) : {},
    invalid_field: complaint,
  };
}
