import { Plus } from "lucide-react";
import { useId, useState } from "react";
import type { RouteDetail } from "../backend";
import { Button } from "../kit/Button";
import { Input } from "../kit/fields";
import { type Command, useCommands } from "../state/commands";
import type { PointingRequest } from "../state/pointing";
import { toast } from "../state/toasts";
import { AddStepDialog } from "./AddStepDialog";
import { BrowserFields } from "./BrowserFields";
import { same, savedStepAt, useEditor } from "./drafts";
import { ACTIONS, depthsOf, newStep, opensBlock } from "./forms";
import { InputTypes } from "./InputTypes";
import { StepEditor } from "./StepEditor";
import { StepRow } from "./StepRow";
import { useReorder } from "./useReorder";
import type { Runner } from "./useRunner";

interface Props {
  route: RouteDetail;
  runner: Runner;
  point: (asked: PointingRequest) => void;
}

export function StepList({ route, runner, point }: Props) {
  const editor = useEditor(route);
  const { rows } = editor;
  const steps = rows.map(({ step }) => step);
  const depths = depthsOf(steps);
  const [open, setOpen] = useState<string | null>(null);
  const [addingAt, setAddingAt] = useState<number | null>(null);
  const reorder = useReorder((from, to) => rows[from] && editor.place(rows[from], to));
  const urlField = useId();
  // What an older version did says nothing about these steps.
  const outcomes = runner.going || runner.run?.version === route.version ? (runner.run?.steps ?? []) : [];
  const pausedAt =
    runner.state === "paused" && rows.find(({ step }) => !outcomes.some(({ step_id }) => step_id === step.id));

  function commandsFor(at: number): Command[] {
    const row = rows[at];
    if (!row) return [];
    const remove = () => {
      editor.remove(row.key);
      toast(`Removed step ${at + 1}`, { undo: () => editor.place(row, at), ofDraft: true });
    };
    const pauseBefore = savedStepAt(
      rows,
      route.details.map(({ step }) => step),
      at,
    );
    return [
      {
        label: "Run to this step",
        keys: "Mod+F10",
        disabled: !pauseBefore || route.retired,
        run: () => pauseBefore && runner.runTo(pauseBefore.id),
      },
      { label: "Insert a step before…", run: () => setAddingAt(at) },
      { label: "Move step up", keys: "Alt+ArrowUp", disabled: at === 0, run: () => editor.place(row, at - 1) },
      {
        label: "Move step down",
        keys: "Alt+ArrowDown",
        disabled: at === rows.length - 1,
        run: () => editor.place(row, at + 1),
      },
      { label: "Delete step", keys: focused ? "Delete" : undefined, run: remove },
    ];
  }
  const [focused, setFocused] = useState<string | null>(null);
  useCommands([
    { label: "Add a step…", run: () => setAddingAt(rows.length) },
    ...commandsFor(rows.findIndex(({ key }) => key === (focused ?? open))),
  ]);

  return (
    <div className="min-h-0 flex-1 overflow-y-auto">
      <div className="flex items-center gap-1 border-b py-1 pr-2 pl-3">
        <label htmlFor={urlField} className="caption shrink-0">
          Starts at
        </label>
        <Input
          id={urlField}
          value={editor.url}
          onChange={editor.setUrl}
          className="truncate text-small not-hover:border-transparent"
        />
      </div>
      <BrowserFields setup={editor.browser} onChange={editor.setBrowser} />
      <InputTypes inputs={editor.declared} onChange={editor.setDeclared} />
      <ol aria-label="Steps" ref={reorder.list} onBlur={() => setFocused(null)}>
        {rows.map((row, at) => {
          const saved = editor.savedDetail(row.step);
          const edited = !same(saved?.step, row.step);
          const outcome = edited ? undefined : outcomes.find(({ step_id }) => step_id === row.step.id);
          return (
            <StepRow
              key={row.key}
              number={at + 1}
              depth={depths[at] ?? 0}
              step={row.step}
              saved={saved}
              edited={edited}
              outcome={outcome}
              paused={row === pausedAt}
              commands={commandsFor(at)}
              grip={reorder.grip(at)}
              dropMark={reorder.mark(at)}
              open={open === row.key}
              onFocus={() => setFocused(row.key)}
              onToggle={() => setOpen(open === row.key ? null : row.key)}
            >
              <StepEditor
                step={row.step}
                after={steps.slice(0, at)}
                saved={saved}
                outcome={outcome}
                onChange={(change) => editor.change(row.key, (step) => ({ ...step, ...change }))}
                onPicked={(picked) => editor.change(row.key, () => picked)}
                point={point}
              />
            </StepRow>
          );
        })}
      </ol>
      <Button look="quiet" icon={Plus} className="m-1.5 gap-2! px-1.5!" onClick={() => setAddingAt(rows.length)}>
        Add a step
      </Button>
      {addingAt !== null && (
        <AddStepDialog
          onClose={() => setAddingAt(null)}
          onAdd={(step) => {
            const key = `new ${Date.now()}`;
            editor.place({ key, step }, addingAt);
            if (opensBlock(step)) editor.place({ key: `${key} end`, step: newStep(ACTIONS.end) }, addingAt + 1);
            setOpen(key);
          }}
        />
      )}
    </div>
  );
}
