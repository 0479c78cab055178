import { FolderOpen } from "lucide-react";
import { useId } from "react";
import { chooseFiles, type RouteInput } from "../backend";
import { IconButton } from "../kit/Button";
import { Field, optionsOf, SelectField } from "../kit/fields";
import { attempt } from "../state/toasts";

const RELATIVE_DATES = ["today", "yesterday", "last week", "this month", "last month", "end of last month"];

interface Props {
  input: RouteInput;
  /** Empty for its default. */
  value: string;
  onChange: (value: string) => void;
  disabled?: boolean;
}

/** Asks for the value of one of a route's inputs, in the way that suits its type. */
export function InputField({ input: { name, kind, default: usual }, ...rest }: Props) {
  const list = useId();
  const field = { label: name, placeholder: usual ?? undefined, ...rest };
  switch (kind.type) {
    case "text":
      return <Field {...field} />;
    case "number":
      return <Field {...field} inputMode="decimal" placeholder={usual ?? "a number"} />;
    case "choice": {
      const options = optionsOf([...kind.options, rest.value].filter(Boolean));
      return (
        <SelectField label={name} options={{ "": usual ? `${usual} (default)` : "Choose…", ...options }} {...rest} />
      );
    }
    case "date":
      return (
        <>
          <Field {...field} list={list} placeholder={usual ?? kind.format} />
          <datalist id={list}>
            {RELATIVE_DATES.map((words) => (
              <option key={words} value={words} />
            ))}
          </datalist>
        </>
      );
    case "file": {
      const choose = () => attempt(chooseFiles(false).then(([path]) => path && rest.onChange(path)));
      return (
        <div className="grid grid-cols-[1fr_auto] items-end gap-1">
          <Field {...field} />
          <IconButton
            look="plain"
            icon={FolderOpen}
            label={`Choose ${name}`}
            disabled={rest.disabled}
            onClick={choose}
          />
        </div>
      );
    }
  }
}
