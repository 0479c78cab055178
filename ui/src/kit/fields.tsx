import clsx from "clsx";
import { ChevronDown } from "lucide-react";
import { type ComponentProps, type ReactNode, useId, useState } from "react";

const BOX =
  "h-7 w-full min-w-0 rounded-control border border-edge bg-surface px-2 -outline-offset-1 disabled:opacity-60";

interface InputProps extends Omit<ComponentProps<"input">, "onChange"> {
  onChange: (value: string) => void;
}

export function Input({ onChange, className, ...rest }: InputProps) {
  return (
    <input
      spellCheck={false}
      autoComplete="off"
      className={clsx(BOX, className)}
      onChange={(event) => onChange(event.target.value)}
      {...rest}
    />
  );
}

export function Field({ label, hint, ...rest }: InputProps & { label: string; hint?: string }) {
  const id = useId();
  return (
    <div className="grid min-w-0 content-start gap-0.5">
      <label htmlFor={id} className="caption truncate">
        {label}
      </label>
      <Input id={id} aria-describedby={hint && `${id}-hint`} {...rest} />
      {hint && (
        <p id={`${id}-hint`} className="text-muted text-small">
          {hint}
        </p>
      )}
    </div>
  );
}

/** One item on each line. */
export function Lines({
  label,
  items,
  onChange,
}: {
  label: string;
  items: string[];
  onChange: (items: string[]) => void;
}) {
  // What is being typed may have an empty line, which is no item.
  const [typed, setTyped] = useState<string | null>(null);
  const text = typed ?? items.join("\n");
  return (
    <textarea
      aria-label={label}
      placeholder="One on each line"
      spellCheck={false}
      rows={Math.min(text.split("\n").length, 6)}
      className={clsx(BOX, "h-auto! resize-none py-0.75")}
      value={text}
      onBlur={() => setTyped(null)}
      onChange={({ target: { value } }) => {
        setTyped(value);
        onChange(
          value
            .split("\n")
            .map((line) => line.trim())
            .filter(Boolean),
        );
      }}
    />
  );
}

interface SelectProps<T extends string> {
  label: string;
  value: T;
  options: Record<T, string>;
  onChange: (value: T) => void;
  className?: string;
  disabled?: boolean;
}

export function Select<T extends string>({ label, value, options, onChange, className, disabled }: SelectProps<T>) {
  return (
    <span className={clsx("relative flex min-w-0 items-center", className)}>
      <select
        aria-label={label}
        disabled={disabled}
        value={value}
        onChange={(event) => onChange(event.target.value as T)}
        className={clsx(BOX, "appearance-none truncate pr-6")}
      >
        {Object.entries<string>(options).map(([option, words]) => (
          <option key={option} value={option}>
            {words}
          </option>
        ))}
      </select>
      <ChevronDown className="pointer-events-none absolute right-1.5 text-muted" />
    </span>
  );
}

/** Options that are called what they are. */
export const optionsOf = (names: string[]) => Object.fromEntries(names.map((name) => [name, name]));

export function SelectField<T extends string>(props: SelectProps<T>) {
  return (
    <div className="grid min-w-0 content-start gap-0.5">
      <span aria-hidden className="caption truncate">
        {props.label}
      </span>
      <Select {...props} />
    </div>
  );
}

export function Checkbox({
  checked,
  onChange,
  title,
  children,
}: {
  checked: boolean;
  onChange: (checked: boolean) => void;
  title?: string;
  children: ReactNode;
}) {
  return (
    <label title={title} className="flex h-6 items-center gap-1.5">
      <input
        type="checkbox"
        className="size-3.5 shrink-0 appearance-none rounded-[3px] border border-edge bg-surface accent-accent outline-offset-1 checked:appearance-auto"
        checked={checked}
        onChange={(event) => onChange(event.target.checked)}
      />
      {children}
    </label>
  );
}

export function Form({ onSubmit, ...rest }: Omit<ComponentProps<"form">, "onSubmit"> & { onSubmit: () => unknown }) {
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        // React would pass it on through a dialog's portal to a form behind.
        event.stopPropagation();
        onSubmit();
      }}
      {...rest}
    />
  );
}
