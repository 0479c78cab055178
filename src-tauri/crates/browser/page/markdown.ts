// A page's main text as Markdown.

import { HEADINGS, roleOf } from "./aria";
import { attribute, childrenOf, discoverRoots, isVisible, queryAll } from "./dom";
import { isDrawn, isInline, textOf } from "./text";

const AROUND_THE_TEXT = ["navigation", "banner", "contentinfo", "complementary", "search"];
const MOST_CHARACTERS = 2_000_000;

export function markdown(element: Element | undefined): string {
  discoverRoots();
  const articles = queryAll("article").filter(isVisible);
  const main = queryAll("main,[role=main]").find(isVisible) ?? (articles.length === 1 ? articles[0] : document.body);
  const root = element ?? main;
  const text = root ? written(root) : "";
  return text
    .replace(/[ \t]+$/gm, "")
    .replace(/\n{3,}/g, "\n\n")
    .trim()
    .slice(0, MOST_CHARACTERS);
}

function inner(element: Element): string {
  let text = "";
  for (const child of childrenOf(element)) {
    const isText = child instanceof Element && isDrawn(child) && !AROUND_THE_TEXT.includes(roleOf(child));
    const part = child instanceof Text ? child.data.replace(/\s+/g, " ") : isText ? written(child) : "";
    text += text === "" || text.endsWith("\n") ? part.replace(/^ +/, "") : part;
  }
  return text;
}

const oneLine = (element: Element): string => inner(element).replace(/\s+/g, " ").trim();

function written(element: Element): string {
  const tag = element.localName;
  const around = (mark: string): string => (oneLine(element) ? `${mark}${oneLine(element)}${mark}` : "");
  if (element.matches("button,input,select,textarea,svg,iframe") || (!element.checkVisibility() && !isInline(element)))
    return "";
  if (element.matches(HEADINGS)) return `\n\n${"#".repeat(Number(tag[1]) || 2)} ${textOf(element)}\n\n`;
  if (element instanceof HTMLPreElement) return `\n\n\`\`\`\n${element.innerText.trimEnd()}\n\`\`\`\n\n`;
  if (element instanceof HTMLTableElement && !element.querySelector("table")) return table(element);
  if (element.matches("ul,ol")) return list(element);
  if (tag === "br") return "\n";
  if (tag === "img") return attribute(element, "alt") ? `![${attribute(element, "alt")}]` : "";
  if (tag === "code") return `\`${textOf(element, { most: 2000 })}\``;
  if (element.matches("strong,b")) return around("**");
  if (element.matches("em,i")) return around("*");
  if (
    element instanceof HTMLAnchorElement &&
    /^[^#]/.test(attribute(element, "href")) &&
    element.protocol.startsWith("http")
  ) {
    return oneLine(element) ? `[${oneLine(element)}](${attribute(element, "href")})` : "";
  }
  return isInline(element) ? inner(element) : `\n\n${inner(element).trim()}\n\n`;
}

function list(element: Element): string {
  const items = [...element.children].filter(isDrawn).map((item, at) => {
    const mark = element.localName === "ol" ? `${at + 1}. ` : "- ";
    return (
      mark +
      inner(item)
        .trim()
        .replace(/\n+/g, `\n${" ".repeat(mark.length)}`)
    );
  });
  return `\n\n${items.join("\n")}\n\n`;
}

function table(element: HTMLTableElement): string {
  const rows = [...element.rows]
    .filter(isDrawn)
    .map((row) => [...row.cells].map((cell) => oneLine(cell).replaceAll("|", "\\|")));
  rows.splice(1, 0, rows[0]?.map(() => "---") ?? []);
  return `\n\n${rows.map((cells) => `| ${cells.join(" | ")} |`).join("\n")}\n\n`;
}
