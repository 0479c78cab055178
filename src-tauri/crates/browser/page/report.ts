// The engine's `PageReport`: what the page has done since an action, and what kind of page it is.

import { CONTROLS, FIELDS, HEADINGS, isShown, nameOf, statesOf } from "./aria";
import { beginEpoch, type Change, changesSince, isRestless } from "./changes";
import { attribute, closest, holds, isVisible, lineage, queryAll } from "./dom";
import { successorOf } from "./handles";
import { clean, hasOwnText, plainText } from "./text";

interface Note {
  text: string;
  style: string;
}

const MESSAGE_WORDS = [
  "toast",
  "alert",
  "flash",
  "notice",
  "notification",
  "snackbar",
  "success",
  "error",
  "danger",
  "invalid-feedback",
];
const MESSAGES = `[role=alert],[role=status],[aria-live=polite],[aria-live=assertive],.message,.msg,#message,#msg,#status,#error,.messagelist>*,${MESSAGE_WORDS.map((word) => `[class*=${word} i]`)}`;
const SPINNERS =
  "[aria-busy=true],[class*=spinner i],[class*=skeleton i],[class*=shimmer i],.loading,.loader,.is-loading,[role=progressbar]:not([aria-valuenow])";
const SIGN_IN =
  /\b(sign|log)[ -]?(in|on)\b|anmeld|connexion|se connecter|iniciar sesi|accedi|entrar|inloggen|войти|登录|ログイン/i;
const MOST_NOTES = 12;

const startedAt = Date.now();
let armedAt = 0;
let subject: Element | undefined;
let standing = new Set<string>();
/** Kept from report to report, as a toast may be gone by the time that the rest has happened. */
const notes = new Map<string, Note>();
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
  standing = new Set(messages().map(plainText));
  notes.clear();
  complaint = "";
  return subject ? statesOf(subject) : {};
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
  if (/error|danger|invalid|fail/i.test(marks)) return "error";
  if (/success/i.test(marks)) return "success";
  return line.some((box) => attribute(box, "role") === "alert") ? "alert" : "message";
}

function takeNotes(changes: Change[]): void {
  const wrote = (element: Element): boolean =>
    changes.some((change) => change.content && holds(element, change.target));
  for (const element of messages()) {
    const text = plainText(element);
    if (!standing.has(text) || wrote(element)) notes.set(text, { text, style: styleOfMessage(element) });
  }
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
    const isNew = !redrawn.includes(text) && ![...notes.keys()].some((known) => known.includes(text));
    if (text.length < 200 && isNew && isVisible(element)) notes.set(text, { text, style: "plain" });
  }
}

/** The heading of the content, as opposed to the site's name in its banner. */
function mainHeading(): string {
  const visible = (selector: string): Element[] => queryAll(selector).slice(0, 20).filter(isVisible);
  const own = (selector: string): Element | undefined =>
    visible(selector).find((heading) => !closest(heading, "nav,#header,body>header,[role=banner]"));
  const heading = own("h1") ?? own(HEADINGS);
  return heading ? plainText(heading) : "";
}

function asksForSignIn(fields: HTMLInputElement[], heading: string): boolean {
  const passwords = fields.filter((field) => field.type === "password");
  const form = passwords[0]?.form ?? document.body;
  const typed = fields.filter((field) => ["text", "email", "tel"].includes(field.type) && holds(form, field));
  // "Login history" is no sign-in, but a page that only links to one is.
  if (passwords.length + typed.length === 0) return /^(please )?(sign|log)[ -]?in( to .*| required)?$/i.test(heading);
  if (passwords.length === 0) return typed.length === 1 && heading.length < 40 && SIGN_IN.test(heading.slice(0, 16));
  const buttons = [...form.querySelectorAll("button,input[type=submit],[role=button]")].map(nameOf);
  return (
    passwords.length === 1 &&
    passwords[0]?.autocomplete !== "new-password" &&
    typed.length <= 2 &&
    [heading, document.title, ...buttons].some((text) => SIGN_IN.test(text))
  );
}

function showsCaptcha(heading: string): boolean {
  const widgets = queryAll(
    "iframe[src*=captcha i]:not([src*='size=invisible']),iframe[src*='challenges.cloudflare'],.g-recaptcha:not([data-size=invisible]),.h-captcha,.cf-turnstile,input[name*=captcha i],img[src*=captcha i]",
  );
  return (
    widgets.some(isVisible) ||
    /captcha|(you are|you're|are you) (a )?(human|not a robot|robot)|just a moment/i.test(
      `${heading} ${document.title}`,
    )
  );
}

export function isBusyWithin(element: Element): boolean {
  return (
    closest(element, "[aria-busy=true]") !== undefined ||
    element.matches(SPINNERS) ||
    [...element.querySelectorAll(SPINNERS)].some(isVisible)
  );
}

function isBusy(): boolean {
  const saysSo = /^\s*(loading|please wait)\b.{0,30}$/im;
  return (
    queryAll(SPINNERS).slice(0, 20).some(isVisible) ||
    (document.getElementsByTagName("*").length < 1000 && saysSo.test(document.body?.innerText ?? ""))
  );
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
  takeNotes(changes);
  const heading = mainHeading();
  const fields = queryAll<HTMLInputElement>("input").slice(0, 100).filter(isVisible);
  const asksForCode = (field: HTMLInputElement): boolean =>
    field.autocomplete === "one-time-code" ||
    /(verification|security|authentication|one-time|sms) code/i.test(nameOf(field));
  return {
    address: location.href,
    title: clean(document.title),
    heading,
    parsed,
    changed_at: changes.findLast((change) => !isRestless(change.target))?.at ?? 0,
    notes: [...notes.values()].slice(0, MOST_NOTES),
    busy: isBusy(),
    asks_for_sign_in: asksForSignIn(fields, heading),
    asks_for_code: fields.length <= 2 && fields.some(asksForCode),
    shows_captcha: showsCaptcha(heading),
    states: subject ? statesNow(subject) : {},
    invalid_field: complaint,
  };
}
