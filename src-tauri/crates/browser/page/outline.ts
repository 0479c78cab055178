// The visible page as the engine's `view::Node` tree.

import {
  FIELDS,
  fieldValue,
  isControl,
  isDisabled,
  isEditor,
  isField,
  isPassword,
  labelsOf,
  nameOf,
  roleOf,
  statedName,
  statesOf,
} from "./aria";
import { dialogOf, isDialog } from "./context";
import { attribute, discoverRoots, isVisible, memo, parentOf, queryAll } from "./dom";
import { childElements, handleOf, notePlace } from "./handles";
import { hintOf } from "./hints";
import { areAlike } from "./records";
import { isShown } from "./surfaces";
import { clean, displayOf, hasOwnText, isDrawn, isInline, plainText, styleOf, textOf } from "./text";
import { shownChoices } from "./widgets/choices";
import { segmentsOf } from "./widgets/segments";

interface OutlineNode {
  handle: number;
  kind: "text" | "control" | "group" | "line" | "list" | "region" | "marked";
  role?: string;
  name?: string;
  text?: string;
  value?: string;
  states?: string[];
  choices?: string[];
  selectors?: string[];
  children?: OutlineNode[];
}

const REGIONS = ["main", "navigation", "banner", "contentinfo", "complementary"];
const LISTS = ["table", "grid", "treegrid", "list", "listbox", "menu", "tree"];
const NAMED_GROUPS = ["row", "listitem", "article", "form", "region", "group", "tabpanel", "tablist", "cell"];
const PLAIN_TYPES = [
  "text",
  "search",
  "checkbox",
  "radio",
  "submit",
  "button",
  "number",
  "email",
  "tel",
  "url",
  "image",
  "reset",
];
const MOST_TEXT = 2000;
/** JSON readers give up on deeper trees. */
const MOST_DEPTH = 50;

const points = memo((element: Element): boolean => styleOf(element).cursor === "pointer");

/** Elements that the engine has found to have a click listener. */
export const listening = new WeakSet<Element>();

export function outline(selectors: string[]): { title: string; address: string; root: OutlineNode } {
  discoverRoots();
  const marks = new Map<Element, string[]>();
  for (const selector of selectors)
    for (const element of queryAll(selector)) marks.set(element, [...(marks.get(element) ?? []), selector]);
  const labels = new Set(queryAll(FIELDS).filter(isShown).flatMap(labelsOf));
  const top = document.body ?? document.documentElement;
  const children = top ? new Outliner(marks, labels).nodesOf(top, false) : [];
  const root: OutlineNode = { handle: 0, kind: "group", children };
  limitDepth(root, 0);
  return { title: clean(document.title), address: location.href, root };
}

function limitDepth(node: OutlineNode, depth: number): void {
  const flat = (inner: OutlineNode): OutlineNode[] => [
    { ...inner, children: undefined },
    ...(inner.children ?? []).flatMap(flat),
  ];
  if (depth >= MOST_DEPTH) node.children = node.children?.flatMap(flat);
  else for (const child of node.children ?? []) limitDepth(child, depth + 1);
}

class Outliner {
  constructor(
    private readonly marks: Map<Element, string[]>,
    private readonly labels: Set<Element>,
  ) {}

  /** `told` says that the element's words have been printed already, as part of what it lies in. */
  nodesOf(element: Element, told: boolean): OutlineNode[] {
    const nodes = this.unmarked(element, told);
    const selectors = this.marks.get(element);
    if (!selectors || !isShown(element)) return nodes;
    const handle = handleOf(element);
    const own = nodes.find((node) => node.handle === handle);
    if (!own) return [{ handle, kind: "marked", role: "text", name: plainText(element), selectors, children: nodes }];
    own.selectors = selectors;
    return nodes;
  }

  private unmarked(element: Element, told: boolean): OutlineNode[] {
    if (isControl(element)) return isShown(element) ? [this.control(element, roleOf(element))] : [];
    if (!isDrawn(element) || (!element.checkVisibility() && displayOf(element) !== "contents")) return [];
    const role = roleOf(element);
    const node = (kind: OutlineNode["kind"], more: Partial<OutlineNode>): OutlineNode => ({
      handle: handleOf(element),
      kind,
      role,
      ...more,
    });
    if (role === "frame") return isVisible(element) ? [node("region", { name: nameOf(element) })] : [];
    if (this.isClickable(element)) return [this.control(element, "clickable")];
    if (role === "group" && segmentsOf(element).length > 0) return [this.control(element, role)];
    if (element.matches("canvas,video,svg:not(:has(text,a,[role],[onclick])),svg :is(title,desc,defs,symbol)"))
      return [];
    if (role === "img" && !element.querySelector("text"))
      return nameOf(element) && !told && isVisible(element) ? [node("text", { name: nameOf(element) })] : [];

    const isLabel = this.labels.has(element);
    const speaks = !told && !isLabel && this.speaks(element, role);
    const children = this.inner(element, told || isLabel, speaks);
    if (speaks) {
      const name = textOf(element, {
        skip: (inner) => this.isApart(inner, role) || this.labels.has(inner),
        most: MOST_TEXT,
      });
      const rest = textOf(element, {
        skip: (inner) => this.isApart(inner, role) || isControl(inner) || this.labels.has(inner),
        most: 40,
      });
      const isMoreThanLinks = children.length === 0 || /[\p{L}\p{N}]/u.test(rest) || role === "heading";
      if (name && isMoreThanLinks && isVisible(element)) {
        const isOneLine = childElements(element).every(
          (inner) => !isDrawn(inner) || !this.isApart(inner, role) || isControl(inner),
        );
        return isOneLine ? [node("text", { name, children })] : [node("text", { name }), ...children];
      }
    }
    return this.grouped(element, children, node);
  }

  private grouped(
    element: Element,
    children: OutlineNode[],
    node: (kind: OutlineNode["kind"], more: Partial<OutlineNode>) => OutlineNode,
  ): OutlineNode[] {
    const role = roleOf(element);
    const name =
      NAMED_GROUPS.includes(role) || LISTS.includes(role) || role === "radiogroup"
        ? statedName(element)
        : clean(attribute(element, "aria-label"));
    const isAPlace = LISTS.includes(role) || (name !== "" && ["group", "region"].includes(role));
    // An empty list can be read, and things can be dropped on it.
    if (children.length === 0)
      return isAPlace &&
        (name || isVisible(element)) &&
        element.checkVisibility({ visibilityProperty: true }) &&
        !plainText(element)
        ? [node("control", { name, states: ["empty"] })]
        : [];
    if (isDialog(element)) return [node("region", { role: "dialog", name: clean(dialogOf(element), 40), children })];
    if (REGIONS.includes(role)) return [node("region", { children })];
    if (element.matches("thead,tbody,tfoot,[role=rowgroup]")) return children;
    if (LISTS.includes(role) || (children.length > 20 && isRepetitive(element)))
      return [node("list", { name, children })];
    if (children.length === 1 && (!NAMED_GROUPS.includes(role) || role === "cell")) {
      if (role === "cell" && children[0]?.role === "text") children[0].role = role;
      return children;
    }
    const isHeader =
      role === "row" && (element.closest("thead") !== null || !element.querySelector("td,[role=cell],[role=gridcell]"));
    const isLeaf = (child: OutlineNode): boolean =>
      !child.children?.length && (child.name?.length ?? 0) < 80 && child.role !== "heading";
    const isShort = children.length <= 6 && element !== document.body && role !== "form" && children.every(isLeaf);
    const isRow = role === "row" && children.every((child) => child.kind !== "group");
    const flows =
      childElements(element).every((inner) => !isDrawn(inner) || isInline(inner)) && element !== document.body;

    return [
      node(isRow || isShort || flows ? "line" : "group", { name, children, states: isHeader ? ["header"] : undefined }),
    ];
  }

  /** It is a block of text of its own, or stands in a block that has none. */
  private speaks(element: Element, role: string): boolean {
    if (hasOwnText(element) || role === "heading") return true;
    const parts = childElements(element).filter(isDrawn);
    if (element.matches("pre,code")) return true;
    const isWrapper = (part: Element): boolean =>
      isInline(part) && !isControl(part) && !part.querySelector("*") && !attribute(part, "id") && !part.shadowRoot;
    return (
      !isInline(element) &&
      parts.length === 1 &&
      parts.every((part) => isWrapper(part) && !this.labels.has(part) && !this.isClickable(part))
    );
  }

  private isApart(inner: Element, outerRole: string): boolean {
    const isBox = isControl(inner) ? roleOf(inner) !== "link" : inner.matches("iframe");
    return isBox || (!isInline(inner) && outerRole !== "heading" && !inner.matches("pre *"));
  }

  private inner(element: Element, told: boolean, speaks: boolean): OutlineNode[] {
    const role = roleOf(element);
    return childElements(element).flatMap((child, index) => {
      notePlace(child, element, index);
      if (speaks && isDrawn(child) && this.isApart(child, role)) return this.nodesOf(child, told);
      // A figure that the page has given a name can be read without the sentence around it.
      const isFigure =
        speaks &&
        child.matches("[id],[data-testid],output") &&
        hasOwnText(child) &&
        hasOwnText(element) &&
        role !== "heading";
      return this.nodesOf(child, told || (speaks && !isFigure));
    });
  }

  private isClickable(element: Element): boolean {
    const parent = parentOf(element);

    const reacts =
      listening.has(element) ||
      element.matches("[onclick],[ondblclick],[draggable=true]") ||
      (points(element) && parent !== null && !points(parent));
    if (
      !reacts ||
      element === document.body ||
      element.matches(
        "label,tr,td,th,form,ul,h1,h2,h3,h4,h5,h6,[role=row],[role=gridcell],[role=columnheader],[role=listbox]",
      )
    )
      return false;
    // What holds several things is shown as those things; a click on any of them reaches it.
    const parts = [...element.querySelectorAll("*")].slice(0, 40);
    const texts = parts.filter(hasOwnText).length + Number(hasOwnText(element));
    return texts <= 1 && parts.length < 40 && !parts.some(isControl) && !element.shadowRoot && isVisible(element);
  }

  private control(element: Element, role: string): OutlineNode {
    const name = role === "group" ? statedName(element) : nameOf(element) || (isField(element) ? "" : hintOf(element));
    const states = Object.entries(statesOf(element)).flatMap(([state, on]) =>
      on ? [state] : state === "expanded" && !isField(element) ? ["collapsed"] : [],
    );
    if (isDisabled(element)) states.push("disabled");
    if (attribute(element, "aria-invalid") === "true") states.push("invalid");
    if (element instanceof HTMLInputElement && !PLAIN_TYPES.includes(element.type)) states.push(element.type);
    const isDrawnList = role === "combobox" && !element.matches("select");
    const value =
      (isDrawnList && shownChoices(element).join(", ")) ||
      (isDrawnList && !element.matches("input") ? "" : fieldValue(element));
    const shows = isField(element) || role === "group" ? "" : plainText(element);
    const hasInside = !element.matches("select,textarea") && !isEditor(element);
    return {
      handle: handleOf(element),
      kind: "control",
      role,
      name,
      text:
        /[\p{L}\p{N}]{2}/u.test(shows) &&
        !name.toLowerCase().includes(shows.toLowerCase()) &&
        element.hasAttribute("aria-label")
          ? shows
          : undefined,
      value: value && isPassword(element) ? "•••" : value?.slice(0, MOST_TEXT),
      states,
      choices:
        element instanceof HTMLSelectElement
          ? [...element.options].slice(0, 1000).map((option) => clean(option.label))
          : undefined,
      children: hasInside ? this.inner(element, true, false).filter((child) => child.role !== "clickable") : undefined,
    };
  }
}

function isRepetitive(element: Element): boolean {
  const parts = childElements(element).filter(isDrawn).slice(0, 40);
  const model = parts[parts.length >> 1];
  return (
    model !== undefined &&
    !model.matches("p,section,details") &&
    parts.filter((part) => areAlike(model, part)).length >= parts.length * 0.9
  );
}
