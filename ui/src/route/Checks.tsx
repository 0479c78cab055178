import { Pencil, Plus, X } from "lucide-react";
import { useState } from "react";
import type { Effect, StepDetail } from "../backend";
import { IconButton } from "../kit/Button";
import { Input } from "../kit/fields";
import { Menu } from "../kit/Menu";
import { same } from "./drafts";
import { CHECKS, textOf } from "./forms";
import { Sends } from "./Sends";

interface Props {
  checks: Effect[];
  isUntried: boolean;
  saved: StepDetail | undefined;
  onChange: (checks: Effect[]) => void;
}

export function Checks({ checks, isUntried, saved, onChange }: Props) {
  const [editing, setEditing] = useState<number | null>(null);
  const additions = Object.values(CHECKS).flatMap(({ label, blank }) =>
    blank ? [{ label, run: () => onChange([...checks, blank]) }] : [],
  );
  return (
    <div className="border-t pt-1">
      <div className="flex items-center justify-between">
        <h2 className="caption">Checks</h2>
        <Menu commands={additions}>
          <IconButton icon={Plus} label="Add a check" />
        </Menu>
      </div>
      {checks.length === 0 && (
        <p className="text-muted">
          {isUntried ? "They are learned when the step is first done." : "Nothing is checked after this step."}
        </p>
      )}
      <ul aria-label="Checks">
        {checks.map((check, at) => {
          const { label, texts } = CHECKS[check.kind];
          // Only the engine puts a check into words, so one that is not saved yet is shown as its form.
          const words =
            editing === at ? undefined : saved?.checks[saved.step.check.findIndex((other) => same(other, check))];
          return (
            // biome-ignore lint/suspicious/noArrayIndexKey: a check changes as it is typed, and has only its place
            <li key={at} className="flex items-center gap-1 py-px">
              <span className={words || texts.length === 0 ? "wrap-anywhere flex-1" : "shrink-0 text-small"}>
                {words ?? label}
              </span>
              {!words &&
                texts.map((property) => (
                  <Input
                    key={property}
                    aria-label={`${label}: ${property}`}
                    placeholder={property}
                    title="* stands for a part of an address that varies, # for a number in a text"
                    className={property === "method" ? "max-w-14" : undefined}
                    value={textOf(check, property)}
                    onFocus={() => setEditing(at)}
                    onChange={(value) => onChange(checks.with(at, { ...check, [property]: value }))}
                  />
                ))}
              {words && texts.length > 0 && (
                <IconButton icon={Pencil} label={`Edit check ${at + 1}`} onClick={() => setEditing(at)} />
              )}
              <IconButton icon={X} label={`Remove check ${at + 1}`} onClick={() => onChange(checks.toSpliced(at, 1))} />
            </li>
          );
        })}
      </ul>
      {saved && saved.sends.length > 0 && (
        <div className="mt-1 border-t pt-1">
          <h2 className="caption" title="A write that lacks one of these values is held back.">
            Contract
          </h2>
          <Sends sends={saved.sends} />
        </div>
      )}
    </div>
  );
}
