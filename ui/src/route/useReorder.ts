import { type ComponentProps, type PointerEvent, useRef, useState } from "react";

/** Dragging rows of a list by a grip. Pointer events work in every web view, where native drags do not. */
export function useReorder(onMove: (from: number, to: number) => void) {
  const list = useRef<HTMLOListElement>(null);
  const [drag, setDrag] = useState<{ from: number; to: number } | null>(null);

  function placeUnder({ clientY }: PointerEvent) {
    const rows = [...(list.current?.children ?? [])];
    const place = rows.findIndex((row) => clientY < row.getBoundingClientRect().bottom);
    return place < 0 ? rows.length - 1 : place;
  }

  const grip = (from: number): ComponentProps<"span"> => ({
    onPointerDown(event) {
      if (event.button !== 0) return;
      event.preventDefault();
      event.currentTarget.setPointerCapture(event.pointerId);
      setDrag({ from, to: from });
    },
    onPointerMove: (event) => drag && setDrag({ from, to: placeUnder(event) }),
    onPointerUp: () => drag && drag.to !== from && onMove(from, drag.to),
    onLostPointerCapture: () => setDrag(null),
  });

  function mark(place: number): "above" | "below" | undefined {
    if (drag?.to !== place || drag.from === place) return undefined;
    return place < drag.from ? "above" : "below";
  }

  return { list, grip, mark };
}
