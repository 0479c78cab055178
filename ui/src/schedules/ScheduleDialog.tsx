import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { request, type SaveSchedule } from "../backend";
import { useRead, useWrite } from "../data/queries";
import { AppendField } from "../deliveries/AppendField";
import { Dialog } from "../kit/Dialog";
import { Checkbox, Field, SelectField } from "../kit/fields";
import { moment } from "../kit/format";
import { ProfileField } from "../kit/ProfileField";
import { InputField } from "../route/InputField";
import { RouteField } from "../route/RouteField";
import { show } from "../state/navigation";

const USUAL: Record<string, string> = {
  "0 * * * *": "Every hour",
  "0 8 * * *": "Every day at 8",
  "0 8 * * MON-FRI": "Weekdays at 8",
  "0 8 * * MON": "Mondays at 8",
  "0 8 1 * *": "The 1st of the month at 8",
  "": "Other",
};

function Times({ when }: { when: string }) {
  const { data, error } = useQuery({
    queryKey: ["explain_times", when],
    queryFn: () => request("explain_times", { when }),
    gcTime: 0,
    placeholderData: keepPreviousData,
  });
  return (
    <div role="status" aria-label="Times" className="min-h-24 rounded-control bg-panel px-3 py-2">
      <p className={error ? "text-warn" : "font-medium"}>{error?.message ?? data?.in_words}</p>
      {!error &&
        data?.next_at.map((at) => (
          <p key={at} className="text-muted tabular-nums">
            {moment(at)}
          </p>
        ))}
    </div>
  );
}

export function ScheduleDialog({ from, onClose }: { from: Partial<SaveSchedule>; onClose: () => void }) {
  const [schedule, setSchedule] = useState<SaveSchedule>({
    id: null,
    route: "",
    when: "0 8 * * *",
    inputs: {},
    profile: null,
    skip_missed: false,
    folder: null,
    ...from,
  });
  const set = (change: Partial<SaveSchedule>) => setSchedule({ ...schedule, ...change });
  const route = useRead("get_route", schedule.route ? { route: schedule.route, version: null } : null).data;
  const saving = useWrite("save_schedule");

  const fixed = route?.typed_inputs.find(
    ({ name, kind }) => kind.type === "date" && /^\d[^ ]*$/.test(schedule.inputs[name] ?? ""),
  );

  function save() {
    // An empty field is left out, so that the engine takes its default or says what is missing.
    const given = Object.entries(schedule.inputs).filter(([name, value]) => value && route?.inputs.includes(name));
    const onSuccess = () => {
      onClose();
      show({ kind: "schedules" });
    };
    saving.mutate({ ...schedule, inputs: Object.fromEntries(given) }, { onSuccess });
  }

  return (
    <Dialog
      title={from.id ? "Change the schedule" : "Run on a schedule"}
      onClose={onClose}
      error={saving.error}
      submit={{ label: "Save", run: save, busy: saving.isPending || !route }}
    >
      {!from.route && <RouteField value={schedule.route} onChange={(route) => set({ route })} />}
      <div className="grid grid-cols-2 gap-2">
        <SelectField
          label="When"
          value={schedule.when in USUAL ? schedule.when : ""}
          options={USUAL}
          onChange={(when) => set({ when })}
        />
        <Field
          label="Cron pattern"
          hint="Minute, hour, day, month, weekday"
          required
          value={schedule.when}
          onChange={(when) => set({ when })}
        />
      </div>
      <Times when={schedule.when} />
      <div className="grid grid-cols-2 gap-2">
        {route?.typed_inputs.map((input) => (
          <InputField
            key={input.name}
            input={input}
            value={schedule.inputs[input.name] ?? ""}
            onChange={(value) => set({ inputs: { ...schedule.inputs, [input.name]: value } })}
          />
        ))}
        <ProfileField value={schedule.profile ?? ""} onChange={(profile) => set({ profile: profile || null })} />
      </div>
      {fixed && (
        <p role="status" className="text-small text-warn">
          Every run will take this same {fixed.name}. Write “yesterday” or “last month” for a date that moves on.
        </p>
      )}
      {!schedule.rehearse && (
        <div className="grid grid-cols-2 gap-2">
          {Boolean(route?.inputs.length) && (
            <Field
              label="For each new row of"
              placeholder="A file's full path"
              value={schedule.each ?? ""}
              onChange={(path) => set({ each: path || undefined })}
            />
          )}
          <AppendField value={schedule.append} onChange={(append) => set({ append })} />
        </div>
      )}
      <Checkbox checked={!schedule.skip_missed} onChange={(on) => set({ skip_missed: !on })}>
        Make up for missed times with one run
      </Checkbox>
      <Checkbox
        checked={schedule.rehearse ?? false}
        onChange={(rehearse) => set({ rehearse, append: undefined, each: undefined })}
      >
        Only rehearse: send nothing, and tell me if the route is broken
      </Checkbox>
    </Dialog>
  );
}
