// Roles, names, values and states, as assistive technology would be told them.

import { attribute, closest, holds, isVisible, lineage, memo, parentOf, rootOf, wasPassword } from "./dom";
import { clean, plainText, styleOf, textOf } from "./text";

const BUTTON_TYPES = ["button", "submit", "reset", "image", "file"];
const INPUT_ROLES: Record<string, string> = {
  checkbox: "checkbox",
  radio: "radio",
  range: "slider",
  number: "spinbutton",
};
const TAG_ROLES: Record<string, string> = {
  button: "button",
  summary: "button",
  textarea: "textbox",
  img: "img",
  td: "cell",
  tr: "row",
  table: "table",
  ul: "list",
  ol: "list",
  li: "listitem",
  dialog: "dialog",
  nav: "navigation",
  main: "main",
  aside: "complementary",
  form: "form",
  article: "article",
  section: "region",
  fieldset: "group",
  iframe: "frame",
  frame: "frame",
  output: "status",
  progress: "progressbar",
};

export const FIELD_ROLES = new Set(["textbox", "searchbox", "spinbutton", "combobox", "listbox", "slider"]);
export const TOGGLE_ROLES = new Set(["checkbox", "radio", "switch", "menuitemcheckbox", "menuitemradio"]);
const PRESSED_ROLES = new Set(["button", "link", "menuitem", "tab", "option", "treeitem"]);

export const FIELDS = "input:not([type=hidden]),select,textarea,[contenteditable]:not([contenteditable=false])";
export const CONTROLS = `a[href],a[onclick],button,summary,${FIELDS},${[
  ...FIELD_ROLES,
  ...TOGGLE_ROLES,
  ...PRESSED_ROLES,
]
  .filter((role) => role !== "listbox")
  .map((role) => `[role=${role}]`)}`;
export const HEADINGS = "h1,h2,h3,h4,h5,h6,[role=heading]";

export const roleOf = memo((element: Element): string => {
  const stated = attribute(element, "role").trim().split(" ")[0] ?? "";
  if (/^[a-z]{3,20}$/.test(stated) && !["none", "presentation", "generic"].includes(stated)) return stated;
  const tag = element.localName;
  if (element instanceof HTMLInputElement) {
    if (BUTTON_TYPES.includes(element.type)) return "button";
    return (
      INPUT_ROLES[element.type] ?? (element.list ? "combobox" : element.type === "search" ? "searchbox" : "textbox")
    );
  }
  if (element instanceof HTMLSelectElement) return element.multiple || element.size > 1 ? "listbox" : "combobox";
  if (tag === "a") return element.hasAttribute("href") || element.hasAttribute("onclick") ? "link" : "text";
  if (/^h[1-6]$/.test(tag)) return "heading";
  if (tag === "th") return parentOf(element)?.querySelector("td") ? "rowheader" : "columnheader";
  if (tag === "header" || tag === "footer") {
    const isThePages = !closest(parentOf(element), "article,section,main,aside,dialog,[role=dialog]");
    return isThePages ? (tag === "header" ? "banner" : "contentinfo") : "text";
  }
  return isEditor(element) ? "textbox" : (TAG_ROLES[tag] ?? "text");
});

export function isEditor(element: Element): boolean {
  if (element === document.body) return document.body.isContentEditable;
  return element.hasAttribute("contenteditable") && attribute(element, "contenteditable") !== "false";
}

export function isField(element: Element): boolean {
  const role = roleOf(element);
  return role === "listbox"
    ? element instanceof HTMLSelectElement || element.hasAttribute("aria-haspopup")
    : FIELD_ROLES.has(role) || TOGGLE_ROLES.has(role);
}

export function isControl(element: Element): boolean {
  return isField(element) || PRESSED_ROLES.has(roleOf(element));
}

/** A field's own `labels` walks the whole page, once for each field. */
const labelsByControl = memo((root: ParentNode) =>
  Map.groupBy(root.querySelectorAll("label"), (label) => label.control),
);

export function nativeLabels(element: Element): Element[] {
  return labelsByControl(rootOf(element)).get(element as HTMLElement) ?? [];
}

export function labelsOf(element: Element): Element[] {
  const byId = attribute(element, "aria-labelledby")
    .split(" ")
    .flatMap((id) => (id && rootOf(element).getElementById(id)) || []);
  // A drop-down that is labelled by its own choice has no name.
  const named = isField(element) ? byId.filter((label) => !holds(element, label)) : byId;
  if (named.length > 0) return named;
  const own = nativeLabels(element);
  return own.length > 0 ? own : [...(nativeUnder(element)?.labels ?? [])];
}

export function isPutAway(select: HTMLSelectElement): boolean {
  return select.hidden || attribute(select, "aria-hidden") === "true" || !isVisible(select);
}

/** The hidden native list that a drawn one stands for: inside it, or just before its box. */
export function nativeUnder(element: Element): HTMLSelectElement | undefined {
  if (
    element instanceof HTMLSelectElement ||
    !element.matches("[role=combobox],[aria-haspopup=listbox],[role=listbox][aria-haspopup]")
  )
    return undefined;
  const near = [
    element.querySelector("select"),
    ...lineage(element)
      .slice(0, 4)
      .map((box) => box.previousElementSibling),
  ];
  return near.find((other) => other instanceof HTMLSelectElement && isPutAway(other)) as HTMLSelectElement | undefined;
}

/** The name that markup gives to a list, a group or a region, whatever it holds. */
export function statedName(element: Element): string {
  const legend = element.matches("fieldset") ? element.querySelector(":scope>legend") : null;
  return labelText(element) || clean(attribute(element, "aria-label")) || (legend ? plainText(legend) : "");
}

export function labelText(element: Element): string {
  const skip = (inner: Element): boolean => inner === element || inner.matches("input,button");
  return clean(
    labelsOf(element)
      .map((label) => textOf(label, { spoken: true, skip }))
      .join(" "),
  );
}

export const nameOf = memo((element: Element): string => {
  if (element.hasAttribute("aria-labelledby") && labelText(element)) return labelText(element);
  const stated = clean(attribute(element, "aria-label"));
  if (stated) return stated;
  const fallback = clean(attribute(element, "alt") || attribute(element, "title") || attribute(element, "placeholder"));
  if (element instanceof HTMLInputElement && ["button", "submit", "reset"].includes(element.type)) {
    return clean(element.value) || fallback || (element.type === "submit" ? "Submit" : "");
  }
  if (element.matches(FIELDS) || FIELD_ROLES.has(roleOf(element))) {
    return labelText(element) || clean(attribute(element, "placeholder")) || fallback;
  }
  if (!isControl(element)) return (element.matches("iframe,frame,img") ? "" : plainText(element)) || fallback;
  const skip = (inner: Element): boolean => inner.matches("[role=group],[role=menu],[role=listbox]");
  return textOf(element, { spoken: true, skip }) || fallback || plainText(element);
});

export function fieldValue(element: Element): string | undefined {
  if (element instanceof HTMLSelectElement)
    return [...element.selectedOptions].map((option) => clean(option.label)).join(", ");
  if (element instanceof HTMLInputElement && element.type === "file")
    return [...(element.files ?? [])].map((file) => file.name).join(", ");
  if (!FIELD_ROLES.has(roleOf(element))) return undefined;
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) return element.value;
  const inner = element.querySelector("input");
  return (
    attribute(element, "aria-valuetext") || attribute(element, "aria-valuenow") || inner?.value || shownText(element)
  );
}

export function shownText(element: Element): string {
  const native = element instanceof HTMLElement && !element.shadowRoot && !element.querySelector("slot");
  return (native ? element.innerText.trim() : "") || textOf(element, { most: 100_000 });
}

export function isPassword(element: Element): boolean {
  if (!(element instanceof HTMLInputElement)) return false;
  const masked = styleOf(element).getPropertyValue("-webkit-text-security") === "disc";
  return element.type === "password" || wasPassword(element) || masked || element.autocomplete.endsWith("password");
}

export function isDisabled(element: Element): boolean {
  const disabled = "[aria-disabled=true],button:disabled";
  const isInLightTree = rootOf(element) === document;
  return (
    element.matches(":disabled") || Boolean(isInLightTree ? element.closest(disabled) : closest(element, disabled))
  );
}

export function statesOf(element: Element): Record<string, boolean> {
  const states: Record<string, boolean> = {};
  for (const name of ["checked", "expanded", "pressed", "selected"]) {
    if (element.hasAttribute(`aria-${name}`)) states[name] = attribute(element, `aria-${name}`) === "true";
  }
  const input = element instanceof HTMLLabelElement ? element.control : element;
  if (input instanceof HTMLInputElement && ["checkbox", "radio"].includes(input.type)) states.checked = input.checked;
  const tab = element.closest("[role=tab][aria-selected]");
  if (tab) states.selected = attribute(tab, "aria-selected") === "true";
  if (element.localName === "summary") states.expanded = parentOf(element)?.hasAttribute("open") ?? false;
  return states;
}
