// biome-ignore-all lint/suspicious/noArrayIndexKey: a clause changes as it is typed, and has only its place
import { Plus, X } from "lucide-react";
import type { Listing, RowCondition, TypedColumn } from "../backend";
import { Button, IconButton } from "../kit/Button";
import { Checkbox, Input, optionsOf, Select } from "../kit/fields";
import { ColumnChoice } from "./ColumnChoice";
import { Line } from "./Line";
import { ValueFormFields } from "./ValueFormFields";

interface ColumnProps {
  label: string;
  listing: Listing;
  value: string;
  none?: string;
  onChange: (column: string) => void;
}

/** The columns of a list that has never been seen have to be typed. */
function ColumnField({ label, listing: { shape }, value, none, onChange }: ColumnProps) {
  if (!shape) return <Input aria-label={label} placeholder={none ?? "Column"} value={value} onChange={onChange} />;
  const options = { ...(none && { "": none }), ...optionsOf([...shape.columns, value].filter(Boolean)) };
  return <Select label={label} className="w-full" value={value} options={options} onChange={onChange} />;
}

export function ListingFields({
  listing,
  isLoop,
  onChange,
}: {
  listing: Listing;
  isLoop: boolean;
  onChange: (listing: Listing) => void;
}) {
  const { conditions, typed, shape } = listing;
  const set = (change: Partial<Listing>) => onChange({ ...listing, ...change });
  const setCondition = (at: number, condition: RowCondition) => set({ conditions: conditions.with(at, condition) });
  const setTyped = (at: number, column: TypedColumn) => set({ typed: typed.with(at, column) });
  const column = shape?.columns[0] ?? "";
  return (
    <>
      {shape && (
        <Line label="Columns">
          {isLoop ? (
            <span className="wrap-anywhere min-w-0 text-small">{shape.columns.join(", ")}</span>
          ) : (
            <ColumnChoice columns={shape.columns} listing={listing} onChange={set} />
          )}
        </Line>
      )}
      <Line label="Key">
        <ColumnField
          label="The column that tells rows apart"
          listing={listing}
          none={isLoop ? (listing.key && shape ? undefined : "Choose a column") : "None"}
          value={listing.key ?? ""}
          onChange={(key) => set({ key: key || null })}
        />
      </Line>
      {conditions.map((condition, at) => (
        <Line key={at} label="Where">
          <ColumnField
            label={`Column of filter ${at + 1}`}
            listing={listing}
            value={condition.column}
            onChange={(column) => setCondition(at, { ...condition, column })}
          />
          <Select
            label={`Test of filter ${at + 1}`}
            className="w-17 shrink-0"
            value={condition.negated ? "not" : "is"}
            options={{ is: "is", not: "is not" }}
            onChange={(test) => setCondition(at, { ...condition, negated: test === "not" })}
          />
          <Input
            aria-label={`Text of filter ${at + 1}`}
            value={condition.text}
            onChange={(text) => setCondition(at, { ...condition, text })}
          />
          <IconButton
            icon={X}
            label={`Remove filter ${at + 1}`}
            onClick={() => set({ conditions: conditions.toSpliced(at, 1) })}
          />
        </Line>
      ))}
      {typed.map((entry, at) => (
        <Line key={at} label="Type">
          <ColumnField
            label={`Typed column ${at + 1}`}
            listing={listing}
            value={entry.column}
            onChange={(column) => setTyped(at, { ...entry, column })}
          />
          <ValueFormFields
            label={`Type of column ${at + 1}`}
            kinds={["number", "date"]}
            form={entry.form}
            onChange={(form) => form && setTyped(at, { ...entry, form })}
          />
          <IconButton
            icon={X}
            label={`Remove typed column ${at + 1}`}
            onClick={() => set({ typed: typed.toSpliced(at, 1) })}
          />
        </Line>
      ))}
      <Line>
        <Button
          look="quiet"
          icon={Plus}
          className="h-6! px-1!"
          aria-label="Add a filter"
          onClick={() => set({ conditions: [...conditions, { column, text: "", negated: false }] })}
        >
          Filter
        </Button>
        <Button
          look="quiet"
          icon={Plus}
          className="h-6! px-1!"
          aria-label="Add a column type"
          onClick={() => set({ typed: [...typed, { column, form: { kind: "number" } }] })}
        >
          Column type
        </Button>
      </Line>
      <Line label="At most">
        <Input
          aria-label="The most rows"
          inputMode="numeric"
          placeholder="1000"
          className="w-17!"
          value={listing.limit ?? ""}
          onChange={(text) => set({ limit: Number(text.replace(/\D/g, "").slice(0, 6)) || null })}
        />
        <Checkbox
          title="It follows the pager, a “load more” button or an endless scroll."
          checked={listing.more}
          onChange={(more) => set({ more })}
        >
          Through all pages
        </Checkbox>
      </Line>
    </>
  );
}
