// A table's columns and rows.

import { type Content, headed } from "./cells";
import { attribute, closest, memo } from "./dom";
import { TOTAL_ROW_CLASS } from "./markup";
import { CELLS, headerRowOf, headerText, isHeaderRow, ROWS, TABLES } from "./records";
import { isDrawn, plainText, styleOf } from "./text";

const TOTAL = /^((sub|grand)[ -]?)?(totals?|sum|summe|gesamt|totale|totaal)\b.{0,20}$/i;

export const cellsOf = (row: Element): Element[] =>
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

export const indexOf = (row: Element): number => Number(attribute(row, "aria-rowindex"));

/** From top to bottom. A virtual grid reuses its rows in any order. */
export const rowsOfTable = memo((table: Element): Element[] => {
  const rows = [...table.querySelectorAll(ROWS)].filter(
    (row) => closest(row, TABLES) === table && row.checkVisibility(),
  );
  if (rows.every(indexOf)) return rows.sort((a, b) => indexOf(a) - indexOf(b));
  const isPlaced = rows.length > 0 && styleOf(rows.at(-1) ?? table).position === "absolute";
  return isPlaced ? rows.sort((a, b) => a.getBoundingClientRect().top - b.getBoundingClientRect().top) : rows;
});

/** A customer may be called Total, but its row does not look unlike the others. */
function isTotal(cells: Element[]): boolean {
  const [caption, row] = [cells.find(plainText), closest(cells.at(-1) ?? null, ROWS)];
  if (!caption || !row) return false;
  const isBold = (cell: Element): boolean => Number(styleOf(cell.firstElementChild ?? cell).fontWeight) >= 600;
  const standsOut =
    new Set(cells).size < cells.length || cells.filter(plainText).every(isBold) || !row.nextElementSibling;
  return TOTAL_ROW_CLASS.test(attribute(row, "class")) || (TOTAL.test(plainText(caption)) && standsOut);
}

export function tableContent(table: Element, most: number): Content {
  const [all, header] = [rowsOfTable(table), headerRowOf(table)];
  const isAbove = (row: Element, at: number): boolean =>
    row === header ||
    row.parentElement?.localName === "thead" ||
    (all.slice(0, Math.min(at + 1, 4)).every(isHeaderRow) && at < 3);
  // A row of filter fields may follow the headers, and a title across the table may stand over them.
  const levels = gridOf(header && !table.contains(header) ? [header] : all.filter(isAbove))
    .filter((cells) => cells.some((cell) => !cell.querySelector("input,select") && headerText(cell)))
    .filter((cells, _, others) => others.length === 1 || new Set(cells).size > 1);
  const isData = (row: Element, at: number): boolean => !isAbove(row, at) && row.parentElement?.localName !== "tfoot";
  const body = gridOf(all.filter(isData).slice(0, most));
  const width = levels.at(-1)?.length ?? body.reduce((widest, cells) => Math.max(widest, cells.length), 0);
  const rowOf = (cells: Element[]): Element => closest(cells.at(-1) ?? null, ROWS) ?? table;
  const spans = (cells: Element[]): boolean => new Set(cells).size <= 1 && (width > 1 || cells.length > 1);
  const isRecord = (cells: Element[]): boolean => !spans(cells) && !isHeaderRow(rowOf(cells)) && !isTotal(cells);
  const headerAt = (at: number): string =>
    [...new Set(levels.flatMap((cells) => cells[at] ?? []))].map(headerText).filter(Boolean).join(" ");
  const asides = body.filter((cells) => cells.length > 0 && !isRecord(cells)).map((cells) => plainText(rowOf(cells)));
  return headed(
    Array.from({ length: width }, (_, at) => headerAt(at)),
    body.filter(isRecord),
    asides.filter(Boolean),
  );
}
