import { Ellipsis, Play, Sheet, Square, Wrench } from "lucide-react";
import { useState } from "react";
import { type BatchDetail, type BatchRow, type BatchSummary, request } from "../backend";
import { useRead, useWrite } from "../data/queries";
import { Button, IconButton } from "../kit/Button";
import { Select } from "../kit/fields";
import { Ago, count, fileName, readable, sentence } from "../kit/format";
import { Menu } from "../kit/Menu";
import { Badge, ErrorNotice, Notice } from "../kit/Notice";
import { type State, StateBadge, StateIcon, stateWord } from "../kit/Status";
import { Empty, Loaded } from "../kit/states";
import { type Column, namesIn, Table } from "../kit/Table";
import { cellText, saveCsv } from "../runs/tables";
import { Why } from "../runs/Why";
import { useCommands } from "../state/commands";
import { show } from "../state/navigation";
import { attempt } from "../state/toasts";
import { inputColumns, rowNumber } from "./BatchDialog";
import { RowRepair } from "./RowRepair";

const FILTERS = { "": "All rows", done: "Done", failed: "Failed", unknown: "Unknown", pending: "Not run" };

export const batchState = ({ state, dry_run }: BatchSummary): State =>
  dry_run && state === "done" ? "rehearsed" : state;

function RowStatus({ row }: { row: BatchRow }) {
  const state = row.state === "pending" ? "idle" : row.state;
  return (
    <span className="flex items-center gap-1.5 whitespace-nowrap">
      <span aria-hidden>
        <StateIcon state={state} />
      </span>
      {stateWord(state)}
    </span>
  );
}

function RowActions({ batch, row }: { batch: BatchDetail; row: BatchRow }) {
  const settle = (done: boolean) => () => attempt(request("settle_rows", { batch: batch.id, rows: [row.row], done }));
  const isMarked = (row.state === "done" && row.cause !== null) || (row.state === "pending" && row.run !== null);
  const isOpen =
    (row.state === "unknown" || row.state === "failed" || isMarked) && batch.state !== "running" && !batch.dry_run;
  const commands = [
    { label: "Open its run", disabled: row.run === null, run: () => show({ kind: "runs", id: row.run ?? undefined }) },
    { label: "The site has it: mark as done", disabled: !isOpen, run: settle(true) },
    { label: "The site lacks it: mark as to do", disabled: !isOpen, run: settle(false) },
  ];
  return (
    <Menu commands={commands}>
      <IconButton icon={Ellipsis} label={`Actions for row ${row.row}`} className="-my-1 align-middle" />
    </Menu>
  );
}

function columnsOf(batch: BatchDetail): Column<BatchRow>[] {
  const values = namesIn(batch.rows.map((row) => row.values));
  const cause = ({ cause, run }: BatchRow) => (
    <span className="block min-w-56 text-muted">{cause && <Why run={run} told={cause} />}</span>
  );
  return [
    rowNumber,
    {
      title: "State",
      cell: (row) => (
        <span className="flex w-28 justify-between gap-2">
          <RowStatus row={row} />
          <RowActions batch={batch} row={row} />
        </span>
      ),
    },
    ...inputColumns(batch.rows),
    ...values.map((title) => ({ title, cell: (row: BatchRow) => cellText(row.values[title]) })),
    ...(batch.rows.some((row) => row.cause) ? [{ title: "Cause", cell: cause }] : []),
  ];
}

function Progress({ batch: { total, done, failed, unknown } }: { batch: BatchSummary }) {
  const parts = { "bg-good": done, "bg-bad": failed, "bg-warn": unknown };
  return (
    <div className="grid flex-1 gap-1">
      <p role="status" aria-label="Progress" className="tabular-nums">
        {done.toLocaleString()} of {count(total, "row")} passed
        {failed > 0 && `, ${failed} failed`}
        {unknown > 0 && `, ${unknown} unknown`}
      </p>
      <div aria-hidden className="flex h-1.5 overflow-hidden rounded-control bg-well">
        {Object.entries(parts).map(([colour, rows]) => (
          <div key={colour} className={colour} style={{ width: `${(100 * rows) / total}%` }} />
        ))}
      </div>
    </div>
  );
}

function Batch({ batch }: { batch: BatchDetail }) {
  const { id, state, unknown } = batch;
  const [filter, setFilter] = useState<keyof typeof FILTERS>("");
  const [resuming, stopping] = [useWrite("resume_batch"), useWrite("stop_batch")];
  const running = state === "running";
  const resume = {
    label: "Resume the batch",
    disabled: running || batch.dry_run || batch.done + unknown === batch.total || resuming.isPending,
    run: () => {
      stopping.reset();
      resuming.mutate({ id }, { onSuccess: (started) => show({ kind: "batches", id: started.batch.id }) });
    },
  };
  const stop = {
    label: "Stop the batch",
    disabled: !running || stopping.isSuccess,
    run: () => stopping.mutate({ id }),
  };
  const save = {
    label: "Save the batch as CSV…",
    run: () => saveCsv(`${batch.route}-batch-${id}`, { kind: "batch", id }),
  };
  useCommands([resume, stop, save]);
  const [repairing, setRepairing] = useState<number>();
  const parked = batch.rows.find(({ run }) => run === batch.repairable);
  const shownRun = parked && repairing === batch.repairable ? repairing : undefined;
  const rows = batch.rows.filter((row) => !filter || row.state === filter);

  return (
    <section aria-label="Batch" className="flex min-h-0 flex-1 flex-col">
      <div className="bar pr-2">
        <h2 className="truncate font-semibold text-title" title={batch.file}>
          {fileName(batch.file)}
        </h2>
        <StateBadge state={batchState(batch)} />
        {batch.dry_run && state !== "done" && <Badge tone="info">Dry run</Badge>}
        <Button className="ml-auto" onClick={() => show({ kind: "route", name: batch.route })}>
          Open the route
        </Button>
        <Button icon={Sheet} onClick={save.run}>
          Save as CSV…
        </Button>
        {running && (
          <Button icon={Square} disabled={stop.disabled} onClick={stop.run}>
            {stop.disabled ? "Stopping…" : "Stop"}
          </Button>
        )}
        {!resume.disabled && (
          <Button look="primary" icon={Play} onClick={resume.run}>
            Resume
          </Button>
        )}
      </div>
      <p className="wrap-anywhere shrink-0 border-b px-3 py-1.5 text-muted text-small">
        Batch {id} · {batch.route} · profile {batch.profile} · <Ago at={batch.started_at} />
        {batch.kept > 0 && ` · ${count(batch.kept, "row")} done before it was last started`}
      </p>
      <ErrorNotice error={resuming.error} />
      {batch.cause &&
        !shownRun &&
        (state === "waiting" ? (
          <Notice tone="warn" details={readable(batch.cause)}>
            It ended early, as a row needs you. Open the route to see what for, then resume.
          </Notice>
        ) : (
          <Notice tone="warn">
            {running ? "" : "It ended early. "}
            {sentence(batch.cause)}
          </Notice>
        ))}
      {batch.kept === batch.total && (
        <Notice tone="info">Nothing was sent when it was last started, as every row had been done before.</Notice>
      )}
      {unknown > 0 && (
        <Notice
          tone="warn"
          actions={filter !== "unknown" && <Button onClick={() => setFilter("unknown")}>Show which</Button>}
        >
          {count(unknown, "row")} may have taken effect, and will not run again. Look at the site, then mark each as
          done or to do.
        </Notice>
      )}
      {parked && (
        <Notice
          tone="info"
          actions={
            shownRun ? (
              <Button onClick={() => setRepairing(undefined)}>Back to the rows</Button>
            ) : (
              <Button icon={Wrench} onClick={() => setRepairing(batch.repairable)}>
                Repair row {parked.row}
              </Button>
            )
          }
        >
          Row {parked.row} waits for a repair. The batch then goes on.
        </Notice>
      )}
      {shownRun ? (
        <RowRepair run={shownRun} />
      ) : (
        <>
          <div className="flex shrink-0 items-center gap-6 border-b px-3 py-2">
            <Progress batch={batch} />
            <Select label="Show" className="w-32" value={filter} onChange={setFilter} options={FILTERS} />
          </div>
          {rows.length === 0 ? (
            <Empty title="No row matches" />
          ) : (
            <Table label="Rows" columns={columnsOf(batch)} rows={rows} className="flex-1" />
          )}
        </>
      )}
    </section>
  );
}

export function BatchPane({ id }: { id: number }) {
  const batch = useRead("get_batch", { id });
  return (
    <Loaded query={batch} what="the batch">
      {(detail) => <Batch batch={detail} />}
    </Loaded>
  );
}
