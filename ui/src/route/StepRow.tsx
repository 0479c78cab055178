import clsx from "clsx";
import { Ellipsis, GitBranch, GripVertical, type LucideIcon, Repeat, Route, TriangleAlert } from "lucide-react";
import { type ComponentProps, type KeyboardEvent, type ReactNode, useEffect, useRef } from "react";
import type { Step, StepDetail, StepOutcome } from "../backend";
import { IconButton } from "../kit/Button";
import { duration } from "../kit/format";
import { Menu } from "../kit/Menu";
import { Badge } from "../kit/Notice";
import { StateIcon } from "../kit/Status";
import type { Command } from "../state/commands";
import { ACTIONS, titleOf } from "./forms";
import { Intent } from "./Intent";

interface Props {
  number: number;
  /** How many blocks it lies in. */
  depth: number;
  step: Step;
  saved: StepDetail | undefined;
  edited: boolean;
  outcome: StepOutcome | undefined;
  /** The run is paused in front of it. */
  paused: boolean;
  commands: Command[];
  grip: ComponentProps<"span">;
  dropMark: "above" | "below" | undefined;
  open: boolean;
  onFocus: () => void;
  onToggle: () => void;
  children: ReactNode;
}

const BLOCK_ICONS: Partial<Record<Step["action"]["verb"], LucideIcon>> = { each: Repeat, if: GitBranch, call: Route };

/** Its checks. A step that has none shows its line instead, where its intent leaves things out. */
function gist({ step: { action, intent, sketch }, checks, line, sends }: StepDetail) {
  if (sketch) return sketch.held ? `Only rehearsed: ${sends.join(", ")}` : "Not tried yet";
  const saysMore = "listing" in action || action.verb === "call" || intent === ACTIONS[action.verb].label;
  return checks.join(", ") || (saysMore && action.verb !== "end" ? line : "");
}

function focusNeighbour(event: KeyboardEvent) {
  const row = event.currentTarget.closest("li");
  const neighbours: Record<string, Element | null | undefined> = {
    ArrowDown: row?.nextElementSibling,
    ArrowUp: row?.previousElementSibling,
  };
  const neighbour = neighbours[event.key];
  if (!neighbour || event.altKey) return;
  event.preventDefault();
  neighbour.querySelector("button")?.focus();
}

export function StepRow({
  number,
  depth,
  step,
  saved,
  edited,
  outcome,
  paused,
  commands,
  grip,
  dropMark,
  open,
  onFocus,
  onToggle,
  children,
}: Props) {
  const row = useRef<HTMLLIElement>(null);
  const BlockIcon = BLOCK_ICONS[step.action.verb];
  const state = paused ? "paused" : (outcome?.state ?? "idle");
  const current = state === "running" || state === "paused";
  useEffect(() => {
    if (current || open) row.current?.scrollIntoView({ block: "nearest" });
  }, [current, open]);

  return (
    <li
      ref={row}
      aria-current={current && "step"}
      onFocus={onFocus}
      className={clsx("relative border-b", open && "bg-panel")}
    >
      {dropMark && (
        <div
          className={clsx("absolute inset-x-0 z-10 h-0.5 bg-accent", dropMark === "above" ? "-top-px" : "-bottom-px")}
        />
      )}
      {/* The padding keeps the menu's button from under a scroll bar that lies over the list. */}
      <div className={clsx("group relative flex items-start pr-3", current ? "bg-info-wash" : "hover:bg-panel")}>
        <span
          aria-hidden
          title="Drag to move"
          className="absolute inset-y-0 flex w-3 cursor-grab touch-none items-center text-muted opacity-0 group-hover:opacity-100"
          {...grip}
        >
          <GripVertical className="size-3!" />
        </span>
        <button
          type="button"
          aria-expanded={open}
          onClick={onToggle}
          onKeyDown={focusNeighbour}
          className="flex min-w-0 flex-1 gap-2 py-1.5 pr-1 pl-3 text-left"
        >
          <StateIcon state={state} className="mt-0.75" />
          <span className="min-w-4 text-right text-muted tabular-nums">{number}</span>
          {depth > 0 && <span aria-hidden className="block-rules -my-1.5 shrink-0" style={{ width: depth * 14 - 8 }} />}
          {BlockIcon && <BlockIcon className="mt-0.75 text-accent" />}
          <span className="min-w-0 flex-1">
            <span className={clsx("wrap-anywhere", open ? "font-medium" : "line-clamp-2")}>
              <Intent text={titleOf(step)} />
            </span>
            {!open && !edited && (
              <span className={clsx("block truncate text-small leading-4", step.sketch ? "text-warn" : "text-muted")}>
                {saved && <Intent text={gist(saved)} />}
              </span>
            )}
          </span>
          <span className="flex h-5 items-center gap-1">
            {saved?.weakness && !step.sketch && (
              <TriangleAlert role="img" aria-label="May not replay well" className="text-warn" />
            )}
            {edited && <Badge tone="info">{saved ? "edited" : "new"}</Badge>}

            {saved?.pending_repair != null && <Badge tone="warn">repair</Badge>}
            {step.risky && <Badge tone="bad">risky</Badge>}
            {step.optional && <Badge>optional</Badge>}
            {outcome && !current && (
              <span className="ml-1 whitespace-nowrap text-muted text-small tabular-nums">
                {state === "skipped" ? "skipped" : duration(outcome.took_ms)}
              </span>
            )}
          </span>
        </button>
        <Menu commands={commands}>
          <IconButton icon={Ellipsis} label={`Actions for step ${number}`} className="mt-1" />
        </Menu>
      </div>
      {open && children}
    </li>
  );
}
