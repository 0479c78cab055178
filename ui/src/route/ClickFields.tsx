// How a click is made: with a key held, and with an answer for the prompt that it raises.
import type { Step } from "../backend";
import { Input, optionsOf, Select } from "../kit/fields";
import { Line } from "./Line";

const KEYS = { "": "No key", ControlOrMeta: "Control, or ⌘ on a Mac", Shift: "Shift", Alt: "Alt" };

export function ClickFields({ step, onChange }: { step: Step; onChange: (change: Partial<Step>) => void }) {
  const keys = step.held_keys ?? "";
  const asks = step.answer !== undefined || step.check.some(({ kind }) => kind === "confirmation");
  return (
    <>
      <Line label="Holding">
        <Select
          label="The key that is held"
          value={keys}
          options={{ ...optionsOf([keys]), ...KEYS }}
          onChange={(held) => onChange({ held_keys: held || undefined })}
        />
      </Line>
      {asks && (
        <Line label="Answer">
          <Input
            aria-label="The answer to its prompt"
            placeholder="What the page suggests"
            value={step.answer ?? ""}
            onChange={(answer) => onChange({ answer: answer || undefined })}
          />
        </Line>
      )}
    </>
  );
}
