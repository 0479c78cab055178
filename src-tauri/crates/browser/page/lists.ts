// Finds the page's tables and lists of cards.

import { CONTROLS } from "./aria";
import { cardContent, cardsIn, cardsInRows, GROUPED, groupsIn, kindOf } from "./cards";
import type { Learned } from "./cells";
import { sectionsOf } from "./context";
import { attribute, closest, holds, isVisible, lineage, parentOf, queryAll } from "./dom";
import { gridContent, numbersItsCells } from "./grids";
import { trackedHandleOf } from "./handles";
import { headerRowOf, isHeaderRow, ROWS, TABLES } from "./records";
import { depthOf, hasRoomBeyond, scrollerOf, scrollTo } from "./scrolling";
import { indexOf, rowsOfTable, tableContent } from "./tables";
import { plainText } from "./text";

/** Enough rows to tell what a list's columns are. */
const SAMPLE = 40;
const MOST_LISTS = 200;

export function rowsOf(box: Element, item: string): Element[] {
  return box.matches(TABLES) ? rowsOfTable(box) : cardsIn(box, item);
}

/** Whether a virtual list has rows above and below those that it draws. */
function undrawn(box: Element, rows: Element[]): { above: boolean; below: boolean } {
  const [first, last] = [rows[0], rows.at(-1)];
  if (!first || !last) return { above: false, below: false };
  const scroller = scrollerOf(last);
  const headers = new Set(rowsOfTable(box).filter(isHeaderRow).map(indexOf)).size;
  const canGoDown = scroller.scrollTop + scroller.clientHeight < scroller.scrollHeight - 2;
  const isOwn = holds(box, scroller);
  const countsMore = isOwn && indexOf(last) > 0 && indexOf(last) < Number(attribute(box, "aria-rowcount"));
  return {
    above: scroller.scrollTop > 0 && ((isOwn && indexOf(first) > headers + 1) || hasRoomBeyond(first, "top")),
    below: canGoDown && (countsMore || hasRoomBeyond(last, "bottom")),
  };
}

const recordsOf = (box: Element, item: string): Element[] => rowsOf(box, item).filter((row) => !isHeaderRow(row));

/** Scrolls a virtual list back to its first row. Returns whether it has moved. */
export function rewind(box: Element, item: string): boolean {
  return scrollTo(scrollerOf(recordsOf(box, item).at(-1) ?? box), 0);
}

/** The engine's `List`. */
export async function listOf(box: Element, learned: Learned, most = Number.POSITIVE_INFINITY): Promise<object> {
  const { item } = learned;
  const cards = box.matches(TABLES) ? undefined : cardsIn(box, item).slice(0, most);
  const groups = cards && groupsIn(box, item);
  const { rows, asides, places, ...content } = cards
    ? cardContent(box, cards, learned, groups)
    : numbersItsCells(box)
      ? await gridContent(box)
      : tableContent(box, most);
  const caption = box.querySelector(":scope>caption");
  const heading = sectionsOf(groups ? box : (cards?.[0] ?? box)).find((section) => section.level > 1);
  const records = recordsOf(box, item);
  const { above, below } = undrawn(box, records);
  const isPlaced = (above || below) && records.length === rows.length;
  return {
    handle: trackedHandleOf(box),
    shape: {
      ...content,
      id: attribute(box, "id"),
      is_headed_apart: !cards && !box.contains(headerRowOf(box) ?? box),
      heading: caption ? plainText(caption) : (heading?.text ?? ""),
      item: cards?.[0] ? (groups ? GROUPED : "") + kindOf(cards[0]) : "",
    },
    rows,
    places: places ?? (isPlaced ? records.map((row) => depthOf(row, scrollerOf(records[0] ?? row))) : []),
    has_rows_above: above,
    has_rows_below: below,
    asides: asides.slice(0, SAMPLE),
    language: document.documentElement.lang,
  };
}

function isList(box: Element, item: string): boolean {
  if (box.matches(TABLES)) return !box.querySelector(TABLES) || headerRowOf(box) !== undefined;
  const isPart = box.matches(`thead,tbody,tfoot,select,svg,head,html,[role=rowgroup],${ROWS},${CONTROLS}`);
  return box.childElementCount > 0 && !isPart && cardsIn(box, item).length > 0 && !cardsInRows(parentOf(box) ?? box);
}

export async function lists(learned: Learned): Promise<object[]> {
  const [{ item }, isTable] = [learned, learned.item === ""];
  const isOnlyAHeader = (box: Element): boolean =>
    queryAll(TABLES).some((other) => other !== box && !holds(other, box) && box.contains(headerRowOf(other) ?? null));
  const boxes = queryAll(isTable ? TABLES : "*").filter(
    (box) =>
      isList(box, item) && isVisible(box) && !(isTable && recordsOf(box, item).length === 0 && isOnlyAHeader(box)),
  );
  const isLearned = (box: Element): boolean =>
    item.startsWith(GROUPED)
      ? groupsIn(box, item) !== undefined && !groupsIn(parentOf(box) ?? document.head, item)
      : rowsOf(box, item).some((row) => kindOf(row) === item);
  const likely = isTable || !boxes.some(isLearned) ? boxes : boxes.filter(isLearned);
  const found: object[] = [];
  for (const box of likely.slice(0, MOST_LISTS)) found.push(await listOf(box, learned, SAMPLE));
  return found;
}

/** The list that an element is, lies in or holds. */
export function listAt(element: Element): Element | undefined {
  const size = (box: Element): number => rowsOf(box, "").length;
  const isWide = (box: Element): boolean =>
    box.matches(`${TABLES},ul,ol`) || cardsIn(box, "").every((card) => card.childElementCount > 0);
  const around = [...lineage(element), document.body].filter((box) => isList(box, ""));
  const inside = [element, ...element.querySelectorAll("*")].filter((box) => isList(box, "") && isVisible(box));
  const tables = inside.filter((box) => box.matches(TABLES));
  const bodies = tables.filter((table) => tables.length === 1 || recordsOf(table, "").length > 0);
  if (tables.length > 0) return bodies.length === 1 ? bodies[0] : undefined;
  const grouped = inside.find((box) => groupsIn(box, ""));
  if (grouped) return grouped;
  if (element.matches("ul,ol,[role=list]") && plainText(element) === "") return element;
  const outer =
    closest(element, TABLES) ??
    around.find((box) => isWide(box) && rowsOf(box, "").some((row) => holds(row, element) || box === element));
  const largest = inside.filter(isWide).sort((a, b) => size(b) - size(a))[0];
  const isItsTwin = (box: Element): boolean =>
    largest !== undefined &&
    !holds(box, largest) &&
    !holds(largest, box) &&
    kindOf(box) === kindOf(largest) &&
    kindOf(rowsOf(box, "")[0] ?? box) === kindOf(rowsOf(largest, "")[0] ?? largest);
  if (!isList(element, "") && inside.some(isItsTwin) && !(outer && size(outer) >= size(largest as Element)))
    return undefined;
  return largest && (!outer || size(largest) > size(outer)) ? largest : (outer ?? around[0]);
}

/** Whether the page says in so many words that there is nothing to list, or the list's box stands empty. */
export function saysEmpty(id: string): boolean {
  const box = id ? document.getElementById(id) : null;
  const says = /^(0 \p{L}+\b.{0,30}|(there (are|is) |you have )?(no|nothing) .{2,50}|.{0,30}\bis empty\W*)$/iu;
  const lines = (document.body?.innerText ?? "").split("\n", 5000);
  return (box !== null && plainText(box) === "") || lines.some((line) => says.test(line.trim()));
}
