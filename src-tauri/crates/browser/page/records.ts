// The rows, cards and list items that an element belongs to, and the column that it stands in.

import { CONTROLS, HEADINGS, nameOf, roleOf } from "./aria";
import { attribute, closest, holds, isVisible, lineage, memo, parentOf, shadowOf } from "./dom";
import { childElements } from "./handles";
import { HEADER_ROW_CLASS, SORT_MARK_CLASS } from "./markup";
import { clean, hasOwnText, isDrawn, isInline, plainText, styleOf, textOf } from "./text";

interface Piece {
  element: Element;
  text: string;
}

export interface Owner {
  cells: { text: string; slot: string; shared: number; prominent: boolean; action: boolean }[];
  siblings: number;
}

export const ROWS = "tr,[role=row]";
/** A grid may lay itself out with tables, which are no lists of their own. */
export const TABLES =
  "table:not([role=grid] [role=presentation],[role=treegrid] [role=presentation]),[role=table],[role=grid],[role=treegrid]";
const ITEMS = "li,article,[role=listitem],[role=article]";
export const CELLS = "td,th,[role=cell],[role=gridcell],[role=rowheader],[role=columnheader]";
export const BUTTONS = "button,[role=button],[role=menuitem],summary,a[href='#'],a[href^='javascript:']";
/** They hold the controls of a page or a dialog, and not those of a record. */
export const BARS = "[role=toolbar],[role=menubar],[role=tablist],footer,nav";
const MOST_CELLS = 14;
const MOST_SIBLINGS = 60;

const rowsByIndex = memo((table: Element) =>
  Map.groupBy(table.querySelectorAll("[role=row][aria-rowindex]"), (row) => attribute(row, "aria-rowindex")),
);

/** A grid with pinned columns draws each row in several parts, which share its index. */
export function partsOfRow(row: Element): Element[] {
  const table = row.matches("[role=row][aria-rowindex]") ? closest(row, TABLES) : undefined;
  return (table && rowsByIndex(table).get(attribute(row, "aria-rowindex"))) ?? [row];
}

export const piecesOf = memo((record: Element): Piece[] => {
  const pieces: Piece[] = [];
  const visit = (element: Element): void => {
    if (pieces.length >= MOST_CELLS || !isDrawn(element) || element.matches("select,textarea,svg")) return;
    // "Bob <b>Jr</b>" is one name, not "Bob".
    const isApart = (inner: Element): boolean => !isInline(inner) || inner.matches(BUTTONS) || inner.matches("a[href]");
    const own = hasOwnText(element);
    const text = own ? textOf(element, { skip: isApart, most: 120 }) : "";
    if (text) pieces.push({ element, text });
    for (const child of childElements(element)) if (!own || isApart(child)) visit(child);
  };
  for (const part of partsOfRow(record)) visit(part);
  if (pieces.every((piece) => piece.element.matches(BUTTONS))) {
    for (const element of record.querySelectorAll("input[type=text],input:not([type]),img[alt]")) {
      const text = clean(attribute(element, "value") || attribute(element, "alt"), 120);
      if (text) pieces.push({ element, text });
    }
  }
  return pieces;
});

export function areAlike(a: Element, b: Element): boolean {
  if (a.localName !== b.localName || roleOf(a) !== roleOf(b)) return false;
  if (a.classList.length + b.classList.length > 0 && ![...a.classList].some((name) => b.classList.contains(name)))
    return false;
  const [first, other] = [a, b].map((element) => (shadowOf(element) ?? element).firstElementChild);
  if (a.childElementCount === 1 && b.childElementCount === 1 && first?.firstElementChild && other)
    return areAlike(first, other);
  return first?.localName === other?.localName && Math.abs(a.childElementCount - b.childElementCount) <= 1;
}

export function isHeaderRow(row: Element): boolean {
  return row.matches(ROWS) && !row.querySelector("td,[role=cell],[role=gridcell]");
}

/** The head, the body and the foot of a dialog are built alike, but share no control. */
function isPartOfADialog(box: Element, alike: Element[]): boolean {
  const names = (part: Element): string[] => [...part.querySelectorAll(CONTROLS)].map(nameOf);
  const isNearItsTop = lineage(box)
    .slice(1, 4)
    .some((outer) => outer.matches("dialog,[role=dialog],[role=alertdialog]"));
  return isNearItsTop && alike.length <= 2 && !alike.flatMap(names).some((name) => names(box).includes(name));
}

/** The things like it that stand beside it, or nothing if it is no record. */
export const siblingsOf = memo((element: Element): Element[] | undefined => {
  if (element.matches(`${CELLS},${BARS},[role=toolbar] *`)) return undefined;
  const near: Element[] = [];
  for (const step of ["previousElementSibling", "nextElementSibling"] as const) {
    let count = 0;
    for (let at = element[step]; at && count < MOST_SIBLINGS / 2; at = at[step], count++)
      if (isDrawn(at)) near.push(at);
  }
  if (element.matches(ROWS) || element.matches(ITEMS)) {
    return near.filter((other) => other.localName === element.localName && !isHeaderRow(other));
  }
  const header = headerOf(element);
  const alike = near.filter((other) => other !== header && areAlike(element, other));
  const isList = alike.length >= 2 || (alike.length === 1 && element.classList.length > 0) || header !== undefined;
  return isList && !isPartOfADialog(element, alike) ? alike : undefined;
});

/** The row of captions over a row that is made of plain boxes. */
export const headerOf = memo((row: Element): Element | undefined => {
  const parent = parentOf(row);
  if (!parent || row.childElementCount < 2 || hasOwnText(row)) return undefined;
  const before = parent.previousElementSibling;
  const first = [...Array(3).keys()].flatMap((index) => parent.children[index] ?? []);
  return [...first, before, before?.firstElementChild].find((header): header is Element => {
    if (!header || header.childElementCount !== row.childElementCount || hasOwnText(header)) return false;
    if (!(header.compareDocumentPosition(row) & Node.DOCUMENT_POSITION_FOLLOWING) || header.querySelector(HEADINGS))
      return false;
    if (HEADER_ROW_CLASS.test(attribute(header, "class"))) return true;
    if (header !== parent.firstElementChild && parentOf(header) === parent) return false;
    const isBold = (line: Element): boolean =>
      [...line.children].every((cell) => Number(styleOf(cell.firstElementChild ?? cell).fontWeight) >= 600);
    const hasData = (line: Element): boolean =>
      /\d/.test(line.textContent ?? "") || line.querySelector(CONTROLS) !== null;
    const others = [...parent.children].filter((other) => other !== header).slice(0, 5);
    return (
      (isBold(header) && !isBold(row)) ||
      (others.length >= 2 && !hasData(header) && areAlike(header, row) && others.every(hasData))
    );
  });
});

export function columnOf(element: Element): string {
  const cell = closest(element, CELLS);
  const row = cell && closest(cell, ROWS);
  if (!cell || !row) {
    const inRow = lineage(element)
      .slice(0, 4)
      .find((at) => headerOf(parentOf(at) ?? at));
    const line = inRow && parentOf(inRow);
    const caption = line && headerOf(line)?.children[[...line.children].indexOf(inRow)];
    return caption ? plainText(caption) : "";
  }
  const table = closest(row, TABLES) ?? row;
  const index = CSS.escape(attribute(cell, "aria-colindex"));
  const stated = index && [...table.querySelectorAll(`[role=columnheader][aria-colindex="${index}"]`)].at(-1);
  if (stated) return stated === cell ? "" : headerText(stated);
  const header = headerRowOf(table);
  if (!header || header === row) return clean(attribute(cell, "data-label"));
  const span = (other: Element): number => (other as HTMLTableCellElement).colSpan ?? 1;
  const cellsOf = (line: Element): Element[] =>
    [...line.querySelectorAll(CELLS)].filter((other) => closest(other, ROWS) === line);
  const own = cellsOf(row);
  let place = own.slice(0, own.indexOf(cell)).reduce((sum, other) => sum + span(other), 0);
  for (const caption of cellsOf(header)) {
    place -= span(caption);
    if (place < 0) return headerText(caption);
  }
  return "";
}

/** Sort arrows and their ranks come and go. */
export function headerText(caption: Element): string {
  const skip = (inner: Element): boolean => SORT_MARK_CLASS.test(attribute(inner, "class"));
  return clean(textOf(caption, { skip }).replace(/[▲▼△▽↑↓⇅↕]/g, ""), 80);
}

export const headerRowOf = memo((table: Element): Element | undefined => {
  const head = table instanceof HTMLTableElement ? table.tHead?.lastElementChild : undefined;
  const first = table.querySelector(ROWS);
  return head ?? (first && isHeaderRow(first) ? first : first ? headerAbove(table, first) : undefined);
});

/** A header that stays put while the rows scroll is a table of its own, with no rows. */
function headerAbove(table: Element, firstRow: Element): Element | undefined {
  const before = lineage(table)
    .slice(0, 4)
    .find((box) => box.previousElementSibling)?.previousElementSibling;
  const rows = [...(before?.querySelectorAll(ROWS) ?? [])];
  const header = rows.every(isHeaderRow) ? rows.at(-1) : undefined;
  return header && Math.abs(header.childElementCount - firstRow.childElementCount) <= 1 ? header : undefined;
}

function describe(record: Element, siblings: Element[], element: Element): Owner {
  const cells = piecesOf(record)
    .filter((piece) => !holds(element, piece.element))
    .map(({ element: at, text }) => {
      const inside = lineage(at).filter((ancestor) => ancestor !== record && holds(record, ancestor));
      const action = inside.some((ancestor) => ancestor.matches(BUTTONS) && piecesOf(ancestor).length < 2);
      return {
        text,
        slot: columnOf(at) || (at === record ? "" : (at.classList[0] ?? "")),
        shared: siblings.filter((other) => piecesOf(other).some((piece) => piece.text === text)).length,
        prominent: inside.some((ancestor) =>
          ancestor.matches(`${HEADINGS},th,[role=rowheader],a[href],strong,b,legend`),
        ),
        action,
      };
    });
  return { cells, siblings: siblings.length };
}

/** Innermost first. An outer record is kept only where the inner one alone would fit in its siblings too. */
export function recordsOf(element: Element, name: string, twins: Element[]): Owner[] {
  const owners: Owner[] = [];
  const hasWords = (owner: Owner): boolean => owner.cells.some((cell) => !cell.action);
  let twinsAreTold = twins.length === 0;
  for (const ancestor of lineage(parentOf(element))) {
    const siblings = siblingsOf(ancestor);
    if (!siblings) continue;
    const inner = owners.at(-1)?.cells.find((cell) => !cell.action)?.text;
    const repeats = (other: Element): boolean =>
      [inner ?? name, twins.length > 0 ? name : ""].every((text) => other.textContent?.includes(text));
    if (inner !== undefined && !siblings.some(repeats)) continue;
    const owner = describe(ancestor, siblings, element);
    if (!hasWords(owner)) continue;
    owners.push(owner);
    twinsAreTold ||= siblings.some((other) => twins.some((twin) => holds(other, twin)));
    if (owners.length === 3) break;
  }
  if (twinsAreTold || owners.length > 0) return owners;
  // Twins in unlike boxes are told apart by the largest box that holds only one of them.
  const all = [element, ...twins.slice(0, 20)];
  const [unit, ...others] = all.map(
    (one) => lineage(one).findLast((box) => !all.some((other) => other !== one && holds(box, other))) ?? one,
  );
  const owner = unit && unit !== element && isVisible(unit) ? describe(unit, others, element) : undefined;
  if (owner && hasWords(owner)) return [owner];
  return unit ? flatRowOf(unit, others) : [];
}

/** Rows that have no box of their own, as in a CSS grid, are told by the spacing of the twins in them. */
function flatRowOf(unit: Element, twins: Element[]): Owner[] {
  const parent = unit.parentElement;
  if (!parent || !twins.every((twin) => twin.parentElement === parent)) return [];
  const parts = [...parent.childNodes].filter((node) =>
    node instanceof Element ? isDrawn(node) : node instanceof Text && node.data.trim(),
  );
  const places = [unit, ...twins].map((one) => parts.indexOf(one));
  const [first = 0, second = 0] = places.toSorted((a, b) => a - b);
  const width = second - first;
  const rest = parts.length - 1 - Math.max(...places);
  const after = styleOf(parent).display.endsWith("grid") && rest < width ? rest : Math.max(width - 1 - first, 0);
  const [own = [], ...others] = places.map((place) =>
    parts
      .slice(Math.max(place + after + 1 - width, 0), place + after + 1)
      .filter((part) => !(part instanceof Element && part.matches(BUTTONS)) && part !== parts[place])
      .map((part) => clean(part.textContent ?? "", 120))
      .filter(Boolean),
  );
  const cells = own.slice(0, MOST_CELLS).map((text) => ({
    text,
    slot: "",
    shared: others.filter((row) => row.includes(text)).length,
    prominent: false,
    action: false,
  }));
  return cells.length > 0 ? [{ cells, siblings: others.length }] : [];
}
