// A grid that numbers its cells. It may draw a row in several parts, and only the columns that are in sight.
import { nextFrame } from "./aim";
import { type Content, cellText, distinct } from "./cells";
import { epochBegan } from "./changes";
import { attribute, forgetMemos, lineage } from "./dom";
import { headerText, isHeaderRow } from "./records";
import { cellsOf, indexOf, rowsOfTable } from "./tables";
import { styleOf } from "./text";

/** By column. */
type Line = Map<number, string>;

interface Cells {
  headers: Map<number, Line>;
  /** By row. */
  rows: Map<number, Line>;
}

const MOST_SCREENFULS = 200;

/** What scrolling has shown of a grid since the last action, so that it is not scrolled for every look. */
const swept = new WeakMap<Element, { since: number; cells: Cells }>();

const columnOf = (cell: Element): number => Number(attribute(cell, "aria-colindex"));

export function numbersItsCells(table: Element): boolean {
  const cells = rowsOfTable(table).slice(0, 5).flatMap(cellsOf);
  return cells.length > 0 && cells.every(columnOf);
}

function addDrawn(grid: Element, cells: Cells): Cells {
  const rows = rowsOfTable(grid);
  const isNumbered = rows.every(indexOf);
  rows.forEach((row, at) => {
    const [place, lines] = [isNumbered ? indexOf(row) : at, isHeaderRow(row) ? cells.headers : cells.rows];
    for (const cell of cellsOf(row)) {
      const line = lines.get(place) ?? new Map();
      const isNamed = [...cells.headers.values()].some((header) => header.get(columnOf(cell)));
      lines.set(
        place,
        line.set(
          columnOf(cell),
          isHeaderRow(row) ? headerText(cell) : cellText(cell, isNamed || cells.headers.size === 0),
        ),
      );
    }
  });
  return cells;
}

const noCells = (): Cells => ({ headers: new Map(), rows: new Map() });
const columnsOf = ({ headers, rows }: Cells): number[] =>
  [...new Set([...headers.values(), ...rows.values()].flatMap((line) => [...line.keys()]))].sort((a, b) => a - b);

function sidewaysScroller(grid: Element): Element | undefined {
  const scrolls = (box: Element): boolean =>
    box.scrollWidth > box.clientWidth + 8 && /auto|scroll/.test(styleOf(box).overflowX);
  return rowsOfTable(grid).slice(-3).flatMap(lineage).find(scrolls);
}

async function sweep(grid: Element, scroller: Element): Promise<Cells> {
  const [cells, start] = [noCells(), scroller.scrollLeft];
  const show = async (left: number): Promise<void> => {
    scroller.scrollTo({ left, behavior: "instant" });
    await nextFrame().then(nextFrame).then(nextFrame);
    forgetMemos();
  };
  const [stride, sign] = [scroller.clientWidth * 0.6, styleOf(scroller).direction === "rtl" ? -1 : 1];
  for (let count = 0; count < MOST_SCREENFULS; count++) {
    await show(sign * count * stride);
    addDrawn(grid, cells);
    if (count * stride >= scroller.scrollWidth - scroller.clientWidth) break;
  }
  await show(start);
  return cells;
}

async function cellsIn(grid: Element): Promise<Cells> {
  const drawn = addDrawn(grid, noCells());
  const count = Number(attribute(grid, "aria-colcount"));
  const isWhole = count > 0 && [...drawn.headers.values(), ...drawn.rows.values()].every((line) => line.size >= count);
  const scroller = isWhole ? undefined : sidewaysScroller(grid);
  if (!scroller) return drawn;
  const known = swept.get(grid);
  const agrees = ([place, line]: [number, Line]): boolean =>
    [...line].every(([column, text]) => known?.cells.rows.get(place)?.get(column) === text);
  const cells =
    known?.since === epochBegan() && [...drawn.rows].every(agrees) ? known.cells : await sweep(grid, scroller);
  swept.set(grid, { since: epochBegan(), cells });
  return { headers: cells.headers, rows: new Map([...cells.rows].filter(([place]) => drawn.rows.has(place))) };
}

export async function gridContent(grid: Element): Promise<Content> {
  const cells = await cellsIn(grid);
  const columns = columnsOf(cells);
  const nameOf = (column: number, at: number): string =>
    [...new Set([...cells.headers.values()].map((line) => line.get(column)))].filter(Boolean).join(" ") ||
    `column_${at + 1}`;
  const all = [...cells.rows].sort(([a], [b]) => a - b);
  const spans = (line: Line): boolean => line.size === 1 && columns.length > 1;
  const records = all.filter(([, line]) => !spans(line));
  return {
    columns: distinct(columns.map(nameOf)),
    rows: records.map(([, line]) => columns.map((column) => line.get(column) ?? "")),
    places: rowsOfTable(grid).every(indexOf) ? records.map(([place]) => place) : undefined,
    headed: true,
    asides: all.flatMap(([, line]) => (spans(line) ? [...line.values()] : [])).filter(Boolean),
  };
}
