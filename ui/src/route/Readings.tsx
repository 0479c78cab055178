import type { Reading } from "../backend";
import { useRead } from "../data/queries";
import { Ago } from "../kit/format";
import { Badge } from "../kit/Notice";
import { Empty, Loaded } from "../kit/states";
import { type Column, namesIn, Table } from "../kit/Table";
import { cellText } from "../runs/tables";
import { show } from "../state/navigation";

function columnsOf(readings: Reading[]): Column<Reading>[] {
  const run = ({ run, started_at }: Reading) => (
    <button
      type="button"
      className="whitespace-nowrap rounded-control hover:underline"
      onClick={() => show({ kind: "runs", id: run })}
    >
      {run}{" "}
      <span className="ml-1 text-muted text-small">
        <Ago at={started_at} />
      </span>
    </button>
  );
  const value = (title: string) => ({
    title,
    cell: ({ values, changed }: Reading) => (
      <span className="flex items-start gap-1.5 tabular-nums">
        <span className="line-clamp-3 font-medium">{cellText(values[title])}</span>
        {changed.includes(title) && <Badge tone="info">changed</Badge>}
      </span>
    ),
  });
  const given = (title: string, of: (reading: Reading) => string | undefined) =>
    new Set(readings.map(of)).size > 1
      ? [{ title, cell: (reading: Reading) => <span className="text-muted">{of(reading)}</span> }]
      : [];
  return [
    { title: "Run", cell: run },
    ...namesIn(readings.map(({ values }) => values)).map(value),
    ...namesIn(readings.map(({ inputs }) => inputs)).flatMap((name) => given(name, ({ inputs }) => inputs[name])),
    ...given("Profile", ({ profile }) => profile),
  ];
}

/** What the route has read, run after run. */
export function Readings({ route }: { route: string }) {
  return (
    <Loaded query={useRead("list_readings", { route })} what="values">
      {(readings) =>
        readings.length === 0 ? (
          <Empty title="No values yet">What each finished run reads is listed here, with its changes.</Empty>
        ) : (
          <Table label="Values of each run" columns={columnsOf(readings)} rows={readings} page={50} />
        )
      }
    </Loaded>
  );
}
