import clsx from "clsx";
import { Ban, Pin, Plus } from "lucide-react";
import { useEffect, useState } from "react";
import type { Locator, LocatorKind, LocatorState, RankedLocator } from "../backend";
import { Button, IconButton } from "../kit/Button";
import { Form, Input, Select } from "../kit/fields";
import { Ago } from "../kit/format";
import { outline } from "../state/pointing";
import { LOCATOR_KINDS } from "./forms";

interface Props {
  locators: Locator[];
  /** The saved ones, best first. */
  ranked: RankedLocator[];
  onChange: (locators: Locator[]) => void;
}

const alike = (one: Locator, other: Locator) => one.kind === other.kind && one.value === other.value;

function Tally({ record }: { record: RankedLocator | undefined }) {
  const tries = record ? record.hits + record.misses : 0;
  if (!record || tries === 0) return "not tried yet";
  const missing = record.missed_in_a_row > 0;
  return (
    <>
      <span aria-hidden className="mr-1.5 mb-px inline-block h-1.5 w-8 overflow-hidden rounded-control bg-line">
        <span
          className={clsx("block h-full", missing ? "bg-bad" : "bg-good")}
          style={{ width: `${(100 * record.hits) / tries}%` }}
        />
      </span>
      {record.hits}/{tries}
      {missing && <span className="text-bad"> · missed last {record.missed_in_a_row}</span>}
      {record.last_hit_at !== null && (
        <>
          {" · hit "}
          <Ago at={record.last_hit_at} />
        </>
      )}
    </>
  );
}

function NewLocator({ onAdd }: { onAdd: (locator: Locator) => void }) {
  const [kind, setKind] = useState<LocatorKind>("text");
  const [value, setValue] = useState("");
  useEffect(() => outline(value ? { kind, value, state: "ranked" } : null), [kind, value]);
  useEffect(() => () => outline(null), []);
  return (
    <Form onSubmit={() => onAdd({ kind, value, state: "ranked" })} className="flex gap-1 py-1">
      <Select
        label="Kind of locator"
        className="w-24 shrink-0"
        value={kind}
        options={LOCATOR_KINDS}
        onChange={setKind}
      />
      <Input
        autoFocus
        aria-label="Locator"
        required
        placeholder={kind === "role" ? "button Save" : undefined}
        value={value}
        onChange={setValue}
      />
      <Button type="submit">Add</Button>
    </Form>
  );
}

export function Locators({ locators, ranked, onChange }: Props) {
  const [adding, setAdding] = useState(false);
  useEffect(() => () => outline(null), []);
  const rankOf = (locator: Locator) => {
    const rank = ranked.findIndex((record) => alike(record.locator, locator));
    return rank < 0 ? ranked.length : rank;
  };
  const toggle = (locator: Locator, state: LocatorState) =>
    onChange(
      locators.map((other) =>
        other === locator ? { ...other, state: other.state === state ? "ranked" : state } : other,
      ),
    );
  const add = (locator: Locator) => {
    if (!locators.some((other) => alike(other, locator))) onChange([...locators, locator]);
    setAdding(false);
  };

  return (
    <div className="border-t pt-1">
      <div className="flex items-center justify-between">
        <h2 className="caption">Locators, best first</h2>
        <IconButton icon={Plus} label="Add a locator" aria-pressed={adding} onClick={() => setAdding(!adding)} />
      </div>
      {adding && <NewLocator onAdd={add} />}
      <ol aria-label="Locators">
        {locators
          .toSorted((one, other) => rankOf(one) - rankOf(other))
          .map((locator, place) => (
            <li
              key={`${locator.kind} ${locator.value}`}
              className="-mx-1.5 flex items-center gap-0.5 rounded-control px-1.5 py-1 hover:bg-well"
              onMouseEnter={() => outline(locator)}
              onMouseLeave={() => outline(null)}
              onFocus={() => outline(locator)}
              onBlur={() => outline(null)}
            >
              <span className="w-4 shrink-0 self-start text-muted text-small tabular-nums leading-4">{place + 1}</span>
              <span className="min-w-0 flex-1 text-small leading-4">
                <span
                  className={clsx("block truncate", locator.state === "disabled" && "text-muted line-through")}
                  title={locator.value}
                >
                  <span className="mr-1.5 font-medium">{LOCATOR_KINDS[locator.kind]}</span>
                  <span className="code">{locator.value}</span>
                </span>
                <span className="block truncate text-muted tabular-nums">
                  <Tally record={ranked[rankOf(locator)]} />
                </span>
              </span>
              <IconButton
                icon={Pin}
                label={`Pin locator ${place + 1}`}
                aria-pressed={locator.state === "pinned"}
                onClick={() => toggle(locator, "pinned")}
              />
              <IconButton
                icon={Ban}
                label={`Disable locator ${place + 1}`}
                aria-pressed={locator.state === "disabled"}
                onClick={() => toggle(locator, "disabled")}
              />
            </li>
          ))}
      </ol>
    </div>
  );
}
