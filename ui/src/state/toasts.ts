import { create } from "zustand";
import { asEngineError } from "../backend";

export interface Toast {
  id: number;
  text: string;
  failed?: boolean;
  undo?: () => void;
  /** Its undo is of an unsaved edit, and ends when that is saved. */
  ofDraft?: boolean;
}

const SHOWN_MS = 4000;
const MOST = 3;
let lastId = 0;

export const useToasts = create<{ toasts: Toast[] }>(() => ({ toasts: [] }));

export function dismissToasts(which: (toast: Toast) => unknown) {
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((shown) => !which(shown)) }));
}

export const dismissToast = (id: number) => dismissToasts((shown) => shown.id === id);

/** A failure or an offer to undo stays until it is dismissed. */
export function toast(text: string, more: Pick<Toast, "failed" | "undo" | "ofDraft"> = {}) {
  const id = ++lastId;
  useToasts.setState(({ toasts }) => ({
    toasts: [...toasts.filter((shown) => shown.undo || shown.text !== text), { id, text, ...more }].slice(-MOST),
  }));
  if (!more.failed && !more.undo) setTimeout(() => dismissToast(id), SHOWN_MS);
}

/** For work that has no form of its own to show a failure in. */
export async function attempt<T>(work: Promise<T>): Promise<T | undefined> {
  try {
    return await work;
  } catch (thrown) {
    toast(asEngineError(thrown).message, { failed: true });
    return undefined;
  }
}

export function copy(text: string) {
  return attempt(navigator.clipboard.writeText(text).then(() => toast("Copied")));
}
