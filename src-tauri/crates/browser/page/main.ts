// The questions that the engine can ask a document. It runs in an isolated world, out of the page's reach.

import { aim, aimThrough, guard, installGuard, landing, nextFrame, noteFirstFrame } from "./aim";
import { CONTROLS, fieldValue, isField, isPassword, shownText } from "./aria";
import type { Learned } from "./cells";
import { withCents, withSign } from "./cells";
import { changesSince, startWatching, writingOf } from "./changes";
import {
  addRoot,
  closest,
  discoverRoots,
  elementAt,
  focused,
  forgetMemos,
  holds,
  lineage,
  queryAll,
  roots,
} from "./dom";
import {
  contents,
  labelOfOption,
  leaveFor,
  openedField,
  optionsOf,
  rangeOf,
  readyToChoose,
  readyToType,
  segments,
  selectedBeside,
  setValue,
  showsBeside,
  submitterOf,
  takesPassword,
  tickOf,
  valueOfOption,
} from "./fields";
import { fingerprintOf } from "./fingerprint";
import { elementOf, trackedHandleOf } from "./handles";
import { listAt, listOf, lists, rewind, saysEmpty } from "./lists";
import { locatorsOf, nominees } from "./locators";
import { markdown } from "./markdown";
import { closedThings, openersOf, overlayAt, overlays, scrollLists } from "./obstacles";
import { listening, outline } from "./outline";
import { isSpent, pagerCandidates, restOf, rowTest, scrollOn } from "./pager";
import { meant, menuOptions, partOf, roleAndWords } from "./person";
import { presets } from "./presets";
import { arm, isBusyWithin, isParsed, listenForComplaints, report } from "./report";
import { noteShown, revealed } from "./reveal";
import { scrollerOf, scrollTo } from "./scrolling";
import { type Search, search } from "./search";
import { isShown } from "./surfaces";
import { textHolders } from "./text";
import { calendarOf } from "./widgets/calendar";
import { beginChoice, isOpen, offerOf, scrollOffer } from "./widgets/choices";
import { isDropAccepted, watchDrags } from "./widgets/drop";
import { editorText, paste } from "./widgets/editor";

/** The engine knows this text, and takes it to mean that the element has left the page. */
const GONE = "waymark:gone";

function element(handle: number): Element {
  const found = elementOf(handle);
  if (!found) throw new Error(GONE);
  return found;
}

const handleOrNothing = (found: Element | undefined): number | undefined => found && trackedHandleOf(found);

/** A list draws the rows that it was scrolled to in the frames that follow. */
async function onceDrawn(hasMoved: boolean): Promise<boolean> {
  if (hasMoved) await nextFrame().then(nextFrame);
  return hasMoved;
}

function armFor(target: Element | undefined): object {
  const link = closest(target ?? null, "a[href]") as HTMLAnchorElement | undefined;
  return { states: arm(target), link: link?.href ?? "", at: Date.now() };
}

const MOST_ELEMENTS = 500_000;
let isPastWaiting = false;

/** Half a page may lack the twin that makes a target ambiguous. A page that never ends is waited for once. */
function whenParsed<T>(mostMs: number, look: () => T): T | Promise<T> {
  const lookIfAble = (): T => {
    if (document.getElementsByTagName("*").length > MOST_ELEMENTS)
      throw new Error(`the page has more than ${MOST_ELEMENTS} elements. Open a filtered or paged form of it`);
    return look();
  };
  if (document.readyState !== "loading" || isPastWaiting) return lookIfAble();
  return new Promise((resolve) => {
    document.addEventListener("DOMContentLoaded", resolve, { once: true });
    setTimeout(resolve, mostMs);
  }).then(() => {
    isPastWaiting = mostMs > 1000;
    forgetMemos();
    return lookIfAble();
  });
}

const questions = {
  outline: (selectors: string[]) => whenParsed(3000, () => outline(selectors)),
  search: (wanted: Search) => whenParsed(3000, () => search(wanted)),
  report: () => whenParsed(200, report),
  landing,
  closedThings,
  hiddenWith(text: string) {
    const [only, ...others] = nominees({ kind: "text", value: text }).filter((found) => !isShown(found));
    return handleOrNothing(others.length === 0 ? only : undefined);
  },
  element,
  addRoots: (...found: ShadowRoot[]) => found.forEach(addRoot),
  addListening: (...nodes: Element[]) => nodes.forEach(listening.add, listening),
  handleOf: trackedHandleOf,
  describe(handle: number, asValue: boolean) {
    discoverRoots();
    const target = element(handle);
    const [fingerprint, locators] = [fingerprintOf(target, asValue), locatorsOf(target, asValue)];
    return {
      handle: trackedHandleOf(target),
      fingerprint,
      locators,
      password: takesPassword(target),
      submits: submitterOf(target),
    };
  },
  focused: () => (focused() ? trackedHandleOf(focused() as Element) : null),
  body: () => document.body && trackedHandleOf(document.body),
  focus: (handle: number) => (element(handle) as HTMLElement).focus(),
  at(x: number, y: number) {
    const hit = elementAt(x, y);
    return hit && trackedHandleOf(closest(hit, CONTROLS) ?? (hit.closest("svg")?.parentElement || hit));
  },
  bounds: (handle: number) => element(handle).getBoundingClientRect().toJSON(),
  frameOrigin(handle: number) {
    const [frame, box] = [element(handle), element(handle).getBoundingClientRect()];
    return {
      x: box.x + frame.clientLeft,
      y: box.y + frame.clientTop,
      width: frame.clientWidth,
      height: frame.clientHeight,
    };
  },
  frameFacts(handle: number) {
    const frame = element(handle);
    return { shown: isShown(frame), title: frame.getAttribute("title") || frame.getAttribute("aria-label") || "" };
  },
  /** Aims, and if the control is ready, begins the report, and guards the press or gives the focus, in one breath. */
  async aim(handle: number, purpose: "look" | "type" | "choose" | "press" | "hover") {
    const result = await aim(element(handle), purpose !== "hover");
    if (result.state !== "ready" || purpose === "look") return result;
    if (purpose === "press") guard(element(handle));
    const armed = armFor(element(handle));
    const complaint = purpose === "type" ? contents(element(handle)).complaint : "";
    const readiness = purpose === "type" ? readyToType(element(handle), "") : undefined;
    return { ...result, armed: { ...armed, readiness, complaint } };
  },
  async aimThrough(handle: number, x: number, y: number, guarded: boolean) {
    const result = await aimThrough(element(handle), { x, y });
    if (result.state === "ready" && guarded) guard(element(handle));
    return result;
  },
  arm: (handle: number | null) => armFor(handle === null ? undefined : element(handle)),
  /** The control, its form, then everything above it: all that may listen for it. */
  lineage(handle: number) {
    const target = element(handle);
    const form = (target as HTMLInputElement).form ?? target;
    return [
      closest(target, CONTROLS) ?? target,
      form,
      ...lineage(target).slice(0, 30),
      document.body,
      document,
      window,
    ];
  },
  roots() {
    discoverRoots();
    return roots().slice(0, 100);
  },
  readyToType: (handle: number, text: string) => readyToType(element(handle), text),
  openedField: (handle: number) => handleOrNothing(openedField(element(handle))),
  holds: (handle: number, inner: number) => holds(element(handle), element(inner)),
  hasForm: (handle: number) => Boolean((element(handle) as HTMLInputElement).form),
  blur: () => (focused() as HTMLElement | null)?.blur(),
  leaveFor: (handle: number, submits: boolean) => leaveFor(element(handle), submits),
  showsBeside: (handle: number, text: string) => showsBeside(element(handle), text),
  segments: (handle: number) => segments(element(handle)),
  range: (handle: number) => rangeOf(element(handle)),
  calendar: (handle: number) => calendarOf(element(handle)),
  paste: (_handle: number, text: string) => paste(text),
  drawn: () => nextFrame().then(nextFrame),
  tickOf: (handle: number) => handleOrNothing(tickOf(element(handle))),
  selectedBeside: (handle: number) => selectedBeside(element(handle)),
  beginChoice: (handle: number) => beginChoice(element(handle)),
  isOpen: (handle: number) => isOpen(element(handle)),
  offer: (handle: number) => offerOf(element(handle)),
  scrollOffer: (handle: number, toTop: boolean) => onceDrawn(scrollOffer(element(handle), toTop)),
  scrollToEnd(handle: number) {
    const scroller = scrollerOf(element(handle));
    return onceDrawn(scrollTo(scroller, scroller.scrollHeight));
  },
  watchDrags,
  isDropAccepted,
  setValue: (handle: number, text: string) => setValue(element(handle), text),
  contents: (handle: number) => contents(element(handle)),
  contentsOfAll: (handles: number[]) => handles.map(elementOf).map((field) => (field ? contents(field) : null)),
  options: (handle: number) => optionsOf(element(handle)),
  labelOfOption: (handle: number, value: string) => labelOfOption(element(handle), value),
  valueOfOption: (handle: number, label: string) => valueOfOption(element(handle), label),
  presets: (handle: number, worked: number[]) =>
    presets(
      element(handle),
      worked.flatMap((other) => elementOf(other) ?? []),
    ),
  readyToChoose: (handle: number, index: number, byKey: boolean) => readyToChoose(element(handle), index, byKey),
  fileInput(handle: number) {
    const target = element(handle);
    const input =
      target instanceof HTMLLabelElement ? target.control : (target.querySelector("input[type=file]") ?? target);
    return input?.matches("input[type=file]") ? trackedHandleOf(input) : null;
  },
  arrival(handle: number) {
    const target = element(handle);
    const { counting, ...writing } = writingOf(target);
    const state = isField(target) ? contents(target).checked?.toString() : undefined;
    const text = isPassword(target)
      ? "•••"
      : (state ??
        editorText(target) ??
        fieldValue(target) ??
        (withSign(target, shownText(target)) || target.getAttribute("value") || ""));
    return {
      ...writing,
      text: text.trim(),
      busy: counting || isBusyWithin(target),
      parsed: isParsed(),
      now: Date.now(),
    };
  },
  showing(texts: string[]) {
    const shows = (text: string): boolean => texts.some((wanted) => text.includes(wanted));
    const fields = queryAll<HTMLInputElement>("input:not([type=password]),textarea").filter((field) =>
      shows(field.value),
    );
    const holders = [...textHolders(shows)].map(([holder]) => holder);
    return [...fields, ...holders].filter(isShown).slice(0, 50).map(trackedHandleOf);
  },
  meant: (handle: number, asValue: boolean) => handleOrNothing(meant(element(handle), asValue)),
  part: (handle: number) => partOf(element(handle)),
  roleAndWords: (handle: number) => roleAndWords(element(handle)),
  menuOptions: (handle: number) => menuOptions(element(handle)),
  lists: (learned: Learned) => whenParsed(3000, () => lists(learned)),
  saysEmpty,
  listAt: (handle: number) => handleOrNothing(listAt(element(handle))),
  list: (handle: number, learned: Learned) => listOf(element(handle), learned),
  rewind: (handle: number, item: string) => onceDrawn(rewind(element(handle), item)),
  pagerCandidates: (handle: number, item: string, level: number) => pagerCandidates(element(handle), item, level),
  inRows(handle: number, item: string, controls: number[]) {
    const isInRow = rowTest(element(handle), item);
    return controls.filter((control) => isInRow(element(control)));
  },
  restOf: (handle: number, item: string) => restOf(element(handle), item),
  withCents: (handle: number, text: string) => withCents(element(handle), text),
  isSpent: (handle: number) => isSpent(element(handle)),
  scrollOn: (handle: number, item: string) => scrollOn(element(handle), item),
  /** An address is given in full. */
  attribute(handle: number, name: string) {
    const target = element(handle);
    const value = isPassword(target) && name === "value" ? "•••" : target.getAttribute(name);
    const isAddress =
      value !== null && ["href", "src", "action"].includes(name) && URL.canParse(value, document.baseURI);
    return isAddress ? new URL(value, document.baseURI).href : value;
  },
  language: () => document.documentElement.lang,
  noteShown,
  revealed(handle: number) {
    const [isNew, hovered] = revealed(element(handle));
    return [isNew, hovered.map(trackedHandleOf)];
  },
  markdown: (handle: number | null) => markdown(handle === null ? undefined : element(handle)),
  overlayAt: (handle: number) => overlayAt(element(handle)),
  overlays: () => overlays().map(trackedHandleOf),
  openersOf: (handle: number) => openersOf(element(handle)),
  async scrollLists(toTop: boolean) {
    const began = Date.now();
    const moved = scrollLists(toTop);
    await nextFrame().then(nextFrame);
    return { moved, redrew: changesSince(began).some((change) => change.content) };
  },
};

function ask(name: keyof typeof questions, ...parts: unknown[]): unknown {
  forgetMemos();
  return (questions[name] as (...parts: unknown[]) => unknown)(...parts);
}

/** Half of a surrogate pair, which a cut text may end in, is not JSON that the engine can read. */
function toJson(value: unknown): string {
  return JSON.stringify(value ?? null).replace(/(?<!\\)((?:\\\\)*)\\ud[89a-f]\w\w/g, "$1\ufffd");
}

/** The debugger follows every promise, so none is made without need. */
function answer(name: keyof typeof questions, ...parts: unknown[]): string | Promise<string> {
  const value = ask(name, ...parts);
  return value instanceof Promise ? value.then(toJson) : toJson(value);
}

if (!Object.hasOwn(globalThis, "waymarkPage")) {
  Object.assign(globalThis, { waymarkPage: { ask, answer } });
  startWatching();
  installGuard();
  noteFirstFrame();
  listenForComplaints();
}
