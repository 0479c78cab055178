import { Field } from "../kit/fields";

export function AppendField({ value, onChange }: { value?: string; onChange: (append?: string) => void }) {
  return (
    <Field
      label="Add the results to"
      placeholder="A CSV or xlsx file's full path"
      value={value ?? ""}
      onChange={(path) => onChange(path || undefined)}
    />
  );
}
