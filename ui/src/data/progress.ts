// Steps as events report them, which is sooner than the engine stores them.
import { create } from "zustand";
import type { RunState, StepOutcome } from "../backend";
import { useRead } from "./queries";

/** A run's id, or the task that is being learned. */
type Job = number | string;

const KEPT_JOBS = 32;
const NONE: StepOutcome[] = [];
const useJobs = create<{ jobs: Map<Job, StepOutcome[]> }>(() => ({ jobs: new Map() }));

/** A step that is reported again has been retried or undone, and so has all that followed it. */
function withOutcome(outcomes: StepOutcome[], outcome: StepOutcome) {
  return [...outcomes.filter(({ number }) => number < outcome.number), outcome];
}

export function noteOutcome(job: Job, outcome: StepOutcome) {
  useJobs.setState(({ jobs }) => {
    const others = [...jobs].filter(([other]) => other !== job).slice(-KEPT_JOBS);
    return { jobs: new Map(others).set(job, withOutcome(jobs.get(job) ?? NONE, outcome)) };
  });
}

export function useOutcomes(job: Job | null) {
  return useJobs(({ jobs }) => (job === null ? undefined : jobs.get(job)) ?? NONE);
}

export function isGoing(state: RunState | undefined) {
  return state === "running" || state === "paused" || state === "waiting";
}

export function useRun(id: number | null) {
  const query = useRead("get_run", id === null ? null : { id });
  const reported = useOutcomes(id);
  const stored = query.data;
  const run =
    stored && isGoing(stored.state) ? { ...stored, steps: reported.reduce(withOutcome, stored.steps) } : stored;
  return { query, run };
}
