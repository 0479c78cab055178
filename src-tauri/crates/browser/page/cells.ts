// What a list's cell says, and the names of its columns.

import { fieldValue, isPassword } from "./aria";
import { attribute } from "./dom";
import { BUTTONS } from "./records";
import { isDrawn, plainText, styleOf, textOf } from "./text";

export const LONGEST_CELL = 10_000;

export interface Content {
  columns: string[];
  rows: string[][];
  headed: boolean;
  /** The texts of rows that are no records: captions, totals and messages. */
  asides: string[];
  /** Where each row stands in the whole list, if the page numbers its rows. */
  places?: number[];
  /** The columns that hold several texts of a card. */
  joined?: string[];
}

/** What matters here of the engine's `Shape`. */
export interface Learned {
  item: string;
  columns: string[];
  joined?: string[];
}

export const isButton = (element: Element): boolean => element.matches(BUTTONS);

/** `text`, `text_2`. */
export function distinct(names: string[]): string[] {
  const counts = new Map<string, number>();
  return names.map((name) => {
    const count = (counts.get(name.toLowerCase()) ?? 0) + 1;
    counts.set(name.toLowerCase(), count);
    return count > 1 ? `${name}_${count}` : name;
  });
}

/** Small digits behind a figure are its cents, or else a footnote. Run together they would be another number. */
export function withCents(element: Element, text: string): string {
  let mended = text;
  for (const small of element.querySelectorAll("*")) {
    const [digits, before] = [
      small.textContent?.trim() ?? "",
      /\d+$/.exec(small.previousSibling?.textContent ?? "")?.[0],
    ];
    if (!before || !/^\d\d?$/.test(digits)) continue;
    const neighbour = small.previousSibling instanceof Element ? small.previousSibling : (small.parentElement ?? small);
    if (styleOf(small).fontSize !== styleOf(neighbour).fontSize)
      mended = mended.replace(before + digits, digits.length === 2 ? `${before}.${digits}` : before);
  }
  return mended;
}

/** A style sheet may draw a figure's minus, or the brackets that stand for one. */
export function withSign(element: Element, text: string): string {
  if (text.length > 30 || !/^\D{0,4}\d/.test(text)) return text;
  const drawn = (side: string): string =>
    [element, ...element.querySelectorAll("*")]
      .slice(0, 4)
      .map((part) => /^"\s*([-−–()])\s*\p{Sc}?"$/u.exec(getComputedStyle(part, side).content)?.[1])
      .find(Boolean) ?? "";
  const sign = drawn("::before");
  return sign === "(" ? `(${text}${drawn("::after")}` : sign + text;
}

/** A column with no header often holds only the row's controls, which are not data. */
export function cellText(cell: Element | undefined, isNamed: boolean): string {
  if (!cell) return "";
  const text = textOf(cell, { isData: true, most: LONGEST_CELL, skip: (inner) => !isNamed && isButton(inner) });
  if (text || !isNamed) return withSign(cell, withCents(cell, text));
  const inner = [...cell.querySelectorAll("input,select,textarea,img[alt],[aria-label],[title],svg>title")].find(
    (part) => isDrawn(part) || part.localName === "title",
  );
  if (!inner) return attribute(cell.querySelector("i[class],svg[class]") ?? document.createElement("i"), "class");
  if (isPassword(inner)) return "";
  if (inner instanceof HTMLInputElement && ["checkbox", "radio"].includes(inner.type)) return String(inner.checked);
  return (
    fieldValue(inner) ??
    (["alt", "aria-label", "title"].map((name) => attribute(inner, name)).find(Boolean) || plainText(inner))
  );
}

export function headed(headers: string[], rows: (Element | undefined)[][], asides: string[] = []): Content {
  return {
    columns: distinct(headers.map((header, at) => header || `column_${at + 1}`)),
    rows: rows.map((cells) =>
      headers.map((header, at) => cellText(cells[at], header !== "" || !headers.some(Boolean))),
    ),
    headed: true,
    asides,
  };
}
