import { CalendarClock, Pause, Pencil, Play, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { type Firing, request, type SaveSchedule, type Schedule } from "../backend";
import { reread, useRead, useWrite } from "../data/queries";
import { Button, IconButton } from "../kit/Button";
import { Checkbox } from "../kit/fields";
import { Ago, fileName, moment } from "../kit/format";
import { Badge, Notice } from "../kit/Notice";
import { StateBadge } from "../kit/Status";
import { Empty, Loaded } from "../kit/states";
import { Why } from "../runs/Why";
import { useCommands } from "../state/commands";
import { show } from "../state/navigation";
import { attempt, toast } from "../state/toasts";
import { ScheduleDialog } from "./ScheduleDialog";

const LINK = "rounded-control text-left hover:underline";

function Last({ last }: { last: Firing | null }) {
  if (!last) return <p className="text-muted">Not run yet</p>;
  const { run } = last;
  return (
    <div className="min-w-0">
      <p className="flex items-center gap-1.5 text-muted">
        <StateBadge state={last.state} />
        <Ago at={last.at} />
        {run !== null && (
          <button type="button" className={`${LINK} text-accent`} onClick={() => show({ kind: "runs", id: run })}>
            Run {run}
          </button>
        )}
      </p>
      {last.news && (
        <p className="wrap-anywhere mt-0.5 text-small">
          <Why run={run} told={last.news} />
        </p>
      )}
    </div>
  );
}

function Entry({ schedule, onEdit }: { schedule: Schedule; onEdit: () => void }) {
  const { id, route, next_at } = schedule;
  const task = useRead("list_routes", {}).data?.find(({ name }) => name === route)?.task ?? route;
  const paused = next_at === null;
  const files = [
    schedule.each && `rows of ${fileName(schedule.each)}`,
    schedule.append && `adds to ${fileName(schedule.append)}`,
  ];
  const facts = [
    `profile ${schedule.profile}`,
    ...files.filter(Boolean),
    ...Object.entries(schedule.inputs).map((pair) => pair.join(" ")),
  ];

  async function remove() {
    await request("delete_schedule", { id });
    const restore = async () => {
      const restored = await request("save_schedule", { ...schedule, id: null });
      await request("pause_schedule", { id: restored.id, paused });
    };
    toast(`Deleted a schedule of “${task}”`, { undo: () => attempt(restore()) });
  }

  return (
    <li className="grid grid-cols-[1fr_1fr_1fr_auto] items-start gap-4 border-b py-2.5 pr-2 pl-3">
      <div className="min-w-0">
        <button type="button" className={`${LINK} font-semibold`} onClick={() => show({ kind: "route", name: route })}>
          {task}
        </button>
        <p className="wrap-anywhere text-muted text-small">
          {schedule.rehearse && <Badge>Rehearsal</Badge>} {facts.join(" · ")}
        </p>
      </div>
      <div className="min-w-0">
        <p className="line-clamp-2" title={schedule.when}>
          {schedule.when_in_words}
        </p>
        <p className="text-muted text-small">{paused ? <Badge>Paused</Badge> : `Next: ${moment(next_at)}`}</p>
      </div>
      <Last last={schedule.last} />
      <div className="flex gap-0.5">
        <IconButton
          icon={paused ? Play : Pause}
          label={`${paused ? "Resume" : "Pause"} schedule ${id}`}
          onClick={() => attempt(request("pause_schedule", { id, paused: !paused }))}
        />
        <IconButton icon={Pencil} label={`Change schedule ${id}`} onClick={onEdit} />
        <IconButton icon={Trash2} label={`Delete schedule ${id}`} onClick={() => attempt(remove())} />
      </div>
    </li>
  );
}

function AtLogin() {
  const service = useRead("get_service", {}).data;
  const setting = useWrite("set_service");
  return (
    <section aria-label="Service" className="shrink-0 border-t bg-panel">
      {setting.error && (
        <Notice tone="bad" details={setting.error.details ?? setting.error.message}>
          This computer did not let Waymark change what starts at login.
        </Notice>
      )}
      <div className="flex flex-wrap items-center gap-x-3 px-3 py-2">
        <Checkbox
          title={service?.file}
          checked={service?.installed ?? false}
          onChange={(installed) => setting.mutate({ installed }, { onSettled: () => reread("get_service") })}
        >
          Start Waymark when I log in
        </Checkbox>
        <p className="text-muted text-small">
          Schedules go on when this window is closed. After a reboot they need this.
        </p>
      </div>
    </section>
  );
}

export function SchedulesView() {
  const schedules = useRead("list_schedules", {});
  const [editing, setEditing] = useState<Partial<SaveSchedule> | null>(null);
  const add = () => setEditing({});
  useCommands([{ label: "New schedule…", run: add }]);
  return (
    <>
      <div className="bar pr-2">
        <h1 className="flex-1 font-semibold text-title">Schedules</h1>
        <Button icon={Plus} onClick={add}>
          New schedule
        </Button>
      </div>
      <Loaded query={schedules} what="schedules">
        {(all) =>
          all.length === 0 ? (
            <Empty icon={CalendarClock} title="No schedules yet">
              A scheduled route runs by itself, and tells you of a failure, a repair or a changed value.
            </Empty>
          ) : (
            <ul aria-label="Schedules" className="min-h-0 flex-1 overflow-y-auto">
              {all.map((schedule) => (
                <Entry key={schedule.id} schedule={schedule} onEdit={() => setEditing(schedule)} />
              ))}
            </ul>
          )
        }
      </Loaded>
      <AtLogin />
      {editing && <ScheduleDialog from={editing} onClose={() => setEditing(null)} />}
    </>
  );
}
