import { AppWindow } from "lucide-react";
import { useState } from "react";
import type { RouteDetail } from "../backend";
import { useRead } from "../data/queries";
import { Button } from "../kit/Button";
import { Split } from "../kit/Split";
import { Empty, Loaded } from "../kit/states";
import { Tabs } from "../kit/Tabs";
import { LiveView } from "../live/LiveView";
import { useRouteScreen } from "../live/useRouteScreen";
import { RepairTimeline } from "../repairs/RepairTimeline";
import { Filmstrip, StepPicture, usePreview } from "../runs/pictures";
import { Results } from "../runs/Results";
import { RunLog } from "../runs/RunLog";
import { Doubts } from "./Doubts";
import { Proofs } from "./Proofs";
import { Readings } from "./Readings";
import { Retired } from "./Retired";
import { RouteHeader } from "./RouteHeader";
import { RouteRuns } from "./RouteRuns";
import { RunBar } from "./RunBar";
import { RunTrouble } from "./RunTrouble";
import { SaveBar } from "./SaveBar";
import { StepList } from "./StepList";
import { Untried } from "./Untried";
import { useRunner } from "./useRunner";
import { Versions } from "./Versions";

function Workbench({ route }: { route: RouteDetail }) {
  const runner = useRunner(route);
  const { run } = runner;
  const { screen, open, point } = useRouteScreen({
    route: route.name,
    profile: runner.profile || null,
    inputs: runner.inputs,
  });
  const isParked = screen?.run === run?.id && (run?.state === "broken" || run?.state === "waiting");
  const preview = usePreview(run);
  const [tab, setTab] = useState("Result");
  const cover = preview.shown && (
    <StepPicture outcome={preview.shown} onClose={preview.pinned ? () => preview.pin(null) : undefined} />
  );
  const notRun = <Empty title="Not run yet">Run the route to see what it reads and downloads.</Empty>;

  return (
    <Split name="the steps" sizes={[32, 42, 60]}>
      <section aria-label="Route" className="flex min-h-0 flex-1 flex-col">
        <RouteHeader route={route} />
        {route.retired ? <Retired route={route} profile={runner.profile} /> : <RunBar route={route} runner={runner} />}
        {run && <RunTrouble run={run} screen={screen} />}
        <Doubts
          route={route.name}
          parked={isParked && !runner.starting.error ? screen : undefined}
          onSettled={runner.starting.reset}
        />
        {!route.retired && <Untried route={route} runner={runner} />}
        <StepList route={route} runner={runner} point={point} />
        <SaveBar route={route} runner={runner} />
      </section>
      <Split name="the live view" stacked sizes={[35, 68, 85]}>
        <div className="flex min-h-0 flex-1 flex-col">
          {screen ? (
            <LiveView screen={screen} cover={cover} />
          ) : (
            <section aria-label="Live view" className="relative flex min-h-0 flex-1 bg-well">
              <Empty icon={AppWindow} title="No page is open" actions={<Button onClick={open}>Open the site</Button>}>
                Run the route to watch it here, or open its site to sign in or look around.
              </Empty>
              {cover}
            </section>
          )}
          {run && <Filmstrip steps={run.steps} preview={preview} />}
        </div>
        <Tabs
          label="About this route"
          current={tab}
          onChange={setTab}
          tabs={{
            Result: run ? <Results run={run} /> : !runner.state && notRun,
            Log: run ? <RunLog steps={run.steps} /> : !runner.state && notRun,
            History: <RouteRuns runs={runner.runs} />,
            Values: <Readings route={route.name} />,
            Versions: <Versions route={route} />,
            Repairs: <RepairTimeline route={route} />,
            Proofs: <Proofs route={route} />,
          }}
        />
      </Split>
    </Split>
  );
}

export function RouteView({ name }: { name: string }) {
  const route = useRead("get_route", { route: name, version: null });
  return (
    <Loaded query={route} what="the route">
      {(detail) => <Workbench route={detail} />}
    </Loaded>
  );
}
