// What the panes beside the live view ask of it.
import { create } from "zustand";
import type { Aim, Locator, Pointing } from "../backend";

export interface PointingRequest {
  prompt: string;
  aim: Aim;
  /** If this fails, the person is told why and can point again. */
  pick: (at: Pointing) => Promise<unknown>;
}

export const usePointing = create<{ asked: PointingRequest | null; outlined: Locator | null }>(() => ({
  asked: null,
  outlined: null,
}));

export const askToPoint = (asked: PointingRequest) => usePointing.setState({ asked });
export const stopPointing = () => usePointing.setState({ asked: null });
export const outline = (outlined: Locator | null) => usePointing.setState({ outlined });
