import { Pause, Play, Square, StepForward } from "lucide-react";
import { type RouteDetail, request } from "../backend";
import { RouteBatch, useRouteBatch } from "../batches/RouteBatch";
import { Button, IconButton } from "../kit/Button";
import { Form } from "../kit/fields";
import { duration, sentence } from "../kit/format";
import { Notice } from "../kit/Notice";
import { ProfileField } from "../kit/ProfileField";
import { StateBadge } from "../kit/Status";
import { useCommands } from "../state/commands";
import { attempt } from "../state/toasts";
import { InputField } from "./InputField";
import { RunMenu } from "./RunMenu";
import type { Runner } from "./useRunner";

export function RunBar({ route, runner }: { route: RouteDetail; runner: Runner }) {
  const { going, state, run, starting, hasEdits } = runner;
  const batch = useRouteBatch(route.name);
  // Between two rows no run is going, and the batch is.
  const isInBatch = batch?.state === "running" && run?.origin === "batch";
  const running = state === "running" || isInBatch;
  const halt = (kind: "pause" | "stop") =>
    isInBatch ? attempt(request("stop_batch", { id: batch.id })) : runner.control({ kind });
  const main = {
    label: running ? "Pause" : going ? "Resume" : "Run",
    keys: "Mod+Enter",
    disabled: hasEdits && !running,
    run: () => (running ? halt("pause") : runner.play()),
  };
  const step = { label: "Step", keys: "F10", disabled: running || state === "waiting" || hasEdits, run: runner.step };
  const stop = { label: "Stop", keys: "Mod+.", disabled: !going && !isInBatch, run: () => halt("stop") };
  useCommands([main, step, stop]);
  const runAnyway = () => starting.variables && starting.mutate({ ...starting.variables, restart: true });

  return (
    <>
      <Form
        aria-label="Run the route"
        onSubmit={() => main.disabled || main.run()}
        className="grid shrink-0 grid-cols-1 gap-2.5 border-b p-3 pt-2"
      >
        <div className="grid max-h-44 grid-cols-[repeat(auto-fit,minmax(6rem,1fr))] gap-x-2 gap-y-1 overflow-y-auto *:max-w-56">
          {route.typed_inputs.map((input) => (
            <InputField
              key={input.name}
              input={input}
              disabled={going}
              value={(going ? run?.inputs[input.name] : undefined) ?? runner.inputs[input.name] ?? ""}
              onChange={(value) => runner.setInput(input.name, value)}
            />
          ))}
          <ProfileField
            disabled={going}
            value={going && run ? run.profile : runner.profile}
            onChange={runner.setProfile}
          />
        </div>
        <div className="flex items-center gap-1.5">
          <Button
            type="submit"
            look="primary"
            icon={running ? Pause : Play}
            keys={main.keys}
            disabled={main.disabled}
            className="min-w-20"
          >
            {main.label}
          </Button>
          <IconButton
            look="plain"
            icon={StepForward}
            data-repeats
            label={step.label}
            keys={step.keys}
            disabled={step.disabled}
            onClick={step.run}
          />
          <IconButton
            look="plain"
            icon={Square}
            label={stop.label}
            keys={stop.keys}
            disabled={stop.disabled}
            onClick={stop.run}
          />
          <RunMenu route={route} runner={runner} />
          <p
            role="status"
            aria-label="Last run"
            className="ml-auto flex min-w-0 items-center gap-1.5 text-muted text-small"
          >
            {run && (
              <span className="truncate">
                Run {run.id}
                {run.took_ms !== null && ` · ${duration(run.took_ms)}`}
              </span>
            )}
            {state && <StateBadge state={state} />}
          </p>
        </div>
      </Form>
      {batch && run?.origin === "batch" && <RouteBatch key={batch.id} batch={batch} />}
      {starting.error && (
        <Notice
          tone={starting.error.code === "conflict" ? "warn" : "bad"}
          details={starting.error.details}
          actions={starting.error.code === "conflict" && <Button onClick={runAnyway}>Run anyway</Button>}
        >
          {sentence(starting.error.message)}
        </Notice>
      )}
    </>
  );
}
