// Gathers candidates for the engine's matcher. It only narrows a large page down; it picks nothing.

import { CONTROLS, FIELDS, isControl, isField, nameOf } from "./aria";
import { attribute, discoverRoots, lineage, parentOf, queryAll } from "./dom";
import { contents, optionsOf } from "./fields";
import { fingerprintOf, linkOf } from "./fingerprint";
import { trackedHandleOf } from "./handles";
import { type Locator, nominees } from "./locators";
import { isShown } from "./surfaces";
import { hasOwnText, isInline, textHolders } from "./text";

export interface Search {
  locators: Locator[];
  /** Every likely element, and not only those that a locator nominates. */
  whole: boolean;
  as_value: boolean;
  field: boolean;
  /** The element's own words and identifiers. */
  words: string[];
  /** The texts that were around it: its row's key, its caption, its heading. */
  context: string[];
}

export interface Candidate {
  handle: number;
  shown: boolean;
  /** The places, in `locators`, of those that nominate it. */
  nominated_by: number[];
  fingerprint: object;
  glance?: { checked?: boolean; options: string[] | null };
}

const LARGE_PAGE = 4000;
const MOST_NOMINEES = 40;
const MOST_CANDIDATES = 150;
const MOST_HIDDEN = 30;

function isLargePage(): boolean {
  return document.getElementsByTagName("*").length > LARGE_PAGE;
}

export function search(wanted: Search): { candidates: Candidate[]; asked: number } {
  const thrifty = !wanted.whole && isLargePage();
  if (!thrifty) discoverRoots();
  const nominatedBy = new Map<Element, number[]>();
  let asked = 0;
  for (const locator of wanted.locators) {
    for (const element of nominees(locator)) nominatedBy.set(element, [...(nominatedBy.get(element) ?? []), asked]);
    asked++;
    if (thrifty && nominatedBy.size > 0) break;
  }
  const nominated = likeliest([...nominatedBy.keys()], wanted, MOST_NOMINEES);
  const pool = wanted.whole ? poolFor(wanted) : [];
  const shown = likeliest(pool.filter(isShown), wanted, MOST_CANDIDATES);
  const hidden = likeliest(
    pool.filter((element) => !isShown(element)),
    wanted,
    MOST_HIDDEN,
  );
  const found = [...new Set([...nominated, ...shown, ...hidden])];
  const candidates = found.map((element) => ({
    handle: trackedHandleOf(element),
    shown: isShown(element),
    nominated_by: nominatedBy.get(element) ?? [],
    fingerprint: fingerprintOf(element, wanted.as_value),
    glance:
      wanted.field && found.length === 1
        ? { checked: contents(element).checked, options: optionsOf(element) }
        : undefined,
  }));
  return { candidates, asked };
}

function poolFor({ field, as_value, words }: Search): Element[] {
  if (field)
    return queryAll(CONTROLS).filter(
      (element) => isField(element) || element.matches(FIELDS) || element.hasAttribute("aria-haspopup"),
    );
  const pool = new Set(
    queryAll(
      as_value
        ? "td,dd,output,[role=cell],[role=gridcell],input[readonly]"
        : `${CONTROLS},[onclick],[tabindex],[draggable=true],[title],img,fieldset,[aria-label],[aria-labelledby]`,
    ),
  );
  // Only its class finds an icon that has no words and no role.
  for (const word of as_value ? [] : words)
    for (const icon of queryAll(`.${CSS.escape(word)}`))
      if (!icon.textContent?.trim() && !icon.closest(CONTROLS)) pool.add(icon);
  for (const [holder] of textHolders()) {
    const control = lineage(holder).slice(0, 3).find(isControl);
    if (as_value || !control || control.textContent?.trim() !== holder.textContent?.trim()) pool.add(holder);
    // The block that it is a part of may be the one that was learned.
    const block =
      isInline(holder) && (as_value || !control) ? lineage(holder).find((element) => !isInline(element)) : undefined;
    if (block && ((as_value && hasOwnText(block)) || block.childElementCount === 1)) pool.add(block);
  }
  return [...pool];
}

function likeliest(elements: Element[], { words, context }: Search, most: number): Element[] {
  if (elements.length <= most) return elements;
  const lower = (texts: string[]): string[] => texts.map((text) => text.toLowerCase());
  const [own, around] = [lower(words), lower(context)];
  const likeness = (element: Element): number => {
    const attributes = ["id", "name", "class", "data-testid"].map((name) => attribute(element, name));
    const says =
      `${nameOf(element)} ${attributes.join(" ")} ${element.matches("a") ? linkOf(element) : ""}`.toLowerCase();
    let sum = own.filter((word) => says.includes(word)).length / Math.max(own.length, 1);
    let box = parentOf(element);
    for (let depth = 0; box && depth < 5 && box.childElementCount < 30; depth++, box = parentOf(box)) {
      const text = (box.textContent ?? "").toLowerCase();
      const found = text.length < 3000 ? around.filter((key) => text.includes(key)).length : 0;
      // Of "Item 1" and "Item 1000", the shorter box is the better fit.
      if (found > 0) return sum + found / around.length + 1 / (10 + text.length);
    }
    sum += element.matches(CONTROLS) ? 0.01 : 0;
    return sum;
  };
  const scored = elements.map((element) => [element, likeness(element)] as const);
  return scored
    .sort((a, b) => b[1] - a[1])
    .slice(0, most)
    .map(([element]) => element);
}
