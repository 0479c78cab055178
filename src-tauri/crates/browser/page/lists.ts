// Finds the page's tables and lists of cards.

import { CONTROLS } from "./aria";
import { cardContent, cardsIn, cardsInRows, kindOf } from "./cards";
import { sectionsOf } from "./context";
import { attribute, closest, holds, isVisible, lineage, parentOf, queryAll } from "./dom";
import { trackedHandleOf } from "./handles";
import { headerRowOf, ROWS } from "./records";
import { rowsOfTable, TABLES, tableContent } from "./tables";
import { plainText } from "./text";

/** Enough rows to tell what a list's columns are. */
const SAMPLE = 40;
const MOST_LISTS = 200;

export function rowsOf(box: Element, item: string): Element[] {
  return box.matches(TABLES) ? rowsOfTable(box) : cardsIn(box, item);
}

/** The engine's `List`. */
export function listOf(box: Element, item: string, most = Number.POSITIVE_INFINITY): object {
  const cards = box.matches(TABLES) ? undefined : cardsIn(box, item).slice(0, most);
  const { rows, asides, ...content } = cards ? cardContent(box, cards) : tableContent(box, most);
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
    asides: asides.slice(0, SAMPLE),
    language: document.documentElement.lang,
  };
}

function isList(box: Element, item: string): boolean {
  if (box.matches(TABLES)) return !box.querySelector(TABLES) || headerRowOf(box) !== undefined;
  const isPart = box.matches(`thead,tbody,tfoot,select,svg,head,html,[role=rowgroup],${ROWS},${CONTROLS}`);
  return box.childElementCount > 0 && !isPart && cardsIn(box, item).length > 0 && !cardsInRows(parentOf(box) ?? box);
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
