// What a control without words is called: by its tooltip, or by its icon.
import { attribute, rootOf } from "./dom";
import { ICON_NAME, ICON_STYLE, TOOLTIP_ATTRIBUTES } from "./markup";
import { clean, plainText } from "./text";

function tooltipOf(element: Element): string {
  const described = rootOf(element).getElementById(attribute(element, "aria-describedby"));
  const texts = TOOLTIP_ATTRIBUTES.map((name) => attribute(element, name));
  return texts.find(Boolean) ?? (described?.matches("[role=tooltip]") ? plainText(described) : "");
}

/** "trash" of `fa-trash`, `#icon-trash`, `trash.svg` or `TrashIcon`. */
function iconName(part: Element): string {
  const file = ["href", "xlink:href", "src"]
    .map((name) => (part.matches("a") ? "" : attribute(part, name)))
    .find(Boolean);
  const stem = file && !file.startsWith("data:") ? (file.split(/[/#]/).at(-1) ?? "").replace(/\.\w+(\?.*)?$/, "") : "";
  const stated = attribute(part, "data-icon") || attribute(part, "icon") || stem;
  const marked = [attribute(part, "data-testid"), ...part.classList].map((name) =>
    ICON_NAME.exec(name)?.slice(1).find(Boolean),
  );
  const names = [stated.replace(/^icon[-_]/, ""), ...marked];
  const name = names.find((word) => word && /^[a-z][a-z_-]+(-?\d)?$/i.test(word) && !ICON_STYLE.test(word)) ?? "";
  return name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replace(/[-_]/g, " ")
    .toLowerCase();
}

export function hintOf(element: Element): string {
  const parts = [element, ...element.querySelectorAll("*")].slice(0, 8);
  const wrapper = element.parentElement?.childElementCount === 1 ? [element.parentElement] : [];
  const titles = parts.filter((part) => part.localName === "title").map((title) => title.textContent ?? "");
  return clean([...[...parts, ...wrapper].map(tooltipOf), ...titles, ...parts.map(iconName)].find(Boolean) ?? "", 60);
}
