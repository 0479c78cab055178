import { ChevronDown } from "lucide-react";
import { useState } from "react";
import type { RouteDetail } from "../backend";
import { BatchDialog } from "../batches/BatchDialog";
import { AppendField } from "../deliveries/AppendField";
import { NotifierDialog } from "../deliveries/NotifierDialog";
import { IconButton } from "../kit/Button";
import { Dialog } from "../kit/Dialog";
import { Menu } from "../kit/Menu";
import { ScheduleDialog } from "../schedules/ScheduleDialog";
import { useCommands } from "../state/commands";
import type { Runner } from "./useRunner";

function AppendDialog({ onRun, onClose }: { onRun: (file: string) => void; onClose: () => void }) {
  const [file, setFile] = useState<string>();
  const run = () => {
    if (!file) return;
    onRun(file);
    onClose();
  };
  return (
    <Dialog title="Run and add the result to a file" onClose={onClose} submit={{ label: "Run", run, busy: !file }}>
      <AppendField value={file} onChange={setFile} />
      <p className="text-muted">Its values go under the file's header. A file that is missing is made.</p>
    </Dialog>
  );
}

export function RunMenu({ route, runner }: { route: RouteDetail; runner: Runner }) {
  const [open, setOpen] = useState<"batch" | "schedule" | "notifier" | "append" | null>(null);
  const close = () => setOpen(null);
  const disabled = runner.going || runner.hasEdits;
  const commands = [
    { label: "Dry run: stop before any change", disabled, run: runner.dryRun },
    { label: "Rehearse: show the first write, and drop it", disabled, run: runner.rehearse },
    { label: "Run and add the result to a file…", disabled, run: () => setOpen("append") },
    { label: "Run for each row of a file…", disabled: route.inputs.length === 0, run: () => setOpen("batch") },
    { label: "Run on a schedule…", run: () => setOpen("schedule") },
    { label: "Tell someone of its runs…", run: () => setOpen("notifier") },
  ];
  useCommands(commands);
  const { lastingInputs: inputs, profile } = runner;
  return (
    <>
      <Menu commands={commands}>
        <IconButton look="plain" icon={ChevronDown} label="More ways to run" />
      </Menu>
      {open === "batch" && <BatchDialog route={route.name} profile={profile} onClose={close} />}
      {open === "schedule" && <ScheduleDialog from={{ route: route.name, inputs, profile }} onClose={close} />}
      {open === "append" && <AppendDialog onRun={runner.playInto} onClose={close} />}
      {open === "notifier" && <NotifierDialog route={route.name} onClose={close} />}
    </>
  );
}
