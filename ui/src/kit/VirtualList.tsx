import { useVirtualizer } from "@tanstack/react-virtual";
import clsx from "clsx";
import { type KeyboardEvent, type ReactNode, useCallback, useEffect, useId, useRef } from "react";

const HEADING_HEIGHT = 28;

interface Props<T> {
  label: string;
  items: T[];
  rowHeight: number;
  /** The place of the chosen item, or -1. */
  chosen: number;
  onChoose: (item: T) => void;
  /** Items that follow each other with the same group stand under one heading. */
  groupOf?: (item: T) => string;
  onNearEnd?: () => void;
  children: (item: T) => ReactNode;
}

export function VirtualList<T extends { id: number }>({
  label,
  items,
  rowHeight,
  chosen,
  onChoose,
  groupOf,
  onNearEnd,
  children,
}: Props<T>) {
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const headingAt = (index: number) => {
    const [group, before] = [items[index], items[index - 1]].map((item) => item && groupOf?.(item));
    return group === before ? undefined : group;
  };
  const rows = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller.current,
    estimateSize: (index) => rowHeight + (headingAt(index) ? HEADING_HEIGHT : 0),
    // A new function makes the heights be worked out again, which new items need.
    getItemKey: useCallback((index: number) => items[index]?.id ?? index, [items]),
    overscan: 8,
    paddingStart: 4,
    paddingEnd: 4,
  });
  const shown = rows.getVirtualItems();
  const atEnd = shown.at(-1)?.index === items.length - 1;

  useEffect(() => {
    if (chosen >= 0) rows.scrollToIndex(chosen);
  }, [rows, chosen]);
  useEffect(() => {
    if (atEnd) onNearEnd?.();
  }, [atEnd, onNearEnd]);

  function move(event: KeyboardEvent) {
    const moves: Record<string, number> = {
      ArrowDown: chosen + 1,
      ArrowUp: chosen - 1,
      PageDown: chosen + 10,
      PageUp: chosen - 10,
      Home: 0,
      End: items.length,
    };
    const to = moves[event.key];
    const item = to === undefined ? undefined : items[Math.max(0, Math.min(to, items.length - 1))];
    if (!item) return;
    event.preventDefault();
    onChoose(item);
  }

  return (
    <div
      ref={scroller}
      role="listbox"
      aria-label={label}
      aria-activedescendant={shown.some(({ index }) => index === chosen) ? `${id}-${chosen}` : undefined}
      tabIndex={0}
      onKeyDown={move}
      className="min-h-0 flex-1 select-none overflow-y-auto px-1.5"
    >
      <div className="relative" style={{ height: rows.getTotalSize() }}>
        {shown.map(({ index, key, start }) => {
          const item = items[index];
          const heading = headingAt(index);
          return (
            item && (
              <div key={key} className="absolute inset-x-0" style={{ top: start }}>
                {heading && (
                  <div aria-hidden className="caption truncate px-1.5 pt-2" style={{ height: HEADING_HEIGHT }}>
                    {heading}
                  </div>
                )}
                {/* biome-ignore lint/a11y/useFocusableInteractive lint/a11y/useKeyWithClickEvents: the list has the focus and the keys */}
                <div
                  id={`${id}-${index}`}
                  role="option"
                  aria-selected={index === chosen}
                  aria-posinset={index + 1}
                  aria-setsize={items.length}
                  onClick={() => onChoose(item)}
                  className={clsx(
                    "flex items-center gap-2 rounded-control px-1.5",
                    index === chosen ? "bg-chosen" : "hover:bg-well",
                  )}
                  style={{ height: rowHeight }}
                >
                  {children(item)}
                </div>
              </div>
            )
          );
        })}
      </div>
    </div>
  );
}

/** The usual content of a row: a line, and a fainter one below. */
export function TwoLines({ first, second }: { first: string; second: ReactNode }) {
  return (
    <span className="min-w-0 flex-1 leading-4.5">
      <span className="block truncate" title={first}>
        {first}
      </span>
      <span className="block truncate text-muted text-small">{second}</span>
    </span>
  );
}
