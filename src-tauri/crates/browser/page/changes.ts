// A log of what scripts change in the page, and which parts change by themselves.

import {
  discoverRoots,
  forgetQueries,
  holds,
  noteFormerPassword,
  parentOf,
  rememberQueriesWhile,
  UNDRAWN,
  whenRootIsFound,
} from "./dom";

export interface Change {
  at: number;
  target: Element;
  /** Text was rewritten or nodes came or went, as opposed to an attribute. */
  content: boolean;
  added: Node[];
  /** The text that went. */
  previous: string;
}

interface Pulse {
  since: number;
  last: number;
  beats: number;
  epoch: number;
  restless: boolean;
}

const MOST_CHANGES = 3000;
const BEATS_OF_A_CLOCK = 4;
const SLOWEST_CLOCK_MS = 2500;

const log: Change[] = [];
const pulses = new WeakMap<Element, Pulse>();
/** Each action starts a new epoch, so that a part which every action changes once is not taken for a clock. */
let epoch = 0;
let epochAt = 0;

const observer = new MutationObserver(record);

function observe(root: Node): void {
  observer.observe(root, {
    subtree: true,
    childList: true,
    characterData: true,
    characterDataOldValue: true,
    attributes: true,
    attributeOldValue: true,
  });
}

export function startWatching(): void {
  whenRootIsFound(observe);
  // Watching the parser at work would slow a large page down, and tell nothing.
  if (document.readyState === "loading") document.addEventListener("readystatechange", watchDocument, { once: true });
  else watchDocument();
}

function watchDocument(): void {
  observe(document);
  rememberQueriesWhile(() => {
    record(observer.takeRecords());
    return true;
  });
}

function record(mutations: MutationRecord[]): void {
  if (mutations.length === 0) return;
  forgetQueries();
  const at = Date.now();
  for (const mutation of mutations.slice(-MOST_CHANGES)) {
    const target =
      mutation.target instanceof Element
        ? mutation.target
        : mutation.target instanceof ShadowRoot
          ? mutation.target.host
          : parentOf(mutation.target);
    if (!target || UNDRAWN.has(target.localName)) continue;
    const name = mutation.attributeName;
    if (name && (name === "value" || target.getAttribute(name) === mutation.oldValue)) continue;
    if (name === "type" && mutation.oldValue === "password") noteFormerPassword(target as HTMLInputElement);
    for (const node of mutation.removedNodes)
      if (node instanceof HTMLInputElement && node.type === "password") noteFormerPassword(node);
    const added = [...mutation.addedNodes];
    for (const node of added) if (node instanceof Element) discoverRoots(node);
    const gone =
      mutation.type === "characterData"
        ? [mutation.oldValue]
        : [...mutation.removedNodes].map((node) => node.textContent);
    log.push({ at, target, content: !name, added, previous: gone.join(" ").slice(0, 5000) });
    beat(target, at);
  }
  if (log.length > MOST_CHANGES * 2) log.splice(0, log.length - MOST_CHANGES);
}

function beat(target: Element, at: number): void {
  const known = pulses.get(target);
  const pulse =
    known && at - known.last < SLOWEST_CLOCK_MS ? known : { since: at, last: 0, beats: 0, epoch, restless: false };
  if (pulse.epoch !== epoch) Object.assign(pulse, { epoch, beats: 0 });
  if (at - pulse.last >= 10) Object.assign(pulse, { last: at, beats: pulse.beats + 1 });
  pulse.restless ||= pulse.beats >= BEATS_OF_A_CLOCK;
  pulses.set(target, pulse);
}

export function beginEpoch(): void {
  record(observer.takeRecords());
  epoch++;
  epochAt = Date.now();
}

/** When the last action was aimed. */
export function epochBegan(): number {
  return epochAt;
}

export function isRestless(element: Element): boolean {
  return pulses.get(element)?.restless ?? false;
}

export function changesSince(time: number): Change[] {
  record(observer.takeRecords());
  return log.slice(log.findLastIndex((change) => change.at < time) + 1);
}

/** The engine's `Arrival`, without the text. */
export function writingOf(element: Element): {
  written_at: number;
  previous?: string;
  counting: boolean;
  restless: boolean;
} {
  const wrote = (change: Change): boolean =>
    change.content && (holds(element, change.target) || change.added.some((node) => holds(node, element)));
  const change = changesSince(0).findLast(wrote);
  const pulse = change && pulses.get(change.target);
  const now = Date.now();
  const isBeating = pulse !== undefined && pulse.beats > 1 && holds(element, change?.target ?? null);
  return {
    written_at: change?.at ?? 0,
    previous: change && holds(element, change.target) ? change.previous.trim() : undefined,
    // A figure that counts up to its value is not there yet.
    counting: isBeating && now - pulse.last < 120 && now - pulse.since < 3000,
    restless: pulse?.restless === true && now - pulse.last < 1200 && pulse.last - pulse.since > 2500,
  };
}
