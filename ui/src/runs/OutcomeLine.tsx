import type { StepOutcome } from "../backend";
import { duration } from "../kit/format";
import { StateIcon } from "../kit/Status";
import { Intent } from "../route/Intent";

export function OutcomeLine({ outcome }: { outcome: StepOutcome }) {
  return (
    <span className="flex gap-2 px-3 py-1.5 text-left">
      <StateIcon state={outcome.state} className="mt-0.75" />
      <span className="min-w-3 text-right text-muted tabular-nums">{outcome.number}</span>
      <span className="wrap-anywhere min-w-0 flex-1">
        <Intent text={outcome.intent} />
      </span>
      {outcome.state !== "running" && (
        <span className="whitespace-nowrap text-muted text-small tabular-nums">{duration(outcome.took_ms)}</span>
      )}
    </span>
  );
}
