import type { StepOutcome } from "../backend";
import { readable } from "../kit/format";
import { StateIcon } from "../kit/Status";
import { Empty } from "../kit/states";

export function Mismatch({ outcome: { expected, seen } }: { outcome: StepOutcome }) {
  if (!expected && !seen) return null;
  return (
    <dl className="wrap-anywhere my-1 grid auto-cols-fr grid-flow-col divide-x overflow-hidden rounded-control border">
      {expected && (
        <div className="bg-surface px-2 py-1.5">
          <dt className="caption">Expected</dt>
          <dd>{readable(expected)}</dd>
        </div>
      )}
      <div className="bg-bad-wash px-2 py-1.5">
        <dt className="caption text-bad!">Seen</dt>
        <dd className="whitespace-pre-line">{readable(seen ?? "")}</dd>
      </div>
    </dl>
  );
}

export function RunLog({ steps }: { steps: StepOutcome[] }) {
  if (steps.length === 0) return <Empty title="No step has run" />;
  return (
    <ol aria-label="Log" className="grid gap-1.5 px-3 py-2">
      {steps.map((outcome) => (
        <li key={outcome.number} className="flex gap-2">
          <StateIcon state={outcome.state} className="mt-0.75" />
          <div className="wrap-anywhere min-w-0 flex-1">
            <span className="mr-2 text-muted tabular-nums">{outcome.number}</span>
            {outcome.intent}
            <Mismatch outcome={outcome} />
            <pre className="code whitespace-pre-wrap text-muted">{outcome.log.map(readable).join("\n")}</pre>
          </div>
        </li>
      ))}
    </ol>
  );
}
