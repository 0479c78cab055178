import { useState } from "react";
import type { ProposedInput } from "../backend";
import { Dialog } from "../kit/Dialog";
import { Checkbox, Input } from "../kit/fields";
import { InputKindField } from "../route/InputTypes";

interface Props {
  proposed: ProposedInput[];
  error: Error | null;
  busy: boolean;
  onSave: (inputs: ProposedInput[]) => void;
  onClose: () => void;
}

const COLUMNS = "grid grid-cols-[minmax(0,1fr)_9.5rem_6rem] items-center gap-2";

export function InputsDialog({ proposed, error, busy, onSave, onClose }: Props) {
  const [rows, setRows] = useState(() => proposed.map((proposal) => ({ ...proposal, isWanted: true })));
  const run = () => onSave(rows.filter(({ isWanted }) => isWanted));
  return (
    <Dialog
      title="What changes from run to run?"
      onClose={onClose}
      error={error}
      submit={{ label: "Save and rehearse", run, busy }}
    >
      <p className="text-muted">
        Each run gives its own value for what is ticked. The route is then rehearsed, which sends nothing.
      </p>
      <p aria-hidden className={`${COLUMNS} caption -mb-2`}>
        <span>You entered</span>
        <span>Input name</span>
        <span>Type</span>
      </p>
      <ul aria-label="Proposed inputs" className="grid grid-cols-1 gap-1.5">
        {rows.map((row, at) => {
          const { text, input, isWanted } = row;
          const change = (change: Partial<typeof row>) => setRows(rows.with(at, { ...row, ...change }));
          return (
            <li key={row.step_id} className={COLUMNS}>
              <Checkbox title={text} checked={isWanted} onChange={(isWanted) => change({ isWanted })}>
                <span className="truncate font-medium">{text}</span>
              </Checkbox>
              <Input
                aria-label={`Name for ${text}`}
                required
                disabled={!isWanted}
                value={input.name}
                onChange={(name) => change({ input: { ...input, name } })}
              />
              <InputKindField input={input} text={text} disabled={!isWanted} onChange={(input) => change({ input })} />
            </li>
          );
        })}
      </ul>
    </Dialog>
  );
}
