import { create } from "zustand";
import { type Event, listen, type Method } from "../backend";
import { noteOutcome } from "./progress";
import { queries, reread } from "./queries";

/** Why the engine cannot be reached, while it cannot. */
export const useOutage = create<{ reason: string | null }>(() => ({ reason: null }));

const CHANGES: Record<Exclude<Event["kind"], "step" | "missed">, Method[]> = {
  routes: ["list_routes", "get_route", "list_versions", "list_sites", "list_runs", "list_repairs", "get_repair"],
  repairs: ["list_repairs", "get_repair", "list_routes", "get_route"],
  sites: ["list_sites", "hello"],
  jobs: ["list_jobs"],
  agents: ["get_endpoint", "list_client_setups", "list_agent_calls"],
  screens: ["list_screens", "get_recording"],
  run: ["list_runs", "get_run", "list_routes", "get_route", "hello"],
};
const GATHER_MS = 30;
const changed = new Set<Method>();

/** A burst of events costs one read of each thing. */
function rereadSoon(methods: Method[]) {
  if (changed.size === 0) {
    setTimeout(() => {
      changed.forEach(reread);
      changed.clear();
    }, GATHER_MS);
  }
  for (const method of methods) changed.add(method);
}

export function followEngine() {
  listen((news) => {
    if (news.kind === "disconnected") return useOutage.setState({ reason: news.reason });
    if (news.kind === "connected") useOutage.setState({ reason: null });
    if (news.kind === "connected" || news.event.kind === "missed") {
      queries.cancelQueries().then(() => queries.invalidateQueries());
    } else if (news.event.kind === "step") {
      noteOutcome(news.event.run ?? news.event.task, news.event.outcome);
    } else {
      rereadSoon(CHANGES[news.event.kind]);
    }
  });
}
