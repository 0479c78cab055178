import { attribute, childrenOf, memo, parentOf, roots, shadowOf, UNDRAWN } from "./dom";

/** On one line. Unless it `isData`, it cannot pose as an input's slot. */
export function clean(text: string, most = 300, isData = false): string {
  const line = text
    .slice(0, most * 8 + 2000)
    .replace(/[\u200b\u2060\ufeff\u00ad]/g, "")
    .replace(/\s+/g, " ")
    .trim();
  return isData ? line.slice(0, most) : line.slice(0, most).replace(/\{(?=\{)/g, "{ ");
}

export const styleOf = memo((element: Element) => getComputedStyle(element));
export const displayOf = memo((element: Element) => styleOf(element).display);

export function isInline(element: Element): boolean {
  return displayOf(element).startsWith("inline") || displayOf(element) === "contents";
}

export function isDrawn(element: Element): boolean {
  return !UNDRAWN.has(element.localName) && displayOf(element) !== "none";
}

export const hasOwnText = memo((element: Element): boolean => {
  for (const child of childrenOf(element)) if (child instanceof Text && child.data.trim()) return true;
  return false;
});

interface TextOptions {
  skip?: (element: Element) => boolean;
  /** Count the names of pictures and leave out what is hidden from screen readers. */
  spoken?: boolean;
  most?: number;
  /** It is returned as it stands, and never stored in a step. */
  isData?: boolean;
}

/** What an element says, in the case that it was written in. */
export function textOf(element: Element, { skip, spoken, most = 300, isData }: TextOptions = {}): string {
  if (!element.firstElementChild && !shadowOf(element) && element.localName !== "slot")
    return clean(element.textContent ?? "", most, isData);
  let text = "";
  const visit = (parent: Element): void => {
    for (const child of childrenOf(parent)) {
      if (text.length > most * 2) return;
      if (child instanceof Text) text += child.data.replace(/\s+/g, " ");
      if (!(child instanceof Element) || !isDrawn(child) || skip?.(child) || child.matches("select,textarea")) continue;
      if (spoken && attribute(child, "aria-hidden") === "true") continue;
      const gap = isInline(child) && child.localName !== "br" ? "" : " ";
      const name = spoken ? attribute(child, "aria-label") || attribute(child, "alt") : "";
      text += name ? ` ${name} ` : gap;
      if (!name && (spoken || child.localName !== "svg")) visit(child);
      text += gap;
    }
  };
  visit(element);
  return clean(text, most, isData);
}

export const plainText = memo((element: Element) => textOf(element));

export function withoutDigits(text: string): string {
  return text.toLowerCase().replace(/\d+/g, "#").replace(MONTHS, "#");
}

const MONTHS = /\b(january|february|march|april|may|june|july|august|september|october|november|december)\b/g;

export function* textHolders(isWanted = (_text: string): boolean => true): Generator<[Element, string]> {
  for (const root of roots()) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    for (let node = walker.nextNode(); node; node = walker.nextNode()) {
      const text = (node as Text).data.trim();
      const parent = text && isWanted(text) && parentOf(node);
      if (parent && !UNDRAWN.has(parent.localName) && !parent.matches("option,textarea,title")) yield [parent, text];
    }
  }
}
