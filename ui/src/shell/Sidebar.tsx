import {
  Bot,
  CalendarClock,
  CircleDot,
  Command,
  FileInput,
  Globe,
  History,
  LogIn,
  type LucideIcon,
  Plus,
  Rows3,
  Send,
  Signpost,
  Wrench,
} from "lucide-react";
import type { ReactNode } from "react";
import { useRead } from "../data/queries";
import { importRoute, openTrace } from "../files/actions";
import { Button, IconButton } from "../kit/Button";
import { Badge } from "../kit/Notice";
import { useCommands } from "../state/commands";
import { show, showModal, useNavigation, type View } from "../state/navigation";
import { RouteList } from "./RouteList";

function Place({
  icon: Icon,
  label,
  to,
  children,
}: {
  icon: LucideIcon;
  label: string;
  to: View;
  children?: ReactNode;
}) {
  const current = useNavigation(
    ({ view }) => view.kind === to.kind && (view.kind !== "screen" || (to.kind === "screen" && view.id === to.id)),
  );
  return (
    <button
      type="button"
      aria-current={current && "page"}
      onClick={() => show(to)}
      className="flex h-7 w-full items-center gap-2 rounded-control px-1.5 text-left hover:bg-well aria-[current=page]:bg-chosen aria-[current=page]:font-medium"
    >
      <Icon className="text-muted" />
      <span className="flex-1 truncate">{label}</span>
      {children}
    </button>
  );
}

export function Sidebar() {
  const concerns = useRead("list_concerns", {}).data?.length ?? 0;
  const drafts = useRead("list_screens", {}).data?.filter(({ job }) => job !== "run" && job !== "editing");
  const running = useRead("list_batches", {}).data?.filter(({ state }) => state === "running").length ?? 0;
  useCommands([
    { label: "Open the command palette", keys: "Mod+K", run: () => showModal("palette") },
    { label: "Record a new route", keys: "Mod+N", run: () => showModal("record") },
    { label: "Import a route…", keys: "Mod+O", run: importRoute },
    { label: "Open a trace…", run: openTrace },
    { label: "Go to Start", keys: "Mod+1", run: () => show({ kind: "start" }) },
    { label: "Go to Repairs", keys: "Mod+2", run: () => show({ kind: "repairs" }) },
    { label: "Go to Runs", keys: "Mod+3", run: () => show({ kind: "runs" }) },
    { label: "Go to Batches", keys: "Mod+4", run: () => show({ kind: "batches" }) },
    { label: "Go to Schedules", keys: "Mod+5", run: () => show({ kind: "schedules" }) },
    { label: "Go to Deliveries", run: () => show({ kind: "deliveries" }) },
    { label: "Go to Sites", keys: "Mod+6", run: () => show({ kind: "sites" }) },
    { label: "Go to Agents", keys: "Mod+7", run: () => show({ kind: "agents" }) },
  ]);
  return (
    <nav aria-label="Sidebar" className="flex min-h-0 flex-1 select-none flex-col bg-panel">
      <div className="bar pr-2">
        <img src={new URL("../../../icons/icon.svg", import.meta.url).href} alt="" className="-ml-0.5 size-5" />
        <span className="flex-1 font-semibold">Waymark</span>
        <IconButton icon={Command} label="Command palette" keys="Mod+K" onClick={() => showModal("palette")} />
      </div>
      <div className="max-h-76 shrink-0 overflow-y-auto border-b p-1.5">
        <Place icon={Signpost} label="Start" to={{ kind: "start" }}>
          {concerns > 0 && (
            <Badge tone="warn">
              {concerns}
              <span className="sr-only"> to see to</span>
            </Badge>
          )}
        </Place>
        <Place icon={Wrench} label="Repairs" to={{ kind: "repairs" }} />
        <Place icon={History} label="Runs" to={{ kind: "runs" }} />
        <Place icon={Rows3} label="Batches" to={{ kind: "batches" }}>
          {running > 0 && <Badge tone="info">{running} running</Badge>}
        </Place>
        <Place icon={CalendarClock} label="Schedules" to={{ kind: "schedules" }} />
        <Place icon={Send} label="Deliveries" to={{ kind: "deliveries" }} />
        <Place icon={Globe} label="Sites" to={{ kind: "sites" }} />
        <Place icon={Bot} label="Agents" to={{ kind: "agents" }} />
        {drafts?.map(({ id, job, task }) => (
          <Place
            key={id}
            icon={job === "recording" ? CircleDot : job === "sign_in" ? LogIn : Bot}
            label={task}
            to={{ kind: "screen", id }}
          >
            <Badge tone={job === "recording" ? "bad" : "info"}>{job === "sign_in" ? "open" : job}</Badge>
          </Place>
        ))}
      </div>
      <RouteList />
      <div className="flex gap-1.5 border-t p-2">
        <Button className="flex-1" icon={Plus} keys="Mod+N" onClick={() => showModal("record")}>
          New route
        </Button>
        <IconButton icon={FileInput} look="plain" label="Import a route" keys="Mod+O" onClick={importRoute} />
      </div>
    </nav>
  );
}
