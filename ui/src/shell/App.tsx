import { useEffect } from "react";
import { AgentsView } from "../agents/AgentsView";
import { BatchesView } from "../batches/BatchesView";
import { DeliveriesView } from "../deliveries/DeliveriesView";
import { ImportDialog } from "../files/ImportDialog";
import { TraceView } from "../files/TraceView";
import { Split } from "../kit/Split";
import { Toasts } from "../kit/Toasts";
import { JobView } from "../record/JobView";
import { RecordDialog } from "../record/RecordDialog";
import { RepairsView } from "../repairs/RepairsView";
import { RouteView } from "../route/RouteView";
import { RunsView } from "../runs/RunsView";
import { SchedulesView } from "../schedules/SchedulesView";
import { SitesView } from "../sites/SitesView";
import { runShortcut } from "../state/commands";
import { useNavigation, type View } from "../state/navigation";
import { Boundary } from "./Boundary";
import { Faults } from "./Faults";
import { Palette } from "./Palette";
import { Sidebar } from "./Sidebar";
import { StartView } from "./StartView";

function content(view: View) {
  switch (view.kind) {
    case "start":
      return <StartView />;
    case "route":
      return <RouteView key={view.name} name={view.name} />;
    case "screen":
      return <JobView key={view.id} id={view.id} />;
    case "repairs":
      return <RepairsView id={view.id} />;
    case "runs":
      return <RunsView id={view.id} />;
    case "batches":
      return <BatchesView id={view.id} />;
    case "deliveries":
      return <DeliveriesView />;
    case "schedules":
      return <SchedulesView />;
    case "trace":
      return <TraceView key={view.path} path={view.path} />;
    case "sites":
      return <SitesView />;
    case "agents":
      return <AgentsView />;
  }
}

export function App() {
  const { view, modal } = useNavigation();
  useEffect(() => {
    window.addEventListener("keydown", runShortcut);
    return () => window.removeEventListener("keydown", runShortcut);
  }, []);
  return (
    <main className="flex h-full flex-col">
      <Split name="the sidebar" sizes={[14, 19, 32]}>
        <Sidebar />
        <div className="flex min-h-0 flex-1 flex-col">
          <Faults />
          <Boundary key={view.kind}>{content(view)}</Boundary>
        </div>
      </Split>
      {modal === "palette" && <Palette />}
      {modal === "record" && <RecordDialog />}
      <ImportDialog />
      <Toasts />
    </main>
  );
}
