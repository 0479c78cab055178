// Which of a list's columns its records have, and what they are called there.
import type { Listing, PickedColumn } from "../backend";
import { Checkbox, Input } from "../kit/fields";

interface Props {
  columns: string[];
  listing: Listing;
  onChange: (change: Partial<Listing>) => void;
}

export function ColumnChoice({ columns, listing: { picked = [], dropped = [] }, onChange }: Props) {
  const all = columns.map((column): PickedColumn => ({ column, name: null }));
  const kept = (picked.length > 0 ? picked : all).filter(({ column }) => !dropped.includes(column));
  const keep = (chosen: PickedColumn[]) => onChange({ picked: chosen, dropped: [] });
  return (
    <div className="flex min-w-0 flex-1 flex-col gap-1">
      {columns.map((column) => {
        const at = kept.findIndex((own) => own.column === column);
        return (
          <div key={column} className="grid grid-cols-2 items-center gap-2">
            <Checkbox
              checked={at >= 0}
              onChange={(isKept) => {
                if (isKept) keep([...kept, { column, name: null }]);
                else if (kept.length > 1) keep(kept.toSpliced(at, 1));
              }}
            >
              {column}
            </Checkbox>
            <Input
              aria-label={`New name of ${column}`}
              placeholder="Same name"
              disabled={at < 0}
              value={kept[at]?.name ?? ""}
              onChange={(name) => keep(kept.with(at, { column, name: name || null }))}
            />
          </div>
        );
      })}
    </div>
  );
}
