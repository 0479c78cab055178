// The tree as it is drawn: through shadow roots, open or closed, and slots.

const closedRoots = new WeakMap<Element, ShadowRoot>();
const knownRoots = new Set<ShadowRoot>();
let onRoot: (root: ShadowRoot) => void = () => {};

export const UNDRAWN = new Set(["script", "style", "template", "noscript", "head", "datalist"]);

export function whenRootIsFound(listener: (root: ShadowRoot) => void): void {
  onRoot = listener;
}

export function addRoot(root: ShadowRoot): void {
  if (knownRoots.has(root) || root.host.ownerDocument !== document) return;
  if (root.mode === "closed") closedRoots.set(root.host, root);
  knownRoots.add(root);
  forgetQueries();
  onRoot(root);
}

export function shadowOf(element: Element): ShadowRoot | undefined {
  return element.shadowRoot ?? closedRoots.get(element);
}

/** No event tells of a new shadow root, so every element has to be asked. */
export function discoverRoots(within?: Element | ShadowRoot): void {
  const inside = within ? within.querySelectorAll("*") : queryAll("*");
  for (const element of within instanceof Element ? [within, ...inside] : inside) {
    const root = shadowOf(element);
    if (root && (within || !knownRoots.has(root))) {
      addRoot(root);
      discoverRoots(root);
    }
  }
}

export function roots(): (Document | ShadowRoot)[] {
  for (const root of knownRoots) if (!root.isConnected) knownRoots.delete(root);
  return [document, ...knownRoots];
}

const queried = new Map<string, Element[]>();
let isWatched: () => boolean = () => false;

/** `check` takes in the changes that are pending, and says whether every change is being reported. */
export function rememberQueriesWhile(check: () => boolean): void {
  isWatched = check;
}

export function forgetQueries(): void {
  queried.clear();
}

/** A page is searched once for as long as it stays as it is. States such as `:checked` change unreported. */
export function queryAll<E extends Element = Element>(selector: string): E[] {
  const isLasting = isWatched() && !/:(?!not\()/.test(selector);
  const found = (isLasting && queried.get(selector)) || queryNow(selector);
  if (isLasting) queried.set(selector, found);
  return found.slice() as E[];
}

/** Counting through a list is several times quicker than iterating it. */
function queryNow(selector: string): Element[] {
  const found: Element[] = [];
  for (const root of roots()) {
    const list = root.querySelectorAll(selector);
    for (let at = 0, count = list.length; at < count; at++) found.push(list[at] as Element);
  }
  return found;
}

export function rootOf(node: Node): Document | ShadowRoot {
  const root = node.getRootNode();
  return root instanceof ShadowRoot ? root : document;
}

export function parentOf(node: Node): Element | null {
  const parent = (node as Element).assignedSlot ?? node.parentNode;
  return parent instanceof ShadowRoot ? parent.host : parent instanceof Element ? parent : null;
}

export function childrenOf(element: Element): Iterable<Node> {
  if (element instanceof HTMLSlotElement && element.assignedNodes().length > 0) return element.assignedNodes();
  // Walking the siblings is several times quicker than iterating a live list.
  const children: Node[] = [];
  for (let child = (shadowOf(element) ?? element).firstChild; child; child = child.nextSibling) children.push(child);
  return children;
}

/** All that is drawn inside it, in order. */
export function descendantsOf(element: Element, found: Element[] = []): Element[] {
  for (const child of childrenOf(element)) {
    if (!(child instanceof Element) || UNDRAWN.has(child.localName)) continue;
    found.push(child);
    descendantsOf(child, found);
  }
  return found;
}

/** The element itself first, the body left out. */
export function lineage(element: Element | null): Element[] {
  const line: Element[] = [];
  for (let at = element; at && at !== document.body && at !== document.documentElement; at = parentOf(at))
    line.push(at);
  return line;
}

export function closest(element: Element | null, selector: string): Element | undefined {
  return lineage(element).find((ancestor) => ancestor.matches(selector));
}

export function holds(outer: Node, inner: Node | null): boolean {
  if (outer.contains(inner)) return true;
  for (let at = inner; at; at = parentOf(at)) if (at === outer) return true;
  return false;
}

export function isVisible(element: Element): boolean {
  if (!element.checkVisibility({ visibilityProperty: true })) {
    return getComputedStyle(element).display === "contents" && isVisible(parentOf(element) ?? document.body);
  }
  const box = element.getBoundingClientRect();
  if (box.right < -500 && box.right + scrollX < -500 && document.dir !== "rtl") return false;
  if (box.width > 1 && box.height > 1) return true;
  // A box with no size may still show what floats in it.
  return getComputedStyle(element).overflow === "visible" && [...element.children].some(isVisible);
}

export function focused(): Element | null {
  let element = document.activeElement;
  while (element && shadowOf(element)?.activeElement) element = shadowOf(element)?.activeElement ?? null;
  return element === document.body && !document.body?.isContentEditable ? null : element;
}

export function elementAt(x: number, y: number): Element | null {
  let element = document.elementFromPoint(x, y);
  for (;;) {
    const root = element && shadowOf(element);
    const top = root?.elementFromPoint(x, y);
    // Text that comes through a slot is reported as the host's, although a part of the shadow tree draws it.
    const inner = top === element ? root?.elementsFromPoint(x, y).find((part) => part.getRootNode() === root) : top;
    if (!inner) return element;
    element = inner;
  }
}

export function attribute(element: Element, name: string): string {
  return element.getAttribute(name) ?? "";
}

const memos: Map<unknown, unknown>[] = [];

/** Remembers answers until the next question from the engine, as the page may change between two. */
export function memo<K, V>(compute: (key: K) => V): (key: K) => V {
  const known = new Map<K, V>();
  memos.push(known);
  return (key) => {
    const remembered = known.get(key);
    if (remembered !== undefined || known.has(key)) return remembered as V;
    const value = compute(key);
    known.set(key, value);
    return value;
  };
}

export function forgetMemos(): void {
  for (const known of memos) known.clear();
}

/** A "Show" button changes a password field's type, or puts a plain field of its name in its place. */
const formerPasswords = new WeakSet<Element>();
const formerPasswordNames = new Set<string>();

export function noteFormerPassword(field: HTMLInputElement): void {
  formerPasswords.add(field);
  for (const name of [field.name, field.id]) if (name) formerPasswordNames.add(name);
}

export function wasPassword(field: HTMLInputElement): boolean {
  return formerPasswords.has(field) || formerPasswordNames.has(field.name) || formerPasswordNames.has(field.id);
}
