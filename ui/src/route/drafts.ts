// Unsaved edits, by route id. They are kept on disk, so leaving the route or closing the window loses none.
import { create } from "zustand";
import { persist } from "zustand/middleware";
import type { BrowserSetup, RouteDetail, RouteInput, Step, StepDetail } from "../backend";

export const USUAL_BROWSER: BrowserSetup = { window: null, locale: null, zone: null, visible: false };

export interface Row {
  /** A new step has no id until it is saved. */
  key: string;
  step: Step;
  /** The text of the saved step, if that names a secret. */
  secret?: string;
}

export interface Draft {
  baseVersion: number;
  url: string;
  declared: RouteInput[];
  /** Absent while it is as saved. */
  browser?: BrowserSetup;
  rows: Row[];
}

type Drafts = Record<number, Draft | undefined>;

const secretOf = ({ action }: Step) =>
  action.verb === "fill" && /^\{\{(secret|totp):/.test(action.text) ? action.text : undefined;

/** What may be written to disk. A password becomes a secret only when the edit is saved. */
export function withoutPasswords(draft: Draft): Draft {
  const hidden = (row: Row): Row => {
    const { action, target } = row.step;
    const isSecret = row.secret || target?.fingerprint?.input_type === "password";
    if (!isSecret || action.verb !== "fill" || /^\{\{[^{}]*\}\}$/.test(action.text)) return row;
    return { ...row, step: { ...row.step, action: { ...action, text: row.secret ?? "" } } };
  };
  return { ...draft, rows: draft.rows.map(hidden) };
}

export const useDrafts = create(
  persist((): Drafts => ({}), {
    name: "drafts",
    partialize: (drafts) =>
      Object.fromEntries(Object.entries(drafts).map(([id, draft]) => [id, draft && withoutPasswords(draft)])),
  }),
);

export const setDraft = (route: number, draft: Draft | undefined) => useDrafts.setState({ [route]: draft });
export const same = (one: unknown, other: unknown) => JSON.stringify(one) === JSON.stringify(other);

function untouched(route: RouteDetail): Draft {
  return {
    baseVersion: route.shown_version,
    url: route.url,
    declared: route.typed_inputs,
    rows: route.details.map(({ step }) => ({
      key: String(step.id),
      step,
      secret: secretOf(step),
    })),
  };
}

/** The saved step in front of which a run has done what these rows say up to that place, and no more. */
export function savedStepAt(rows: Row[], saved: Step[], at: number): Step | undefined {
  return rows.slice(0, at).every(({ step }, place) => same(step, saved[place])) ? saved[at] : undefined;
}

export function useEditor(route: RouteDetail) {
  const draft = useDrafts((drafts) => drafts[route.id]);

  const savedBrowser = route.browser ?? USUAL_BROWSER;

  function edit(change: (draft: Draft) => Partial<Draft>) {
    const before = useDrafts.getState()[route.id] ?? untouched(route);
    const after = { ...before, ...change(before) };
    setDraft(route.id, same(after, untouched(route)) ? undefined : after);
  }

  return {
    ...(draft ?? untouched(route)),
    savedDetail: (step: Step): StepDetail | undefined => route.details.find((detail) => detail.step.id === step.id),
    setUrl: (url: string) => edit(() => ({ url })),
    browser: draft?.browser ?? savedBrowser,
    setBrowser: (browser: BrowserSetup) => edit(() => ({ browser: same(browser, savedBrowser) ? undefined : browser })),
    setDeclared: (declared: RouteInput[]) => edit(() => ({ declared })),
    change: (key: string, change: (step: Step) => Step) =>
      edit(({ rows }) => ({ rows: rows.map((row) => (row.key === key ? { ...row, step: change(row.step) } : row)) })),
    remove: (key: string) => edit(({ rows }) => ({ rows: rows.filter((row) => row.key !== key) })),
    /** Inserts the row, or moves it if it is there already. */
    place: (row: Row, at: number) =>
      edit(({ rows }) => ({ rows: rows.filter(({ key }) => key !== row.key).toSpliced(at, 0, row) })),
  };
}

export type Editor = ReturnType<typeof useEditor>;
