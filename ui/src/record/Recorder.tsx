import { MousePointerClick, ScanText, ShieldCheck, Undo2 } from "lucide-react";
import { useState } from "react";
import { type ProposedInput, type Recording, request, type Screen } from "../backend";
import { useRead, useWrite } from "../data/queries";
import { Button, IconButton } from "../kit/Button";
import { Dialog } from "../kit/Dialog";
import { Field } from "../kit/fields";
import { count, sentence } from "../kit/format";
import { Badge, ErrorNotice, Notice } from "../kit/Notice";
import { Empty, Loaded } from "../kit/states";
import { Intent } from "../route/Intent";
import { valueText } from "../runs/Results";
import { useCommands } from "../state/commands";
import { show } from "../state/navigation";
import { askToPoint } from "../state/pointing";
import { attempt } from "../state/toasts";
import { InputsDialog } from "./InputsDialog";

const scrollTo = (row: HTMLElement | null) => void row?.scrollIntoView({ block: "nearest" });

function RecordedSteps({ recording: { steps, values } }: { recording: Recording }) {
  if (steps.length === 0) {
    return (
      <Empty icon={MousePointerClick} title="Do the job in the page">
        Each thing you do becomes a step. A password is kept as a secret.
      </Empty>
    );
  }
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and holds nothing else that takes the focus
    <ol aria-label="Steps" aria-live="polite" tabIndex={0} className="min-h-0 flex-1 overflow-y-auto">
      {steps.map(({ step, checks, weakness }, at) => (
        <li key={step.id} ref={scrollTo} className="flex items-start gap-2 border-b px-3 py-1.5">
          <span className="min-w-3 text-right text-muted tabular-nums">{at + 1}</span>
          <div className="wrap-anywhere min-w-0 flex-1">
            <Intent text={step.intent} />
            {step.action.verb === "fill" && (
              <p className="line-clamp-3 font-medium">
                <Intent text={step.action.text} />
              </p>
            )}
            <p className="text-muted text-small leading-4">{checks.join(", ")}</p>
            {step.action.verb === "read" && (
              <p className="line-clamp-3 font-medium">{valueText(values[step.action.name])}</p>
            )}
            {weakness && <p className="text-small text-warn leading-4">{sentence(weakness)}</p>}
          </div>
          {step.risky && <Badge tone="bad">risky</Badge>}
        </li>
      ))}
    </ol>
  );
}

function pointToRecord(prompt: string, read_as: string | null) {
  askToPoint({ prompt, aim: "value", pick: (at) => request("record_pointing", { at, read_as }) });
}

function ReadDialog({ onClose }: { onClose: () => void }) {
  const [name, setName] = useState("");
  const run = () => {
    onClose();
    // Once the dialog has let go of the focus.
    setTimeout(() => pointToRecord(`Point at the text to read as “${name}”.`, name));
  };
  return (
    <Dialog title="Read a value" onClose={onClose} submit={{ label: "Point at it", run }}>
      <Field
        label="Name"
        hint="Each run returns the value under this name."
        placeholder="total"
        required
        value={name}
        onChange={setName}
      />
    </Dialog>
  );
}

export function Recorder({ screen: { id, task } }: { screen: Screen }) {
  const recording = useRead("get_recording", { id });
  const saving = useWrite("save_recording");
  const [asking, setAsking] = useState<"read" | "inputs" | "discard" | null>(null);
  const steps = recording.data?.steps.length ?? 0;
  const close = () => attempt(request("close_screen", { id }).then(() => show({ kind: "start" })));

  const read = { label: "Read a value", run: () => setAsking("read") };
  const expect = {
    label: "Expect a text",
    run: () => pointToRecord("Point at the text that has to be there on every run.", null),
  };
  const undo = {
    label: "Undo the last step",
    disabled: steps === 0,
    run: () => attempt(request("undo_recording", { id })),
  };
  const discard = { label: "Discard the recording", run: () => (steps === 0 ? close() : setAsking("discard")) };
  const proposed = recording.data?.proposed_inputs ?? [];
  // Saving closes the screen, and with it this pane; a failure is shown from `saving.error`.
  const saveWith = (inputs: ProposedInput[]) =>
    saving.mutateAsync({ id, inputs }).then(
      ({ name }) => show({ kind: "route", name }),
      () => {},
    );
  const save = {
    label: "Save the route",
    keys: "Mod+S",
    disabled: steps === 0 || saving.isPending,
    run: () => (proposed.length > 0 ? setAsking("inputs") : saveWith([])),
  };
  useCommands([read, expect, undo, save, discard]);

  return (
    <section aria-label="Recording" className="flex min-h-0 flex-1 flex-col">
      <div className="bar">
        <h1 className="truncate font-semibold text-title">{task}</h1>
        <Badge tone="bad">recording</Badge>
      </div>
      <div className="flex gap-1.5 border-b px-3 py-2">
        <Button icon={ScanText} onClick={read.run}>
          Read
        </Button>
        <Button icon={ShieldCheck} onClick={expect.run}>
          Expect
        </Button>
        <IconButton
          look="plain"
          icon={Undo2}
          className="ml-auto"
          label={undo.label}
          disabled={undo.disabled}
          onClick={undo.run}
        />
      </div>
      {recording.data?.caveat && (
        <Notice tone="warn" details={recording.data.caveat}>
          The page could not be brought back to where the recording ended. Save it as it is, or undo steps until it
          fits.
        </Notice>
      )}
      <Loaded query={recording} what="the recording">
        {(draft) => <RecordedSteps recording={draft} />}
      </Loaded>
      {asking !== "inputs" && <ErrorNotice error={saving.error} />}
      <div className="flex justify-end gap-1.5 border-t bg-panel px-3 py-2">
        <Button onClick={discard.run}>Discard</Button>
        <Button look="primary" keys={save.keys} disabled={save.disabled} onClick={save.run}>
          {save.label}
        </Button>
      </div>
      {asking === "read" && <ReadDialog onClose={() => setAsking(null)} />}
      {asking === "inputs" && (
        <InputsDialog
          proposed={proposed}
          error={saving.error}
          busy={saving.isPending}
          onSave={saveWith}
          onClose={() => setAsking(null)}
        />
      )}
      {asking === "discard" && (
        <Dialog
          title="Discard the recording?"
          onClose={() => setAsking(null)}
          submit={{ label: "Discard it", destroys: true, run: close }}
        >
          <p>You would lose {count(steps, "step")}.</p>
        </Dialog>
      )}
    </section>
  );
}
