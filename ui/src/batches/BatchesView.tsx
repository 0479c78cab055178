import { Plus, Rows3 } from "lucide-react";
import { useState } from "react";
import { useRead } from "../data/queries";
import { Button, IconButton } from "../kit/Button";
import { Ago, fileName } from "../kit/format";
import { Split } from "../kit/Split";
import { StateIcon } from "../kit/Status";
import { Empty, Loaded } from "../kit/states";
import { TwoLines, VirtualList } from "../kit/VirtualList";
import { useCommands } from "../state/commands";
import { show } from "../state/navigation";
import { BatchDialog } from "./BatchDialog";
import { BatchPane, batchState } from "./BatchPane";

export function BatchesView({ id }: { id: number | undefined }) {
  const batches = useRead("list_batches", {});
  const [adding, setAdding] = useState(false);
  const add = () => setAdding(true);
  useCommands([{ label: "New batch…", run: add }]);
  const chosen = id ?? batches.data?.[0]?.id;

  return (
    <>
      <Split name="the batches" sizes={[20, 26, 45]}>
        <section aria-label="Batch history" className="flex min-h-0 flex-1 flex-col">
          <div className="bar pr-2">
            <h1 className="flex-1 font-semibold text-title">Batches</h1>
            <IconButton icon={Plus} label="New batch" onClick={add} />
          </div>
          <Loaded query={batches} what="batches">
            {(all) =>
              all.length === 0 ? (
                <Empty title="No batches yet" />
              ) : (
                <VirtualList
                  label="Batches"
                  items={all}
                  rowHeight={44}
                  chosen={all.findIndex((batch) => batch.id === chosen)}
                  onChoose={(batch) => show({ kind: "batches", id: batch.id })}
                >
                  {(batch) => (
                    <>
                      <StateIcon state={batchState(batch)} className="mt-1.5 self-start" />
                      <TwoLines
                        first={fileName(batch.file)}
                        second={
                          <>
                            <Ago at={batch.started_at} /> · {batch.route}
                          </>
                        }
                      />
                      <span className="mt-0.5 self-start text-muted text-small tabular-nums">
                        {batch.done}/{batch.total}
                      </span>
                    </>
                  )}
                </VirtualList>
              )
            }
          </Loaded>
        </section>
        {chosen === undefined ? (
          <Empty
            icon={Rows3}
            title="Run a route for each row of a file"
            actions={<Button onClick={add}>Choose a route and a file</Button>}
          >
            A batch that is interrupted goes on where it was, and enters no row twice.
          </Empty>
        ) : (
          <BatchPane key={chosen} id={chosen} />
        )}
      </Split>
      {adding && <BatchDialog onClose={() => setAdding(false)} />}
    </>
  );
}
