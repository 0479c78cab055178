// Makes an element's locators, and finds what a locator nominates.

import { CONTROLS, FIELDS, isControl, labelText, nameOf, roleOf } from "./aria";
import { attribute, lineage, queryAll, rootOf } from "./dom";
import { linkOf, TEST_IDS, testIdOf, withRole } from "./fingerprint";
import { STATE_CLASS } from "./markup";
import { clean, plainText, textHolders } from "./text";

export interface Locator {
  kind: string;
  value: string;
}

const isMadeUp = (name: string): boolean =>
  /\d{3}|[:«]|^(css|sc|jsx)-|^_r_/.test(name) || (/\d/.test(name) && name.length <= 8);
const isState = (name: string): boolean => STATE_CLASS.test(name);

/** The shortest selector, from ids, names and classes where it can be, that fits only this element. */
function cssOf(element: Element): string {
  const root = rootOf(element);
  let tail = "";
  for (const at of lineage(element).filter((ancestor) => rootOf(ancestor) === root)) {
    const [tag, id, name] = [CSS.escape(at.localName), attribute(at, "id"), attribute(at, "name")];
    const classes = [...at.classList].filter((word) => !isMadeUp(word) && !isState(word)).slice(0, 2);
    const plain = tag + classes.map((word) => `.${CSS.escape(word)}`).join("");
    const choices = [
      id && !isMadeUp(id) ? `#${CSS.escape(id)}` : "",
      name ? `${tag}[name=${JSON.stringify(name)}]` : "",
      plain,
    ];
    const alone = choices.find((choice) => choice && select(choice + tail, root).length === 1);
    if (alone) return alone + tail;
    const same = [...(at.parentNode?.children ?? [])].filter((other) => other.localName === at.localName);
    const placed =
      same.filter((other) => other.matches(plain)).length > 1 ? `${plain}:nth-of-type(${same.indexOf(at) + 1})` : plain;
    if (select(placed + tail, root).length === 1) return placed + tail;
    tail = `>${placed}${tail}`;
  }
  return root === document ? `body${tail}` : tail.slice(1);
}

function select(selector: string, root?: ParentNode): Element[] {
  try {
    return root ? [...root.querySelectorAll(selector)] : queryAll(selector);
  } catch {
    return [];
  }
}

export function locatorsOf(element: Element, asValue: boolean): Locator[] {
  const isData = asValue && !element.matches(FIELDS);
  const name = isData ? "" : nameOf(element);
  const link = element.matches("a") ? linkOf(element) : "";
  const values = {
    test_id: testIdOf(element),
    link: link === "#" || link.startsWith("javascript:") ? "" : link,
    label: labelText(element) || (isData ? "" : clean(attribute(element, "aria-label"))),
    role: (isControl(element) || roleOf(element) === "heading") && name ? `${roleOf(element)} ${name}` : "",
    placeholder: clean(attribute(element, "placeholder")),
    alt: clean(attribute(element.querySelector("img[alt]") ?? element, "alt")),
    title: isData ? "" : clean(attribute(element, "title")),
    text: isData || element.matches(FIELDS) || plainText(element).length > 100 ? "" : plainText(element),
    css: cssOf(element),
  };
  return Object.entries(values).flatMap(([kind, value]) => (value ? [{ kind, value }] : []));
}

export function nominees({ kind, value }: Locator): Element[] {
  const wanted = value.toLowerCase();
  const is = (text: string): boolean => text.toLowerCase() === wanted;
  const byAttribute = (name: string): Element[] =>
    queryAll(`[${name}]`).filter((element) => is(clean(attribute(element, name))));
  switch (kind) {
    case "test_id":
      return select(TEST_IDS.map((name) => `[${name}=${JSON.stringify(value)}]`).join());
    case "link":
      return queryAll("a[href]").filter((link) => linkOf(link) === value);
    case "label":
      return queryAll(`${FIELDS},[aria-label],[aria-labelledby]`).filter((element) =>
        is(labelText(element) || clean(attribute(element, "aria-label"))),
      );
    case "role": {
      const role = value.split(" ")[0] ?? "";
      return withRole(role).filter((element) => is(`${role} ${nameOf(element)}`));
    }
    case "alt":
      return byAttribute("alt").map((picture) => picture.closest(CONTROLS) ?? picture);
    case "text":
      return withText(wanted);
    case "css":
      return select(value);
    default:
      return byAttribute(kind);
  }
}

function withText(wanted: string): Element[] {
  const found = new Set<Element>();
  const begins = (text: string): boolean => text.length <= 400 && wanted.startsWith(clean(text).toLowerCase());
  for (const [holder] of textHolders(begins)) {
    const saying = lineage(holder)
      .slice(0, 4)
      .filter((element) => plainText(element).toLowerCase() === wanted);
    const best = saying.find(isControl) ?? saying[0];
    if (best) found.add(best);
  }
  return [...found];
}
