import type { Screen } from "../backend";
import { useOutcomes } from "../data/progress";
import { Badge } from "../kit/Notice";
import { Empty } from "../kit/states";
import { OutcomeLine } from "../runs/OutcomeLine";

export function Learning({ screen }: { screen: Screen }) {
  const outcomes = useOutcomes(screen.task);
  return (
    <section aria-label="Learning" className="flex min-h-0 flex-1 flex-col">
      <div className="bar">
        <h1 className="truncate font-semibold text-title">{screen.task}</h1>
        <Badge tone="info">learning</Badge>
      </div>
      {outcomes.length === 0 ? (
        <Empty title="Waiting for the next step">Steps appear here as they are done.</Empty>
      ) : (
        <ol aria-label="Steps" className="divide-y overflow-y-auto">
          {outcomes.map((outcome) => (
            <li key={outcome.number}>
              <OutcomeLine outcome={outcome} />
            </li>
          ))}
        </ol>
      )}
    </section>
  );
}
