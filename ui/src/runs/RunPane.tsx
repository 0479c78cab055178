import { Square } from "lucide-react";
import { useState } from "react";
import { type RunDetail, request } from "../backend";
import { isGoing, useRun } from "../data/progress";
import { useRead } from "../data/queries";
import { Button } from "../kit/Button";
import { Ago, duration, ORIGINS } from "../kit/format";
import { Split } from "../kit/Split";
import { StateBadge } from "../kit/Status";
import { Empty, Loaded } from "../kit/states";
import { Tabs } from "../kit/Tabs";
import { LiveView } from "../live/LiveView";
import { RunTrouble } from "../route/RunTrouble";
import { show } from "../state/navigation";
import { attempt } from "../state/toasts";
import { OutcomeLine } from "./OutcomeLine";
import { StepPicture, usePreview } from "./pictures";
import { Results } from "./Results";
import { RunLog } from "./RunLog";

function Facts({ run }: { run: RunDetail }) {
  return (
    <p className="wrap-anywhere shrink-0 border-b px-3 py-1.5 text-muted text-small">
      Run {run.id} · {run.site} · v{run.version} · {ORIGINS[run.origin]} · profile {run.profile} ·{" "}
      <Ago at={run.started_at} />
      {run.took_ms !== null && ` · ${duration(run.took_ms)}`}
      {Object.entries(run.inputs).map(([name, value]) => (
        <span key={name}>
          {" · "}
          {name} <span className="text-ink">{value}</span>
        </span>
      ))}
    </p>
  );
}

function Trace({ run }: { run: RunDetail }) {
  const screen = useRead("list_screens", {}).data?.find((open) => open.run === run.id);
  const preview = usePreview(run);
  const [tab, setTab] = useState(run.state === "done" ? "Result" : "Log");
  const shown = preview.shown ?? run.steps.find(({ state }) => state === "failed") ?? run.steps.at(-1);

  return (
    <section aria-label="Run" className="flex min-h-0 flex-1 flex-col">
      <div className="bar pr-2">
        <h2 className="truncate font-semibold text-title">{run.task}</h2>
        <StateBadge state={run.state} />
        <Button className="ml-auto" onClick={() => show({ kind: "route", name: run.route })}>
          Open the route
        </Button>
        {isGoing(run.state) && (
          <Button
            icon={Square}
            onClick={() => attempt(request("control_run", { run: run.id, command: { kind: "stop" } }))}
          >
            Stop
          </Button>
        )}
      </div>
      <Facts run={run} />
      <RunTrouble run={run} screen={screen} />
      <Split name="the run's steps" sizes={[22, 40, 55]}>
        <ol aria-label="Steps" className="overflow-y-auto">
          {run.steps.map((outcome) => (
            <li
              key={outcome.number}
              className="border-b"
              onMouseEnter={() => setTab("Log")}
              onFocus={() => setTab("Log")}
            >
              <button
                type="button"
                className="block w-full hover:bg-panel aria-pressed:bg-chosen"
                {...preview.buttonProps(outcome)}
              >
                <OutcomeLine outcome={outcome} />
              </button>
            </li>
          ))}
        </ol>
        <Split name="the run's picture" stacked sizes={[30, 60, 85]}>
          {screen ? (
            <LiveView
              screen={screen}
              cover={
                preview.shown && (
                  <StepPicture outcome={preview.shown} onClose={preview.pinned && (() => preview.pin(null))} />
                )
              }
            />
          ) : (
            <div className="relative flex flex-1 bg-well">
              {shown ? <StepPicture outcome={shown} /> : <Empty title="No picture" />}
            </div>
          )}
          <Tabs
            label="About this run"
            current={tab}
            onChange={setTab}
            tabs={{ Result: <Results run={run} />, Log: <RunLog steps={shown ? [shown] : []} /> }}
          />
        </Split>
      </Split>
    </section>
  );
}

export function RunPane({ id }: { id: number }) {
  const { query, run } = useRun(id);
  return (
    <Loaded query={query} what="the run">
      {(stored) => <Trace run={run ?? stored} />}
    </Loaded>
  );
}
