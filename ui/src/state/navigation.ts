import { create } from "zustand";
import { persist } from "zustand/middleware";

import { dismissToasts } from "./toasts";

export type View =
  | { kind: "start" }
  | { kind: "route"; name: string }
  | { kind: "screen"; id: number }
  | { kind: "repairs"; id?: number }
  | { kind: "runs"; id?: number }
  | { kind: "batches"; id?: number }
  | { kind: "schedules" }
  | { kind: "deliveries" }
  | { kind: "trace"; path: string }
  | { kind: "sites" }
  | { kind: "agents" };

export type Modal = "palette" | "record";

export const useNavigation = create(
  persist((): { view: View; modal: Modal | null } => ({ view: { kind: "start" }, modal: null }), {
    name: "view",
    // A screen does not outlive its engine.
    partialize: ({ view }) => (view.kind === "screen" ? {} : { view }),
  }),
);

export function show(view: View) {
  // What failed was done in the view that is left.
  dismissToasts(({ failed }) => failed);
  useNavigation.setState({ view, modal: null });
}

export const showModal = (modal: Modal | null) => useNavigation.setState({ modal });
