import { Equal, EqualNot, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import type { Repair, RepairKind } from "../backend";
import { Ago, AUTHORS, count } from "../kit/format";
import { Notice } from "../kit/Notice";
import { Picture } from "../kit/Picture";
import { show } from "../state/navigation";

export const REPAIR_KINDS: Record<RepairKind, string> = {
  replace: "Another control",
  check: "Another check",
  insert: "A new step in front",
  drop: "The step is left out",
};

function Side({ title, picture, line }: { title: string; picture: number | null; line: string | null }) {
  return (
    <figure className="flex min-w-0 flex-col overflow-hidden rounded-card border">
      <Picture id={picture} alt={`The control: ${title}`} className="h-[26vh] w-full bg-well object-scale-down! p-2" />
      <figcaption className="border-t px-3 py-2">
        <span className="caption block">{title}</span>
        <span className="code wrap-anywhere">{line ?? "No step"}</span>
      </figcaption>
    </figure>
  );
}

function Fact({ term, children }: { term: string; children: ReactNode }) {
  return (
    <div className="flex gap-3 border-t py-2 first:border-0">
      <dt className="caption w-20 shrink-0">{term}</dt>
      <dd className="wrap-anywhere min-w-0">{children}</dd>
    </div>
  );
}

function Points({ term, points, icon: Icon, ink }: { term: string; points: string[]; icon: LucideIcon; ink: string }) {
  if (points.length === 0) return null;
  return (
    <Fact term={term}>
      <ul>
        {points.map((point) => (
          <li key={point} className="flex gap-2">
            <Icon className={`mt-0.75 ${ink}`} />
            {point}
          </li>
        ))}
      </ul>
    </Fact>
  );
}

export function Evidence({ repair }: { repair: Repair }) {
  const { change } = repair;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and holds nothing else that takes the focus
    <section aria-label="Evidence" tabIndex={0} className="min-h-0 flex-1 overflow-y-auto">
      {repair.state === "pending" && (change.before.risky || change.after?.risky) && (
        <Notice tone="warn">This step is risky: what it does cannot be taken back.</Notice>
      )}
      <div className="grid max-w-240 gap-3 p-4">
        <p className="text-muted">
          {REPAIR_KINDS[change.kind]} · step {repair.step} of <span className="text-ink">{repair.task}</span>
        </p>
        <div className="grid grid-cols-2 gap-3">
          <Side title="Before" picture={repair.before_picture} line={repair.before_line} />
          <Side title="After" picture={repair.after_picture} line={repair.after_line} />
        </div>
        <dl>
          {repair.shared_with.length > 0 && (
            <Fact term="Also in">
              <ul aria-label="Repairs of the same control">
                {repair.shared_with.map(({ id, route, step }) => (
                  <li key={id}>
                    <button
                      type="button"
                      className="rounded-control text-left text-accent hover:underline"
                      onClick={() => show({ kind: "repairs", id })}
                    >
                      {route}, step {step}
                    </button>
                  </li>
                ))}
              </ul>
            </Fact>
          )}
          <Points term="Differs" points={repair.differs} icon={EqualNot} ink="text-warn" />
          <Points term="Agrees" points={repair.agrees} icon={Equal} ink="text-good" />
          <Fact term="Why">{repair.reason}</Fact>
          <Fact term="Check">
            {repair.check_result ?? "It has not been tried."}
            {repair.clean_runs > 0 && <span className="text-muted"> · {count(repair.clean_runs, "clean run")}</span>}
          </Fact>
          <Fact term="Made">
            by {AUTHORS[repair.author]}, <Ago at={repair.made_at} />
            {repair.run !== null && `, in run ${repair.run}`}
          </Fact>
          {repair.decided_at !== null && (
            <Fact term="Decided">
              <Ago at={repair.decided_at} />
            </Fact>
          )}
        </dl>
      </div>
    </section>
  );
}
