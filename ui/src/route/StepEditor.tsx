import { Braces, Crosshair, FolderOpen, X } from "lucide-react";
import { useState } from "react";
import { type Action, type Aim, chooseFiles, request, type Step, type StepDetail, type StepOutcome } from "../backend";
import { Button, IconButton } from "../kit/Button";
import { Dialog } from "../kit/Dialog";
import { Checkbox, Field, Input } from "../kit/fields";
import { sentence } from "../kit/format";
import { Notice } from "../kit/Notice";
import { Mismatch } from "../runs/RunLog";
import { show } from "../state/navigation";
import type { PointingRequest } from "../state/pointing";
import { attempt } from "../state/toasts";
import { ActionFields } from "./ActionFields";
import { Checks } from "./Checks";
import { ClickFields } from "./ClickFields";
import { same } from "./drafts";
import { ACTIONS, opensBlock, textOf, titleOf } from "./forms";
import { Line } from "./Line";
import { Locators } from "./Locators";

interface Props {
  step: Step;
  /** The steps before it. */
  after: Step[];
  saved: StepDetail | undefined;
  outcome: StepOutcome | undefined;
  onChange: (change: Partial<Step>) => void;
  /** The engine has made it anew from what was pointed at. */
  onPicked: (step: Step) => void;
  point: (asked: PointingRequest) => void;
}

function InputDialog({ onName, onClose }: { onName: (name: string) => void; onClose: () => void }) {
  const [name, setName] = useState("");
  const run = () => {
    onName(name.trim());
    onClose();
  };
  return (
    <Dialog title="Turn the text into an input" onClose={onClose} submit={{ label: "Make input", run }}>
      <Field
        label="Input name"
        hint="Each run gives its own value for it."
        placeholder="month"
        required
        value={name}
        onChange={setName}
      />
    </Dialog>
  );
}

function PagerLine({
  step: { destination },
  onChange,
  onPoint,
}: Pick<Props, "step" | "onChange"> & { onPoint: () => void }) {
  return (
    <Line label="Pager">
      <span className="code min-w-0 flex-1 truncate" title={destination?.query}>
        {destination?.query ?? <span className="font-sans text-body text-muted">As the list offers</span>}
      </span>
      {destination && (
        <IconButton icon={X} label="Go on as the list offers" onClick={() => onChange({ destination: null })} />
      )}
      <Button icon={Crosshair} aria-label="Point at the next page's control" onClick={onPoint}>
        Point
      </Button>
    </Line>
  );
}

export function StepEditor({ step, after, saved, outcome, onChange, onPicked, point }: Props) {
  const { action, target } = step;
  const { text, aim } = ACTIONS[action.verb];
  const [naming, setNaming] = useState(false);
  const typed = text ? textOf(action, text[0]) : "";
  const repair = saved?.pending_repair;
  const isList = "listing" in action;
  const steers = opensBlock(step) || action.verb === "end" || action.verb === "call";

  // An `expect` with no text only asks for its element.
  const withText = (value: string) =>
    ({ ...action, ...(text && { [text[0]]: action.verb === "expect" ? value || null : value }) }) as Action;
  const makeInput = (name: string) => onChange({ action: withText(`{{${name}}}`) });
  const changeAction = (changed: Action) =>
    onChange({ action: changed, ...("listing" in changed && !changed.listing.more && { destination: null }) });
  const chooseFile = () => attempt(chooseFiles(false).then(([path]) => path && onChange({ action: withText(path) })));

  const pointAt = (part: "target" | "destination", aim: Aim, prompt: string) =>
    point({
      prompt,
      aim,
      pick: async (at) =>
        onPicked(await request("pick_for_step", { at, step, after, is_destination: part === "destination" })),
    });
  const pointAtPager = () => pointAt("destination", "pager", "Point at the control that brings further rows.");

  const targetLine = (part: "target" | "destination", label: string) =>
    aim && (
      <Line label={label}>
        <span className="code min-w-0 flex-1 truncate" title={step[part]?.query}>
          {step[part]?.query ?? <span className="font-sans text-body text-muted">None chosen yet</span>}
        </span>
        <Button
          icon={Crosshair}
          aria-label={`Point at the ${part}`}
          onClick={() =>
            pointAt(part, aim, isList ? "Point at any row of the list." : `Point at the ${part} of “${titleOf(step)}”.`)
          }
        >
          Point
        </Button>
      </Line>
    );

  return (
    <>
      {repair != null && (
        <Notice tone="warn" actions={<Button onClick={() => show({ kind: "repairs", id: repair })}>Review</Button>}>
          A repair awaits your decision.
        </Notice>
      )}
      {saved?.weakness && same(saved.step, step) && <Notice tone="warn">{sentence(saved.weakness)}</Notice>}
      <div className="grid grid-cols-1 gap-1 px-3 pt-1.5 pb-2">
        {outcome && <Mismatch outcome={outcome} />}
        <Line label="Intent">
          <Input
            aria-label="Intent"
            placeholder="Written for you when you save"
            value={step.intent}
            onChange={(intent) => onChange({ intent })}
          />
        </Line>
        {text && (
          <Line label={text[1]}>
            <Input aria-label={text[1]} value={typed} onChange={(value) => onChange({ action: withText(value) })} />
            {action.verb === "upload" && (
              <IconButton look="plain" icon={FolderOpen} label="Choose a file" onClick={chooseFile} />
            )}
            {text[0] !== "name" && action.verb !== "press" && (
              <IconButton look="plain" icon={Braces} label="Turn into an input" onClick={() => setNaming(true)} />
            )}
          </Line>
        )}
        {targetLine("target", isList ? "List" : "Target")}
        <ActionFields action={action} onChange={changeAction} />
        {action.verb === "click" && <ClickFields step={step} onChange={onChange} />}
        {isList && action.listing.more && <PagerLine step={step} onChange={onChange} onPoint={pointAtPager} />}
        {action.verb === "drag" && targetLine("destination", "Drop on")}
        {!steers && (
          <>
            <Line>
              <div className="flex gap-4">
                <Checkbox
                  title="It cannot be taken back, so it is never healed without approval or sent twice."
                  checked={step.risky}
                  onChange={(risky) => onChange({ risky })}
                >
                  Risky
                </Checkbox>
                <Checkbox
                  title="It is skipped when its control is not there."
                  checked={step.optional}
                  onChange={(optional) => onChange({ optional })}
                >
                  Optional
                </Checkbox>
              </div>
            </Line>
            <Checks
              checks={step.check}
              isUntried={Boolean(step.sketch)}
              saved={same(saved?.step.target, target) ? saved : undefined}
              onChange={(check) => onChange({ check })}
            />
          </>
        )}
        {target && !isList && (
          <Locators
            locators={target.locators}
            ranked={saved?.locators ?? []}
            onChange={(locators) => onChange({ target: { ...target, locators } })}
          />
        )}
      </div>
      {naming && <InputDialog onName={makeInput} onClose={() => setNaming(false)} />}
    </>
  );
}
