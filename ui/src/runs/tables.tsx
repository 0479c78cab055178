import { Sheet } from "lucide-react";
import { openDownload, type Results, type RunDetail, request, saveText } from "../backend";

import { Button } from "../kit/Button";
import { count, fileName } from "../kit/format";
import { namesIn, Table } from "../kit/Table";
import { attempt, toast } from "../state/toasts";

type Row = Record<string, unknown>;

export function cellText(value: unknown) {
  if (Array.isArray(value)) return count(value.length, "row");
  return typeof value === "object" && value !== null ? JSON.stringify(value) : String(value ?? "");
}

export function saveCsv(name: string, of: Results) {
  // Without the byte order mark, Excel misreads accented letters.
  const saved = request("get_csv", of).then((csv) => saveText(`${name}.csv`, `\ufeff${csv}`));
  return attempt(saved.then((path) => path && toast(`Saved to ${path}`)));
}

export function ResultTable({ run, name, items }: { run: RunDetail; name: string; items: unknown[] }) {
  const rows = items.map((item): Row => (typeof item === "object" && item !== null ? { ...item } : { [name]: item }));
  const columns = namesIn(rows).map((title) => ({
    title,
    numeric: rows.every((row) => typeof (row[title] ?? 0) === "number"),
    cell: (row: Row, place: number) => {
      const text = cellText(row[title]);
      if (!/^download(_\d+)?$/.test(title) || fileName(text) === text) return text;
      const open = () => attempt(openDownload(run.id, name, false, [place, title]));
      return (
        <button type="button" title={text} className="rounded-control text-left text-accent underline" onClick={open}>
          {fileName(text)}
        </button>
      );
    },
  }));
  return (
    <div>
      <div className="flex h-8 items-center gap-2 border-b pr-1.5 pl-3">
        <span className="truncate font-medium">{name}</span>
        <span className="flex-1 whitespace-nowrap text-muted text-small">{count(rows.length, "row")}</span>
        <Button
          look="quiet"
          icon={Sheet}
          className="h-6! px-1.5!"
          aria-label={`Save as CSV: ${name}`}
          disabled={rows.length === 0}
          onClick={() => saveCsv(`${name}-${run.id}`, { kind: "run", id: run.id, value: name })}
        >
          Save as CSV…
        </Button>
      </div>
      {rows.length > 0 && <Table label={`Rows of ${name}`} columns={columns} rows={rows} page={50} />}
    </div>
  );
}
