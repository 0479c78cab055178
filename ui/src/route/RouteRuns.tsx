import type { UseQueryResult } from "@tanstack/react-query";
import type { RunSummary } from "../backend";
import { Ago, duration, ORIGINS, whyOf } from "../kit/format";
import { StateIcon } from "../kit/Status";
import { Empty, Loaded } from "../kit/states";
import { show } from "../state/navigation";

export function RouteRuns({ runs }: { runs: UseQueryResult<RunSummary[]> }) {
  return (
    <Loaded query={runs} what="runs">
      {(all) =>
        all.length === 0 ? (
          <Empty title="Not run yet" />
        ) : (
          <ul aria-label="Runs of this route" className="p-1.5">
            {all.map((run) => (
              <li key={run.id}>
                <button
                  type="button"
                  onClick={() => show({ kind: "runs", id: run.id })}
                  className="flex h-7 w-full items-center gap-2 whitespace-nowrap rounded-control px-1.5 text-left tabular-nums hover:bg-well"
                >
                  <StateIcon state={run.state} />
                  Run {run.id}
                  <span className="flex-1 truncate text-muted">
                    {whyOf(run) ?? `${ORIGINS[run.origin]} · v${run.version}`}
                  </span>
                  <span className="text-muted text-small">{run.took_ms !== null && duration(run.took_ms)}</span>
                  <span className="w-20 text-right text-muted text-small">
                    <Ago at={run.started_at} />
                  </span>
                </button>
              </li>
            ))}
          </ul>
        )
      }
    </Loaded>
  );
}
