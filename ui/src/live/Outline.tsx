import clsx from "clsx";
import type { Rect } from "../backend";
import type { Size } from "./translate";

const percent = (part: number, whole: number) => `${(part / whole) * 100}%`;

/** In shares of the page, so that it holds at any size of the pane. */
export const placed = ({ x, y }: { x: number; y: number }, page: Size) => ({
  left: percent(x, page.width),
  top: percent(y, page.height),
});

export function Outline({ box, page, words }: { box: Rect; page: Size; words?: string }) {
  return (
    <div
      className="absolute bg-outline/10 outline-2 outline-outline"
      style={{ ...placed(box, page), width: percent(box.width, page.width), height: percent(box.height, page.height) }}
    >
      {words && (
        <span
          className={clsx(
            "code absolute my-1 w-max max-w-56 truncate rounded-control bg-ink px-1.5 text-surface",
            box.y > page.height / 8 ? "bottom-full" : "top-full",
            box.x > page.width / 2 ? "right-0" : "left-0",
          )}
        >
          {words}
        </span>
      )}
    </div>
  );
}
