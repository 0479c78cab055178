// A list of cards as columns and rows.

import { HEADINGS } from "./aria";
import {
  type Content,
  cellText,
  distinct,
  headed,
  isButton,
  type Learned,
  LONGEST_CELL,
  withCents,
  withSign,
} from "./cells";
import { attribute, holds, lineage, memo } from "./dom";
import { childElements } from "./handles";
import { ROW_VARIANT_CLASS, UTILITY_CLASS } from "./markup";
import { CELLS, headerOf, headerText } from "./records";
import { hasOwnText, isDrawn, isInline, plainText, styleOf, textOf } from "./text";

export function kindOf(element: Element): string {
  const style = [...element.classList].find((name) => !ROW_VARIANT_CLASS.test(name));
  return style && !element.matches("li,article") ? `${element.localName}.${style}` : element.localName;
}

function likeChildren(box: Element, item: string): Element[] {
  const kinds = Map.groupBy(
    childElements(box).filter((child) => isDrawn(child) && !child.matches(CELLS)),
    kindOf,
  );
  return kinds.get(item) ?? [...kinds.values()].sort((a, b) => b.length - a.length)[0] ?? [];
}

/** The cards of a grid that is laid out in rows of a few. Under headings of their own, they are several lists. */
export const cardsInRows = memo((box: Element): Element[] | undefined => {
  const rows = likeChildren(box, "");
  if (
    rows.length < 2 ||
    childElements(box)
      .slice(childElements(box).indexOf(rows[0] as Element))
      .some((child) => child.matches(HEADINGS))
  )
    return undefined;
  const cards = rows.flatMap((row) => childElements(row).filter(isDrawn));
  const isCard = (card: Element): boolean =>
    kindOf(card) === kindOf(cards[0] as Element) && partsOf(card, []).length > 1;
  return cards.length > rows.length && cards.every(isCard) ? cards : undefined;
});

/** In front of the kind of a list's cards, where they stand under several headings. */
export const GROUPED = "grouped ";

/** The cards of a box that holds nothing but headings and the cards under them, each with its heading. */
export function groupsIn(box: Element, item: string): Map<Element, string> | undefined {
  if ((item !== "" && !item.startsWith(GROUPED)) || !box.querySelector(HEADINGS)) return undefined;
  const [cards, headings] = [new Map<Element, string>(), [] as Element[]];
  const isHeading = (part: Element): boolean =>
    part.matches(HEADINGS) ||
    (part.querySelectorAll(HEADINGS).length === 1 &&
      plainText(part).length < plainText(part.querySelector(HEADINGS) ?? part).length + 8);
  const take = (parts: Element[]): boolean => {
    for (const card of parts) cards.set(card, plainText(headings.at(-1) ?? card));
    return headings.length > 0 && parts.every((card) => partsOf(card, []).length > 1);
  };
  const parts = (of: Element): Element[] => childElements(of).filter((part) => isDrawn(part) && plainText(part) !== "");
  const isListOfCards = (part: Element): boolean =>
    parts(part).every((card) => card.childElementCount > 1 || card.matches("li"));
  const visit = (part: Element): boolean => {
    const [first, ...rest] = parts(part);
    if (isHeading(part)) return headings.push(part.querySelector(HEADINGS) ?? part) > 0;
    if (!first || !isHeading(first)) return first !== undefined && isListOfCards(part) && take(parts(part));
    visit(first);
    return rest.length === 1 && rest[0] && isListOfCards(rest[0]) ? take(parts(rest[0])) : take(rest);
  };
  const kinds = (): Set<string> => new Set([...cards.keys()].map(kindOf));
  const isWhole = parts(box).every(visit) && kinds().size === 1;
  return isWhole && (item ? kinds().has(item.slice(GROUPED.length)) : new Set(cards.values()).size > 1)
    ? cards
    : undefined;
}

/** The children of the kind that was learned, or else of the commonest kind. */
export function cardsIn(box: Element, item: string): Element[] {
  const grouped = groupsIn(box, item);
  if (grouped) return [...grouped.keys()];
  const cards = cardsInRows(box) ?? likeChildren(box, item);
  const isList =
    cards.length > 1 || cards.some((card) => (kindOf(card) === item && item !== "div") || card.matches("li,article"));
  const hasData = (card: Element): boolean =>
    card !== headerOf(cards.at(-1) ?? card) && textOf(card, { skip: isButton, most: 20 }) !== "";
  return isList ? cards.filter(hasData) : [];
}

/** A CSS grid whose first line looks unlike the rest is a table with no boxes for its rows. */
function flatGridOf(box: Element): Content | undefined {
  const width = styleOf(box).display.endsWith("grid") ? styleOf(box).gridTemplateColumns.split(" ").length : 0;
  const cells = width > 1 ? childElements(box).filter(isDrawn) : [];
  const look = (cell: Element): string =>
    `${attribute(cell, "class")} ${styleOf(cell.firstElementChild ?? cell).fontWeight}`;
  const [headers, body] = [cells.slice(0, width), cells.slice(width)];
  const isHeader = (cell: Element, at: number): boolean =>
    partsOf(cell, []).length <= 1 && look(cell) !== look(body[at] ?? cell);
  if (body.length === 0 || body.length % width !== 0 || !headers.every(isHeader)) return undefined;
  return headed(
    headers.map(headerText),
    Array.from({ length: body.length / width }, (_, at) => body.slice(at * width, (at + 1) * width)),
  );
}

const cssProperties = memo(() => Map.groupBy(getComputedStyle(document.documentElement), (name) => name.split("-")[0]));

/** A utility class says how a text looks, in the words of CSS or in an abbreviation of them, and not what it is. */
function isUtility(name: string): boolean {
  const [first = "", ...rest] = name.toLowerCase().split("-");
  const properties = [
    "display",
    "position",
    "font-style",
    "font-weight",
    "font-size",
    "text-transform",
    "text-decoration",
    "text-align",
  ];
  if (rest.length === 0) return properties.some((property) => CSS.supports(property, first));
  // "order-date" begins with a property too, but "text-muted" and "font-bold" with a family of many.
  const isProperty = (cssProperties(undefined).get(first)?.length ?? 0) >= 4 || CSS.supports(first, rest.join("-"));
  return first.length <= 2 || isProperty || CSS.supports("display", first);
}

/** A card's texts, each under its label, or else under what its markup calls it. */
function partsOf(card: Element, learned: string[]): [string, string][] {
  const parts: [string, string][] = [];
  let label = "";
  const nameFor = (element: Element): string => {
    const inside = lineage(element).filter((box) => box !== card && holds(card, box));
    const stated = inside.map((box) => attribute(box, "data-label") || attribute(box, "itemprop")).find(Boolean);
    if (stated || inside.some((box) => box.matches(HEADINGS))) return stated ?? "title";
    if (styleOf(element).textDecorationLine === "line-through") return "struck_out";
    const style = inside
      .slice(0, 1)
      .flatMap((box) => [...box.classList])
      .find(
        (name) =>
          /^[a-z_-]+$/i.test(name) && (learned.includes(name) || (!isUtility(name) && !UTILITY_CLASS.test(name))),
      );
    return style?.replace(/^.*__/, "") ?? (element.matches("a[href]") ? "link" : "text");
  };
  const visit = (element: Element): void => {
    if (!isDrawn(element) || (isButton(element) && element !== card) || element.matches("select,textarea,svg")) return;
    const isApart = (inner: Element): boolean => !isInline(inner) || isButton(inner);
    const text = hasOwnText(element)
      ? withSign(element, withCents(element, textOf(element, { skip: isApart, isData: true, most: LONGEST_CELL })))
      : "";
    const [, prefix, rest] = /^([^:\d]{2,30}):(?:\s+(.+))?$/.exec(element.matches(`${HEADINGS},a`) ? "" : text) ?? [];
    if (element.matches("dt") || (prefix && !rest && !label)) label = prefix ?? plainText(element);
    else if (label && (text || element.matches("dd"))) {
      parts.push([label, element.matches("dd") ? cellText(element, true) : text]);
      label = "";
    } else if (text)
      parts.push(prefix && rest && cardsShareLabel(card, prefix) ? [prefix, rest] : [nameFor(element), text]);
    if (element.matches("dt,dd")) return;
    for (const child of childElements(element)) if (!text || isApart(child)) visit(child);
  };
  visit(card);
  return parts;
}

/** "Price: 5" has a label, but "Dune: Part Two" has none. */
function cardsShareLabel(card: Element, label: string): boolean {
  const others = [card.previousElementSibling, card.nextElementSibling].filter((other) => other !== null);
  return others.length === 0 || others.some((other) => other.textContent?.includes(`${label}:`));
}

/** `groups` has the heading of each card, where those differ. */
export function cardContent(box: Element, cards: Element[], learned: Learned, groups?: Map<Element, string>): Content {
  const [grid, header] = [flatGridOf(box), cards[0] && headerOf(cards[0])];
  if (grid) return grid;
  if (header)
    return headed(
      [...header.children].map(headerText),
      cards.map((card) => [...card.children]),
    );
  const sectionOf = (card: Element): [string, string][] => (groups ? [["section", groups.get(card) ?? ""]] : []);
  const named = cards.map((card) =>
    Map.groupBy([...sectionOf(card), ...partsOf(card, learned.columns)], ([name]) => name),
  );
  // Where cards differ in how many parts have one name, the second of one is not the second of another.
  const counts = Map.groupBy(
    named.flatMap((parts) => [...parts]),
    ([name]) => name,
  );
  // A column that was learned so stays so, or one card's text would depend on the others.
  const uneven = new Set([
    ...(learned.joined ?? []),
    ...[...counts].flatMap(([name, all]) => (new Set(all.map(([, same]) => same.length)).size > 1 ? [name] : [])),
  ]);
  const records = named.map((byName) => {
    const parts = [...byName].flatMap(([name, same]) =>
      uneven.has(name) ? [[name, same.map(([, text]) => text).join(" · ")]] : same,
    );
    const names = distinct(parts.map(([name = ""]) => name));
    return new Map(parts.map(([, text = ""], at) => [names[at] ?? "", text]));
  });
  const columns = [...new Set(records.flatMap((record) => [...record.keys()]))];
  return {
    columns,
    rows: records.map((record) => columns.map((name) => record.get(name) ?? "")),
    headed: false,
    asides: [],
    joined: [...uneven],
  };
}
