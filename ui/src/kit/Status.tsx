// Each state has its own shape and word, so that colour is never the only sign.
import clsx from "clsx";
import {
  Ban,
  Circle,
  CircleCheck,
  CircleDashed,
  CircleHelp,
  CirclePause,
  CircleStop,
  CircleX,
  Clock,
  FlaskConical,
  Hand,
  History,
  LoaderCircle,
  type LucideIcon,
  Wrench,
} from "lucide-react";
import type { RepairState, RunState, StepState } from "../backend";
import { Badge, type Tone } from "./Notice";

export type State = RunState | StepState | RepairState | "idle" | "unknown";

const STATES: Record<State, [word: string, icon: LucideIcon, tone: Tone]> = {
  idle: ["Not run", Circle, "muted"],
  running: ["Running", LoaderCircle, "info"],
  paused: ["Paused", CirclePause, "info"],
  waiting: ["Waiting", Hand, "warn"],
  done: ["Done", CircleCheck, "good"],
  rehearsed: ["Nothing sent", FlaskConical, "info"],
  unknown: ["Unknown", CircleHelp, "warn"],
  broken: ["Broken", CircleX, "bad"],
  stopped: ["Stopped", CircleStop, "muted"],
  passed: ["Passed", CircleCheck, "good"],
  healed: ["Healed", Wrench, "warn"],
  repaired: ["Repaired", Wrench, "warn"],
  skipped: ["Skipped", CircleDashed, "muted"],
  failed: ["Failed", CircleX, "bad"],
  pending: ["Pending", Clock, "warn"],
  approved: ["Approved", CircleCheck, "good"],
  rejected: ["Rejected", Ban, "bad"],
  superseded: ["Superseded", History, "muted"],
};
const INKS = { good: "text-good", warn: "text-warn", bad: "text-bad", info: "text-info", muted: "text-muted" };

export const stateWord = (state: State) => STATES[state][0];

export function StateIcon({ state, className }: { state: State; className?: string }) {
  const [word, Icon, tone] = STATES[state];
  return (
    <Icon
      role="img"
      aria-label={word}
      className={clsx(INKS[tone], state === "running" && "motion-safe:animate-spin", className)}
    />
  );
}

export function StateBadge({ state }: { state: State }) {
  const [word, , tone] = STATES[state];
  return <Badge tone={tone}>{word}</Badge>;
}
