import { create } from "zustand";
import { type Event, listen, type Method } from "../backend";
import { noteOutcome } from "./progress";
import { queries, reread } from "./queries";

/** Why the engine cannot be reached, while it cannot. */
export const useOutage = create<{ reason: string | null }>(() => ({ reason: null }));

const CHANGES: Record<Exclude<Event["kind"], "step" | "missed">, Method[]> = {
  routes: [
    "list_routes",
    "get_route",
    "list_versions",
    "list_sites",
    "list_runs",
    "list_repairs",
    "get_repair",
    "list_batches",
    "get_batch",
    "list_concerns",
    "list_schedules",
    "list_notifiers",
  ],
  repairs: ["list_concerns", "list_repairs", "get_repair", "list_routes", "get_route"],
  sites: ["list_sites", "hello"],
  jobs: ["list_jobs"],
  agents: ["get_endpoint", "list_client_setups", "list_agent_calls"],
  screens: ["list_screens", "get_recording"],
  schedules: ["list_schedules", "list_concerns"],
  deliveries: ["list_notifiers", "list_deliveries", "list_concerns"],
  batch: ["list_batches", "get_batch", "list_concerns"],
  run: [
    "list_concerns",
    "list_readings",
    "list_runs",
    "get_run",
    "list_routes",
    "get_route",
    "hello",
    "list_schedules",
  ],
};

/** A burst of events costs one read of each thing. */
function gatherer(gatherMs: number) {
  const changed = new Set<Method>();
  return (methods: Method[]) => {
    if (changed.size === 0) {
      setTimeout(() => {
        changed.forEach(reread);
        changed.clear();
      }, gatherMs);
    }
    for (const method of methods) changed.add(method);
  };
}
const rereadSoon = gatherer(30);
/** A long batch may take longer to read than its next row to end. */
const rereadInAWhile = gatherer(700);

export function followEngine() {
  listen((news) => {
    if (news.kind === "disconnected") return useOutage.setState({ reason: news.reason });
    if (news.kind === "connected") useOutage.setState({ reason: null });
    if (news.kind === "connected" || news.event.kind === "missed") {
      queries.cancelQueries().then(() => queries.invalidateQueries());
    } else if (news.event.kind === "step") {
      noteOutcome(news.event.run ?? news.event.task, news.event.outcome);
    } else if (news.event.kind === "batch" && news.event.batch.state === "running") {
      rereadSoon(["list_batches"]);
      rereadInAWhile(["get_batch"]);
    } else {
      rereadSoon(CHANGES[news.event.kind]);
    }
  });
}
