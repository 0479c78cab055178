import { useInfiniteQuery } from "@tanstack/react-query";
import { History } from "lucide-react";
import { useMemo, useState } from "react";
import { type Origin, type RunState, request } from "../backend";
import { useRead } from "../data/queries";
import { openTrace } from "../files/actions";
import { Button } from "../kit/Button";
import { Select } from "../kit/fields";
import { Ago, duration, ORIGINS } from "../kit/format";
import { Split } from "../kit/Split";
import { StateIcon } from "../kit/Status";
import { Empty, Loaded } from "../kit/states";
import { TwoLines, VirtualList } from "../kit/VirtualList";
import { show } from "../state/navigation";
import { RunPane } from "./RunPane";

const PAGE = 100;
const STATES: Record<RunState | "", string> = {
  "": "Any state",
  done: "Done",
  rehearsed: "Nothing sent",
  broken: "Broken",
  stopped: "Stopped",
  waiting: "Waiting",
  running: "Running",
  paused: "Paused",
};

export function RunsView({ id }: { id: number | undefined }) {
  const [route, setRoute] = useState("");
  const [state, setState] = useState<RunState | "">("");
  const [origin, setOrigin] = useState<Origin | "">("");
  const routes = useRead("list_routes", {}).data ?? [];
  const filter = { route: route || null, state: state || null, origin: origin || null, limit: PAGE };
  const pages = useInfiniteQuery({
    queryKey: ["list_runs", "paged", filter],
    queryFn: ({ pageParam }) => request("list_runs", { ...filter, before: pageParam }),
    initialPageParam: null as number | null,
    getNextPageParam: (page) => page[PAGE - 1]?.id,
  });
  const runs = useMemo(() => pages.data?.pages.flat() ?? [], [pages.data]);
  const chosen = id ?? runs[0]?.id;

  return (
    <Split name="the runs" sizes={[22, 29, 45]}>
      <section aria-label="Run history" className="flex min-h-0 flex-1 flex-col">
        <div className="bar pr-2">
          <h1 className="flex-1 font-semibold text-title">Runs</h1>
          <Button look="quiet" onClick={openTrace}>
            Open a trace…
          </Button>
        </div>
        <div className="grid grid-cols-2 gap-1.5 border-b p-2">
          <Select
            label="Route"
            className="col-span-2"
            value={route}
            onChange={setRoute}
            options={{
              "": "Any route",
              ...Object.fromEntries(routes.map(({ name, task, site }) => [name, `${task} · ${site}`])),
            }}
          />
          <Select label="State" value={state} onChange={setState} options={STATES} />
          <Select label="Started by" value={origin} onChange={setOrigin} options={{ "": "Anyone", ...ORIGINS }} />
        </div>
        <Loaded query={pages} what="runs">
          {() =>
            runs.length === 0 ? (
              <Empty title={route || state || origin ? "No run matches" : "No runs yet"} />
            ) : (
              <VirtualList
                label="Runs"
                items={runs}
                rowHeight={44}
                chosen={runs.findIndex((run) => run.id === chosen)}
                onChoose={(run) => show({ kind: "runs", id: run.id })}
                onNearEnd={pages.hasNextPage && !pages.isFetching && !pages.isError ? pages.fetchNextPage : undefined}
              >
                {(run) => (
                  <>
                    <StateIcon state={run.state} className="mt-1.5 self-start" />
                    <TwoLines
                      first={run.task}
                      second={
                        <>
                          Run {run.id} · <Ago at={run.started_at} />
                        </>
                      }
                    />
                    <span className="mt-0.5 self-start whitespace-nowrap text-muted text-small tabular-nums">
                      {run.took_ms !== null && duration(run.took_ms)}
                    </span>
                  </>
                )}
              </VirtualList>
            )
          }
        </Loaded>
      </section>
      {chosen === undefined ? (
        <Empty icon={History} title="Every run is kept here">
          Whether you, an agent or a script started it, you can see what each step did.
        </Empty>
      ) : (
        <RunPane key={chosen} id={chosen} />
      )}
    </Split>
  );
}
