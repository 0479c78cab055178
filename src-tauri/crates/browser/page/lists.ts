// The page's tables and lists of cards, as columns and rows of text.

import { CONTROLS, fieldValue, HEADINGS, isPassword } from "./aria";
import { sectionsOf } from "./context";
import { attribute, closest, holds, isVisible, lineage, memo, queryAll } from "./dom";
import { childElements, trackedHandleOf } from "./handles";
import { BUTTONS, CELLS, headerOf, headerRowOf, headerText, isHeaderRow, ROWS } from "./records";
import { hasOwnText, isDrawn, isInline, plainText, textOf } from "./text";

export const TABLES = "table,[role=table],[role=grid],[role=treegrid]";
const LONGEST_CELL = 10_000;
/** Enough rows to tell what a list's columns are. */
const SAMPLE = 40;
const MOST_LISTS = 200;

interface Content {
  columns: string[];
  rows: string[][];
  headed: boolean;
}

const isButton = (element: Element): boolean => element.matches(BUTTONS);

/** `text`, `text_2`. */
function distinct(names: string[]): string[] {
  const counts = new Map<string, number>();
  return names.map((name) => {
    const count = (counts.get(name.toLowerCase()) ?? 0) + 1;
    counts.set(name.toLowerCase(), count);
    return count > 1 ? `${name}_${count}` : name;
  });
}

/** A column with no header often holds only the row's controls, which are not data. */
function cellText(cell: Element | undefined, isNamed: boolean): string {
  if (!cell) return "";
  const text = textOf(cell, { most: LONGEST_CELL, skip: (inner) => !isNamed && isButton(inner) });
  if (text || !isNamed) return text;
  const inner = [...cell.querySelectorAll("input,select,textarea,img[alt],[aria-label]")].find(isDrawn);
  if (!inner || isPassword(inner)) return "";
  if (inner instanceof HTMLInputElement && ["checkbox", "radio"].includes(inner.type)) return String(inner.checked);
  return fieldValue(inner) ?? (attribute(inner, "alt") || attribute(inner, "aria-label"));
}

function headed(headers: string[], rows: (Element | undefined)[][]): Content {
  return {
    columns: distinct(headers.map((header, at) => header || `column_${at + 1}`)),
    rows: rows.map((cells) =>
      headers.map((header, at) => cellText(cells[at], header !== "" || !headers.some(Boolean))),
    ),
    headed: true,
  };
}

const cellsOf = (row: Element): Element[] =>
  [...row.querySelectorAll(CELLS)].filter((cell) => closest(cell, ROWS) === row && isDrawn(cell));

/** A cell that spans rows or columns stands in each of them. */
function gridOf(rows: Element[]): Element[][] {
  const grid: Element[][] = rows.map(() => []);
  rows.forEach((row, y) => {
    let x = 0;
    for (const cell of cellsOf(row)) {
      const { colSpan = 1, rowSpan = 1 } = cell as Partial<HTMLTableCellElement>;
      while (grid[y]?.[x]) x++;
      for (const line of grid.slice(y, y + Math.max(rowSpan, 1)))
        for (let step = 0; step < colSpan; step++) line[x + step] = cell;
      x += colSpan;
    }
  });
  return grid;
}

const rowsOfTable = memo((table: Element): Element[] =>
  [...table.querySelectorAll(ROWS)].filter((row) => closest(row, TABLES) === table && row.checkVisibility()),
);

function tableContent(table: Element, most: number): Content {
  const [all, header] = [rowsOfTable(table), headerRowOf(table)];
  const isAbove = (row: Element): boolean => row === header || row.parentElement?.localName === "thead";
  // A row of filter fields may follow the headers.
  const above = gridOf(all.filter(isAbove)).findLast((cells) =>
    cells.some((cell) => !cell.querySelector("input,select") && headerText(cell)),
  );
  const isData = (row: Element): boolean =>
    !isAbove(row) && !isHeaderRow(row) && row.parentElement?.localName !== "tfoot";
  const body = gridOf(all.filter(isData).slice(0, most));
  const width = above?.length ?? body.reduce((widest, cells) => Math.max(widest, cells.length), 0);
  // One cell across the table is a caption, such as "No data".
  const rows = body.filter((cells) => width === 1 || new Set(cells).size > 1);
  return headed(
    Array.from({ length: width }, (_, at) => (above?.[at] ? headerText(above[at]) : "")),
    rows,
  );
}

function kindOf(element: Element): string {
  const style = [...element.classList].find((name) => !/^(odd|even|first|last|active|selected|is-|has-)/.test(name));
  return style && !element.matches("li,article") ? `${element.localName}.${style}` : element.localName;
}

/** The children of the kind that was learned, or else of the commonest kind. */
function cardsIn(box: Element, item: string): Element[] {
  const kinds = Map.groupBy(
    childElements(box).filter((child) => isDrawn(child) && !child.matches(CELLS)),
    kindOf,
  );
  const commonest = [...kinds.values()].sort((a, b) => b.length - a.length)[0] ?? [];
  const cards = kinds.get(item) ?? commonest;
  const isList =
    cards.length > 1 || cards.some((card) => (kindOf(card) === item && item !== "div") || card.matches("li,article"));
  const hasData = (card: Element): boolean =>
    card !== headerOf(cards.at(-1) ?? card) && textOf(card, { skip: isButton, most: 20 }) !== "";
  return isList ? cards.filter(hasData) : [];
}

/** A card's texts, each under its label, or else under what its markup calls it. */
function partsOf(card: Element): [string, string][] {
  const parts: [string, string][] = [];
  let label = "";
  const nameFor = (element: Element): string => {
    const inside = lineage(element).filter((box) => box !== card && holds(card, box));
    const stated = inside.map((box) => attribute(box, "data-label") || attribute(box, "itemprop")).find(Boolean);
    if (stated || inside.some((box) => box.matches(HEADINGS))) return stated ?? "title";
    const style = inside
      .slice(0, 1)
      .flatMap((box) => [...box.classList])
      .find((name) => /^[a-z_-]+$/i.test(name));
    return style?.replace(/^.*__/, "") ?? (element.matches("a[href]") ? "link" : "text");
  };
  const visit = (element: Element): void => {
    if (!isDrawn(element) || (isButton(element) && element !== card) || element.matches("select,textarea,svg")) return;
    const isApart = (inner: Element): boolean => !isInline(inner) || isButton(inner);
    const text = hasOwnText(element) ? textOf(element, { skip: isApart, most: LONGEST_CELL }) : "";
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

function cardContent(cards: Element[]): Content {
  const header = cards[0] && headerOf(cards[0]);
  if (header)
    return headed(
      [...header.children].map(headerText),
      cards.map((card) => [...card.children]),
    );
  const records = cards.map(partsOf).map((parts) => {
    const names = distinct(parts.map(([name]) => name));
    return new Map(parts.map(([, text], at) => [names[at] ?? "", text]));
  });
  const columns = [...new Set(records.flatMap((record) => [...record.keys()]))];
  return { columns, rows: records.map((record) => columns.map((name) => record.get(name) ?? "")), headed: false };
}

export function rowsOf(box: Element, item: string): Element[] {
  return box.matches(TABLES) ? rowsOfTable(box) : cardsIn(box, item);
}

/** The engine's `List`. */
export function listOf(box: Element, item: string, most = Number.POSITIVE_INFINITY): object {
  const cards = box.matches(TABLES) ? undefined : cardsIn(box, item).slice(0, most);
  const { rows, ...content } = cards ? cardContent(cards) : tableContent(box, most);
  const caption = box.querySelector(":scope>caption");
  const heading = sectionsOf(box.matches(TABLES) ? box : (cards?.[0] ?? box)).find((section) => section.level > 1);
  return {
    handle: trackedHandleOf(box),
    shape: {
      ...content,
      id: attribute(box, "id"),
      heading: caption ? plainText(caption) : (heading?.text ?? ""),
      item: cards?.[0] ? kindOf(cards[0]) : "",
    },
    rows,
    language: document.documentElement.lang,
  };
}

function isList(box: Element, item: string): boolean {
  if (box.matches(TABLES)) return !box.querySelector(TABLES) || headerRowOf(box) !== undefined;
  const isPart = box.matches(`thead,tbody,tfoot,select,svg,head,html,[role=rowgroup],${ROWS},${CONTROLS}`);
  return box.childElementCount > 0 && !isPart && cardsIn(box, item).length > 0;
}

export function lists(item: string, isTable: boolean): object[] {
  const boxes = queryAll(isTable ? TABLES : "*").filter((box) => isList(box, item) && isVisible(box));
  const isLearned = (box: Element): boolean => rowsOf(box, item).some((row) => kindOf(row) === item);
  const likely = isTable || !boxes.some(isLearned) ? boxes : boxes.filter(isLearned);
  return likely.slice(0, MOST_LISTS).map((box) => listOf(box, item, SAMPLE));
}

/** The list that an element is, lies in or holds. */
export function listAt(element: Element): Element | undefined {
  const size = (box: Element): number => rowsOf(box, "").length;
  const isWide = (box: Element): boolean =>
    box.matches(`${TABLES},ul,ol`) || cardsIn(box, "").every((card) => card.childElementCount > 0);
  const around = [...lineage(element), document.body].filter((box) => isList(box, ""));
  const inside = [element, ...element.querySelectorAll("*")].filter((box) => isList(box, "") && isVisible(box));
  const tables = inside.filter((box) => box.matches(TABLES));
  if (tables.length > 0) return tables.length === 1 ? tables[0] : undefined;
  const outer =
    closest(element, TABLES) ??
    around.find((box) => isWide(box) && rowsOf(box, "").some((row) => holds(row, element) || box === element));
  const largest = inside.filter(isWide).sort((a, b) => size(b) - size(a))[0];
  return largest && (!outer || size(largest) > size(outer)) ? largest : (outer ?? around[0]);
}

/** Whether the page says in so many words that there is nothing to list, or the list's box stands empty. */
export function saysEmpty(id: string): boolean {
  const box = id ? document.getElementById(id) : null;
  const says = /^(0 \p{L}+\b.{0,30}|(there (are|is) |you have )?(no|nothing) .{2,50}|.{0,30}\bis empty\W*)$/iu;
  const lines = (document.body?.innerText ?? "").split("\n", 5000);
  return (box !== null && plainText(box) === "") || lines.some((line) => says.test(line.trim()));
}
