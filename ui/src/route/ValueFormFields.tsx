import type { ValueForm } from "../backend";
import { Input, Select } from "../kit/fields";

const FORMS = {
  text: ["Text", undefined],
  number: ["Number", { kind: "number" }],
  date: ["Date", { kind: "date", format: null }],
  attribute: ["Attribute", { kind: "attribute", name: "href" }],
} satisfies Record<string, [string, ValueForm | undefined]>;
type Kind = keyof typeof FORMS;

interface Props {
  label: string;
  kinds: Kind[];
  /** Absent for the text as it is. */
  form: ValueForm | undefined;
  onChange: (form: ValueForm | undefined) => void;
}

export function ValueFormFields({ label, kinds, form, onChange }: Props) {
  const options = Object.fromEntries(kinds.map((kind) => [kind, FORMS[kind][0]])) as Record<Kind, string>;
  return (
    <>
      <Select
        label={label}
        className="w-24 shrink-0"
        value={form?.kind ?? "text"}
        options={options}
        onChange={(kind) => onChange(FORMS[kind][1])}
      />
      {form?.kind === "date" && (
        <Input
          aria-label={`${label}: format`}
          placeholder="Any format"
          value={form.format ?? ""}
          onChange={(format) => onChange({ ...form, format: format || null })}
        />
      )}
      {form?.kind === "attribute" && (
        <Input aria-label={`${label}: attribute`} value={form.name} onChange={(name) => onChange({ ...form, name })} />
      )}
    </>
  );
}
