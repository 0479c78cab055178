// How a click is made: with a key held, with an answer for its prompt, and with a place for its download.
import type { Step } from "../backend";
import { Input, optionsOf, Select } from "../kit/fields";
import { Line } from "./Line";

const KEYS = { "": "No key", ControlOrMeta: "Control, or ⌘ on a Mac", Shift: "Shift", Alt: "Alt" };

export function ClickFields({ step, onChange }: { step: Step; onChange: (change: Partial<Step>) => void }) {
  const keys = step.held_keys ?? "";
  const asks = step.answer !== undefined || step.check.some(({ kind }) => kind === "confirmation");
  const downloads = step.save_as !== undefined || step.check.some(({ kind }) => kind === "download");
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
      {downloads && (
        <Line label="Save as">
          <Input
            aria-label="The path to save its download under"
            placeholder="Waymark's own folder, or ~/Invoices/{{month}}.pdf"
            value={step.save_as ?? ""}
            onChange={(path) => onChange({ save_as: path || undefined })}
          />
        </Line>
      )}
    </>
  );
}
