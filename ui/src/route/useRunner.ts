import { useState } from "react";
import { create } from "zustand";
import { type RouteDetail, type RunCommand, request } from "../backend";
import { isGoing, useRun } from "../data/progress";
import { useRead, useWrite } from "../data/queries";
import { attempt } from "../state/toasts";
import { useDrafts } from "./drafts";

const LISTED_RUNS = 50;

interface Setup {
  inputs?: Record<string, string>;
  profile?: string;
}

/** What was typed for each route. Inputs can be private, so this lasts only as long as the window. */
const useSetups = create<Record<string, Setup | undefined>>(() => ({}));

export const suggest = (route: string, change: Setup) =>
  useSetups.setState((setups) => ({ [route]: { ...setups[route], ...change } }));

/** A route's newest run, whoever started it and in the chosen profile if there is one, and the means to start and steer one. */
export function useRunner(route: RouteDetail) {
  const runs = useRead("list_runs", { route: route.name, state: null, origin: null, before: null, limit: LISTED_RUNS });
  const setup = useSetups((setups) => setups[route.name]);
  const newest = runs.data?.find(({ profile }) => !setup?.profile || profile === setup.profile);
  const { run } = useRun(newest?.id ?? null);
  const starting = useWrite("start_run");
  const set = (change: Setup) => suggest(route.name, change);

  // Kept while the next run loads, so that the fields do not blink.
  const [lastInputs, setLastInputs] = useState(run?.inputs);
  if (run && run.inputs !== lastInputs) setLastInputs(run.inputs);
  const inputs = Object.fromEntries(
    // A default such as "last month" must not give way to what it came to last time.
    route.typed_inputs.map(({ name, default: usual }) => [
      name,
      setup?.inputs?.[name] ?? (usual === null ? lastInputs?.[name] : "") ?? "",
    ]),
  );
  const profile = setup?.profile ?? newest?.profile ?? route.profile ?? "default";
  const going = isGoing(newest?.state);
  // A run takes the saved steps, which are then not those on the screen.
  const hasEdits = useDrafts((drafts) => drafts[route.id] !== undefined);
  const runSetup = {
    // An empty field is left out, so that the engine says what is missing.
    inputs: Object.fromEntries(Object.entries(inputs).filter(([, value]) => value !== "")),
    profile: profile || null,
  };

  // The last run has its dates worked out, and a schedule that took them would never move on.
  const isWorkedOut = (name: string) =>
    setup?.inputs?.[name] === undefined &&
    route.typed_inputs.some((input) => input.name === name && input.kind.type === "date");
  const lastingInputs = Object.fromEntries(Object.entries(inputs).filter(([name]) => !isWorkedOut(name)));

  const control = (command: RunCommand) => newest && attempt(request("control_run", { run: newest.id, command }));
  function start(pauseBefore: number | null, kind: "real" | "dry" | "rehearsal" = "real", append?: string) {
    if (starting.isPending) return;
    starting.mutate({
      route: route.name,
      ...runSetup,
      pause_before: pauseBefore,
      restart: false,
      dry_run: kind === "dry",
      rehearse: kind === "rehearsal",
      append,
    });
  }

  return {
    runs,
    run,
    state: newest?.state,
    going,
    hasEdits,
    inputs,
    lastingInputs,
    profile,
    runSetup,
    starting,
    control,
    setInput: (name: string, value: string) => set({ inputs: { ...lastingInputs, [name]: value } }),
    setProfile: (profile: string) => set({ profile }),
    play: () => (going ? control({ kind: "resume" }) : start(null)),
    playInto: (file: string) => start(null, "real", file),
    dryRun: () => start(null, "dry"),
    rehearse: () => start(null, "rehearsal"),
    step: () => (going ? control({ kind: "step" }) : start(route.details[0]?.step.id ?? null)),
    runTo: (step: number) => (going ? control({ kind: "run_to", step_id: step }) : start(step)),
  };
}

export type Runner = ReturnType<typeof useRunner>;
