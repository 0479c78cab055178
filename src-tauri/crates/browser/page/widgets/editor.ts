// Rich text and code editors, which keep their text in a model of their own and only draw it.
import { descendantsOf, focused, lineage } from "../dom";
import { boxOf, isHiddenEditor } from "../surfaces";
import { hasOwnText, isInline } from "../text";

/** The lines that an editor draws, from top to bottom and without their numbers. */
function drawnLines(box: Element): string {
  const texts = [box, ...descendantsOf(box)].filter(
    (part) => hasOwnText(part) && !part.matches("textarea") && part.checkVisibility({ visibilityProperty: true }),
  );
  const blocks = [...new Set(texts.flatMap((text) => lineage(text).find((part) => !isInline(part)) ?? []))].map(
    (block) => ({
      text: (block as HTMLElement).innerText,
      place: block.getBoundingClientRect(),
    }),
  );
  const margin = Math.max(...blocks.map(({ place }) => place.left));
  return blocks
    .filter(({ text, place }) => !(/^\s*\d+\s*$/.test(text) && place.right <= margin))
    .sort((a, b) => a.place.top - b.place.top)
    .map(({ text }) => text)
    .join("\n");
}

/** Nothing, if it is no editor. */
export function editorText(field: Element): string | undefined {
  if (isHiddenEditor(field)) return drawnLines(boxOf(field));
  if (!(field instanceof HTMLElement) || !field.isContentEditable) return undefined;
  const hint = field.querySelector<HTMLElement>("[contenteditable=false],[aria-hidden=true]");
  return hint?.innerText.trim() === field.innerText.trim() ? "" : field.innerText;
}

/** Pasted text is taken as it is, whereas keys close brackets, indent lines and begin lists. False if nobody took it. */
export function paste(text: string): boolean {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  const event = new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true, composed: true });
  return focused()?.dispatchEvent(event) === false;
}
