// Fills in the engine's `Fingerprint`.

import { CONTROLS, FIELDS, isControl, isField, isPassword, nameOf, roleOf } from "./aria";
import { captionOf, dialogOf, isPopup, landmarkOf, nearbyOf, peersOf, sectionsOf } from "./context";
import { attribute, closest, holds, lineage, memo, queryAll, rootOf } from "./dom";
import { hintOf } from "./hints";
import { loneRowOf } from "./lone-row";
import { ICON_MARKUP } from "./markup";
import { CELLS, columnOf, recordsOf } from "./records";
import { isShown } from "./surfaces";
import { clean, plainText, withoutDigits } from "./text";
import { shownChoices } from "./widgets/choices";

export const TEST_IDS = ["data-testid", "data-test-id", "data-test", "data-cy", "data-qa"];

const NATIVE: Record<string, string> = {
  link: "a",
  button: "button,summary,input",
  heading: "h1,h2,h3,h4,h5,h6",
  img: "img",
};

/** Cells, list items and other boxes come and go with the markup, so they all count as text. */
export function plainRole(element: Element): string {
  const role = roleOf(element);
  if (isControl(element) || role === "heading" || role === "img") return role;
  return plainText(element) || ["list", "listbox", "group", "region"].includes(role) ? "text" : "clickable";
}

export const withRole = memo((role: string): Element[] => {
  const found = queryAll(`${NATIVE[role] ?? FIELDS},[role~="${CSS.escape(role)}"]`);
  return found.filter((element) => roleOf(element) === role);
});

const byWording = memo((kind: string): Map<string, Element[]> => {
  const index = new Map<string, Element[]>();
  for (const element of kind.startsWith("<") ? queryAll(CSS.escape(kind.slice(1))) : withRole(kind)) {
    const key = withoutDigits(nameOf(element));
    if (!index.get(key)?.push(element)) index.set(key, [element]);
  }
  return index;
});

/** The visible elements of its kind that have its wording, whatever their numbers. */
function kinOf(element: Element, role: string): Element[] {
  const kind = role === "text" || role === "clickable" ? `<${element.localName}` : role;
  const all = byWording(kind).get(withoutDigits(nameOf(element))) ?? [];
  const isApart = (other: Element): boolean => !holds(other, element) && !holds(element, other);
  const isLike = (other: Element): boolean =>
    role !== "clickable" || attribute(other, "class") === attribute(element, "class");
  return all.slice(0, 200).filter((other) => isApart(other) && isLike(other) && isShown(other));
}

export function testIdOf(element: Element): string {
  return TEST_IDS.map((name) => attribute(element, name)).find(Boolean) ?? "";
}

/** Without the origin, if that is the page's own. */
export function linkOf(element: Element): string {
  const link = closest(element, "a[href]");
  if (!(link instanceof HTMLAnchorElement)) return "";
  if (attribute(link, "href").startsWith("#")) return attribute(link, "href");
  return (link.origin === location.origin ? link.href.slice(link.origin.length) : link.href).slice(0, 300);
}

function iconOf(element: Element): string {
  const picture = element.matches("img") ? element : element.querySelector(`img,use,${ICON_MARKUP},svg`);
  if (!picture) return "";
  const file = attribute(picture, "src") || attribute(picture, "href") || attribute(picture, "xlink:href");
  const name = file.startsWith("data:") ? "" : (file.split(/[/#]/).at(-1) ?? "").replace(/\.\w+(\?.*)?$/, "");
  return clean(attribute(picture, "data-icon") || name || attribute(picture, "class"), 60);
}

function stepTo(element: Element): string {
  let index = 1;
  for (let at = element.previousElementSibling; at; at = at.previousElementSibling)
    if (at.localName === element.localName) index++;
  return `/${element.localName}[${index}]`;
}

const cachedStepTo = memo(stepTo);

/** `asValue` says that its text is data, so its numbers and its twins are those of its caption. */
export function fingerprintOf(element: Element, asValue: boolean): object {
  const role = plainRole(element);
  const [name, field] = [nameOf(element), isField(element)];
  const label = field || asValue ? captionOf(element) : "";
  const kin = asValue && !field ? [] : kinOf(element, role);
  const twins = kin.filter((other) => nameOf(other) === name);
  const line = lineage(element);
  const withId = line.findIndex((ancestor) => attribute(ancestor, "id"));
  const path = (steps: Element[]): string => steps.map(cachedStepTo).reverse().join("");
  const box = element.getBoundingClientRect();
  const root = rootOf(element);
  const isDrawnList =
    !(element instanceof HTMLSelectElement) &&
    (role === "combobox" || attribute(element, "aria-haspopup") === "listbox");
  const choice = isDrawnList ? (shownChoices(element)[0] ?? "") : "";
  return {
    tag: element.localName,
    role,
    name: asValue && !field ? "" : name,
    text:
      element.matches(FIELDS) || (field && role === "combobox") || (choice && choice !== name)
        ? ""
        : plainText(element),
    label,
    id: clean(attribute(element, "id"), 100),
    field_name: clean(attribute(element, "name"), 100),
    test_id: clean(testIdOf(element), 100),
    classes: [...element.classList].slice(0, 8),
    href: linkOf(element),
    input_type: isPassword(element) ? "password" : element instanceof HTMLInputElement ? element.type : "",
    placeholder: clean(attribute(element, "placeholder")),
    title: clean(attribute(element, "title")),
    icon:
      /[\p{L}\p{N}]/u.test(plainText(element)) || (!element.matches(CONTROLS) && role !== "clickable")
        ? ""
        : iconOf(element),
    hint: name || field ? "" : hintOf(element),
    choice,
    in_popup: lineage(element).some(isPopup),
    is_cell:
      closest(element, CELLS) !== undefined &&
      !isControl(element) &&
      plainText(closest(element, CELLS) ?? element) === plainText(element),
    records: recordsOf(element, asValue ? "" : plainText(element), twins),
    lone_row: asValue || twins.length > 0 ? [] : loneRowOf(element),
    column: columnOf(element),
    sections: sectionsOf(element),
    dialog: dialogOf(element),
    landmark: landmarkOf(element),
    nearby: nearbyOf(element),
    peers: peersOf(element),
    path: `/html[1]/body[1]${path(line)}`,
    id_path:
      withId < 0
        ? `/html[1]/body[1]${path(line)}`
        : `//*[@id='${attribute(line[withId] as Element, "id")}']${path(line.slice(0, withId))}`,
    bounds: {
      x: Math.round(box.x + scrollX),
      y: Math.round(box.y + scrollY),
      width: Math.round(box.width),
      height: Math.round(box.height),
    },
    twins: twins.length,
    numbered: kin.length > twins.length || (asValue && hasNumberedKin(label)),
    language: document.documentElement.lang,
    closed_root:
      line.some((ancestor) => (rootOf(ancestor) as ShadowRoot).mode === "closed") ||
      (root as ShadowRoot).mode === "closed",
  };
}

const wordsOfPage = memo(() => withoutDigits(clean(document.body?.textContent ?? "", 50_000)));

function hasNumberedKin(label: string): boolean {
  const wording = withoutDigits(label);
  return wording.includes("#") && wordsOfPage(undefined).split(wording).length > 2;
}
