import type { InputKind, RouteInput } from "../backend";
import { Input, Lines, Select } from "../kit/fields";
import { Fold } from "./Fold";
import { Line } from "./Line";

const TYPES = { text: "Text", number: "Number", date: "Date", choice: "Choice", file: "File" };
const BLANKS: Record<InputKind["type"], InputKind> = {
  text: { type: "text" },
  number: { type: "number" },
  date: { type: "date", format: "YYYY-MM-DD" },
  choice: { type: "choice", options: [] },
  file: { type: "file" },
};

interface KindProps {
  input: RouteInput;
  /** A value of it, which a choice starts with. */
  text?: string;
  disabled?: boolean;
  onChange: (input: RouteInput) => void;
}

export function InputKindField({ input, text, disabled, onChange }: KindProps) {
  const blank = (type: InputKind["type"]): InputKind =>
    type === "choice" && text ? { type, options: [text] } : BLANKS[type];
  return (
    <Select
      label={`Type of ${input.name}`}
      className="w-24 shrink-0"
      disabled={disabled}
      value={input.kind.type}
      options={TYPES}
      onChange={(type) => onChange({ ...input, kind: blank(type) })}
    />
  );
}

function InputType({ input, onChange }: { input: RouteInput; onChange: (input: RouteInput) => void }) {
  const { name, kind } = input;
  const setKind = (changed: InputKind) => onChange({ ...input, kind: changed });
  return (
    <li className="grid grid-cols-1 gap-1">
      <Line label={name}>
        <InputKindField input={input} onChange={onChange} />
        <Input
          aria-label={`Default of ${name}`}
          placeholder="No default"
          value={input.default ?? ""}
          onChange={(text) => onChange({ ...input, default: text || null })}
        />
      </Line>
      {kind.type === "date" && (
        <Line>
          <span aria-hidden className="caption w-24 shrink-0">
            The site writes
          </span>
          <Input
            aria-label={`Format of ${name}`}
            value={kind.format}
            onChange={(format) => setKind({ ...kind, format })}
          />
        </Line>
      )}
      {kind.type === "choice" && (
        <Line>
          <span aria-hidden className="caption w-24 shrink-0">
            Options
          </span>
          <Lines
            label={`Options of ${name}`}
            items={kind.options}
            onChange={(options) => setKind({ ...kind, options })}
          />
        </Line>
      )}
    </li>
  );
}

export function InputTypes({ inputs, onChange }: { inputs: RouteInput[]; onChange: (inputs: RouteInput[]) => void }) {
  if (inputs.length === 0) return null;
  return (
    <Fold title="Input types" summary={inputs.map(({ name, kind }) => `${name}: ${kind.type}`).join(", ")}>
      <ul aria-label="Input types" className="grid grid-cols-1 gap-2 px-3 pb-2">
        {inputs.map((input, at) => (
          <InputType key={input.name} input={input} onChange={(changed) => onChange(inputs.with(at, changed))} />
        ))}
      </ul>
    </Fold>
  );
}
