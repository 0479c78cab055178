// biome-ignore-all lint/suspicious/noArrayIndexKey: cells hold no state, and titles from a page may repeat
import clsx from "clsx";
import { type ReactNode, useState } from "react";
import { Button } from "./Button";

export interface Column<T> {
  title: string;
  cell: (row: T, place: number) => ReactNode;
  /** It is set flush right. */
  numeric?: boolean;
}

interface Props<T> {
  label: string;
  columns: Column<T>[];
  rows: T[];
  /** How many rows are shown at first, and added by each "Show more". */
  page?: number;
  className?: string;
}

const CELL = "border-b px-3 py-1.5";

export function Table<T>({ label, columns, rows, page = 200, className }: Props<T>) {
  const [shown, setShown] = useState(page);
  const aligned = ({ numeric }: Column<T>) => (numeric ? "w-px text-right tabular-nums" : "text-left");
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and has to by keyboard too
    <section aria-label={label} tabIndex={0} className={clsx("relative min-h-0 overflow-auto", className)}>
      <table className="w-full border-separate border-spacing-0">
        <thead>
          <tr>
            {columns.map((column, at) => (
              <th
                key={at}
                scope="col"
                className={clsx(CELL, aligned(column), "caption sticky top-0 whitespace-nowrap bg-panel")}
              >
                {column.title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.slice(0, shown).map((row, place) => (
            <tr key={place} className="align-top">
              {columns.map((column, at) => (
                <td key={at} className={clsx(CELL, aligned(column), "wrap-break-word max-w-96")}>
                  {column.cell(row, place)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {rows.length > shown && (
        <Button look="quiet" className="sticky left-1.5 m-1.5" onClick={() => setShown(shown + page)}>
          Show more ({(rows.length - shown).toLocaleString()} left)
        </Button>
      )}
    </section>
  );
}

/** The names that any of the records has, in the order of their first use. */
export const namesIn = (records: object[]) => [...new Set(records.flatMap(Object.keys))];
