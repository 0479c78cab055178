// Finds a point at which a control can be hit, and keeps a press that would miss it from landing.

import { CONTROLS, FIELDS, isDisabled, nativeLabels } from "./aria";
import { changesSince } from "./changes";
import { closest, elementAt, forgetMemos, holds } from "./dom";
import { successorOf, trackedHandleOf } from "./handles";
import { scrollerOf } from "./scrolling";
import { standInsFor, surfacesOf } from "./surfaces";
import { styleOf } from "./text";

export type Aim =
  | { state: "gone" | "hidden" | "disabled" | "moving" }
  | { state: "covered"; by: number }
  | { state: "ready"; x: number; y: number; scrolled: boolean };

type Point = { x: number; y: number };

const ACROSS = [0.5, 0.15, 0.85];
let hasBeenDrawn = false;
let scrolledAt = 0;

/** A frame that is out of sight is never drawn, so the wait has an end. */
export function nextFrame(): Promise<void> {
  return new Promise((resolve) => {
    requestAnimationFrame(() => resolve());
    setTimeout(resolve, 100);
  });
}

/** Chromium drops input that is sent before a page's first frame. That may well come before the first aim. */
export function noteFirstFrame(): void {
  const drawn = (): void => {
    hasBeenDrawn = true;
  };
  if (self === top) addEventListener("DOMContentLoaded", () => requestAnimationFrame(drawn), { once: true });
}

const current = (element: Element): Element | undefined => (element.isConnected ? element : successorOf(element));

/** Whatever moves an element animates it, scrolls, or changes the page; without any of those it is still. */
function mayBeMoving(element: Element): boolean {
  const animates = (animation: Animation): boolean => {
    const target = (animation.effect as KeyframeEffect | null)?.target;
    return (
      animation.playState === "running" && (!target || holds(target, element) || animation instanceof CSSTransition)
    );
  };
  return (
    Date.now() - scrolledAt < 50 || changesSince(Date.now() - 50).length > 0 || document.getAnimations().some(animates)
  );
}

export async function aim(wanted: Element, needsEnabled: boolean): Promise<Aim> {
  if (!hasBeenDrawn) await nextFrame();
  hasBeenDrawn = true;
  let element = current(wanted);
  if (element && mayBeMoving(element)) {
    await nextFrame();
    const before = current(wanted)?.getBoundingClientRect();
    await nextFrame();
    element = current(wanted);
    const after = element?.getBoundingClientRect();
    // A button that only pulses keeps its middle.
    if (before && after && Math.hypot(middle(before).x - middle(after).x, middle(before).y - middle(after).y) > 0.5)
      return { state: "moving" };
  }
  forgetMemos();
  if (!element) return { state: "gone" };
  const surfaces = surfacesOf(element);
  const first = surfaces.at(-1);
  if (!first) return { state: "hidden" };
  if (needsEnabled && isDisabled(element)) return { state: "disabled" };
  const target = element;
  const found = scrollUntil(first, () => surfaces.map((surface) => pointOn(surface, target)).find(Boolean));
  if (found?.state === "ready" && found.scrolled && isInScrollingBox(first)) return aimOnceRedrawn(target);
  if (found) return found;
  first.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
  const { x, y } = middle(first.getBoundingClientRect());
  const cover = elementAt(x, y);
  return cover ? { state: "covered", by: trackedHandleOf(cover) } : { state: "hidden" };
}

const isInScrollingBox = (element: Element): boolean => scrollerOf(element) !== document.scrollingElement;

/** A virtual list that has been scrolled gives its rows to other records. */
async function aimOnceRedrawn(element: Element): Promise<Aim> {
  const row = closest(element, "tr,li,[role=row],[role=option]") ?? element;
  const before = row.textContent;
  await nextFrame().then(nextFrame);
  if (row.textContent !== before) return { state: "gone" };
  forgetMemos();
  const point = surfacesOf(element)
    .map((surface) => pointOn(surface, element))
    .find(Boolean);
  return point ? { state: "ready", ...point, scrolled: true } : { state: "moving" };
}

/** The same for a point inside a frame, given in the frame's own pixels. */
export async function aimThrough(frame: Element, inner: Point): Promise<Aim> {
  const outer = (): Point => {
    const [box, style] = [frame.getBoundingClientRect(), styleOf(frame)];
    const scale = box.width / ((frame as HTMLElement).offsetWidth || 1);
    return {
      x: box.x + (frame.clientLeft + Number.parseFloat(style.paddingLeft) + inner.x) * scale,
      y: box.y + (frame.clientTop + Number.parseFloat(style.paddingTop) + inner.y) * scale,
    };
  };
  const found = scrollUntil(frame, () => (elementAt(outer().x, outer().y) === frame ? outer() : undefined), outer);
  const cover = elementAt(outer().x, outer().y);
  // The browser routes a press by what it last drew.
  if (found?.state === "ready" && (found.scrolled || mayBeMoving(frame))) await nextFrame().then(nextFrame);
  return found ?? (cover ? { state: "covered", by: trackedHandleOf(cover) } : { state: "hidden" });
}

function scrollUntil(
  element: Element,
  find: () => Point | undefined,
  spot = (): Point => middle(element.getBoundingClientRect()),
): Aim | undefined {
  const aligned = (block: ScrollLogicalPosition) => (): void =>
    element.scrollIntoView({ block, inline: "center", behavior: "instant" });
  const placed = (share: number) => (): void => scrollBy({ top: spot().y - innerHeight * share, behavior: "instant" });
  const moves = [undefined, aligned("center"), aligned("start"), aligned("end"), placed(0.5), placed(0.2), placed(0.8)];
  for (const move of moves) {
    move?.();
    const point = find();
    if (point) return { state: "ready", ...point, scrolled: move !== undefined };
  }
  return undefined;
}

function middle(box: DOMRect): Point {
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}

function pointOn(surface: Element, control: Element): Point | undefined {
  const boxes = [
    ...surface.getClientRects(),
    ...[...surface.children].slice(0, 3).map((child) => child.getBoundingClientRect()),
  ];
  const isList = control.matches("[role=combobox],select");
  for (const box of boxes.slice(0, 6)) {
    const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
    const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
    if (width < 1 || height < Math.min(box.height, 8)) continue;
    const points = ACROSS.flatMap((down) =>
      ACROSS.map((across) => ({ x: left + width * across, y: top + height * down })),
    );
    const reaching = points.filter(({ x, y }, at) => (at === 0 || isList) && reaches(elementAt(x, y), control));
    // An icon in a list's box may clear it, or take one of its choices away.
    const isOnIcon = ({ x, y }: Point): boolean => isList && closest(elementAt(x, y), "svg,i,[role=img]") !== undefined;
    const point =
      reaching.find((spot) => !isOnIcon(spot)) ?? points.find(({ x, y }) => reaches(elementAt(x, y), control));
    if (point) return point;
  }
  return undefined;
}

/** A press on a button inside a row is not a press on the row. */
function reaches(hit: Element | null, control: Element): boolean {
  const labels = nativeLabels(control);
  const surface = [control, ...labels, ...standInsFor(control)].find((part) => holds(part, hit));
  const inner = closest(hit, CONTROLS);
  if (!surface)
    return (
      hit !== null &&
      styleOf(control).pointerEvents === "none" &&
      inner !== undefined &&
      holds(inner, control) &&
      inner !== control
    );
  const isWrapper =
    inner !== undefined &&
    (inner.textContent === surface.textContent ||
      surface.matches("[contenteditable]") ||
      (control.matches("[role=combobox],[role=group],select") &&
        inner.matches(`${FIELDS},[role=textbox],[role=spinbutton],a:not([href])`)));
  return !inner || inner === control || !holds(surface, inner) || isWrapper;
}

type Landing = "nowhere" | "pressed" | "clicked" | "missed" | "slipped";

let guarded: { element: Element; landing: Landing; until: number } | undefined;

/** The page can shift between the last look and the press. A press that lands elsewhere is swallowed whole. */
export function guard(element: Element): void {
  installGuard();
  guarded = { element, landing: "nowhere", until: Date.now() + 5000 };
}

export function landing(): Landing {
  const was = guarded;
  guarded = undefined;
  if (was?.landing === "pressed" && !was.element.isConnected && successorOf(was.element)) return "slipped";
  return was?.landing ?? "nowhere";
}

/** The click of a press that is released on something else goes to what holds both, and not to the control. */
function hasSlipped(control: Element, release: MouseEvent): boolean {
  forgetMemos();
  return control.isConnected && !reaches(elementAt(release.clientX, release.clientY), control);
}

function watchPress(event: Event): void {
  if (!guarded || !event.isTrusted || Date.now() > guarded.until || !(event instanceof MouseEvent)) return;
  if (guarded.landing === "nowhere") {
    guarded.element = current(guarded.element) ?? guarded.element;
    const hit = elementAt(event.clientX, event.clientY);
    guarded.landing = reaches(hit, guarded.element) && !hit?.matches("iframe,frame") ? "pressed" : "missed";
  }
  if (guarded.landing === "missed") {
    event.preventDefault();
    event.stopImmediatePropagation();
  } else if (event.type === "pointerup" && guarded.landing === "pressed" && hasSlipped(guarded.element, event)) {
    guarded.landing = "slipped";
  } else if (event.type === "click" && guarded.landing === "pressed" && guarded.element.isConnected) {
    guarded.landing = "clicked";
  }
}

function noteScroll(): void {
  scrolledAt = Date.now();
}

/** It is called before the page's own scripts, to listen first, and again later, as `document.open` drops listeners. */
export function installGuard(): void {
  for (const type of [
    "pointerdown",
    "mousedown",
    "pointerup",
    "mouseup",
    "click",
    "dblclick",
    "auxclick",
    "contextmenu",
  ]) {
    addEventListener(type, watchPress, true);
  }
  addEventListener("scroll", noteScroll, { capture: true, passive: true });
}
