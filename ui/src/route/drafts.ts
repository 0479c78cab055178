// Unsaved edits, by route id. They are kept on disk, so leaving the route or closing the window loses none.
import { create } from "zustand";
import { persist } from "zustand/middleware";
import type { RouteDetail, RouteInput, Step, StepDetail } from "../backend";

export interface Row {
  /** A new step has no id until it is saved. */
  key: string;
  step: Step;
}

export interface Draft {
  baseVersion: number;
  url: string;
  declared: RouteInput[];
  rows: Row[];
}

export const useDrafts = create(persist((): Record<number, Draft | undefined> => ({}), { name: "drafts" }));

export const setDraft = (route: number, draft: Draft | undefined) => useDrafts.setState({ [route]: draft });
export const same = (one: unknown, other: unknown) => JSON.stringify(one) === JSON.stringify(other);

function untouched(route: RouteDetail): Draft {
  return {
    baseVersion: route.shown_version,
    url: route.url,
    declared: route.typed_inputs,
    rows: route.details.map(({ step }) => ({ key: String(step.id), step })),
  };
}

export function useEditor(route: RouteDetail) {
  const draft = useDrafts((drafts) => drafts[route.id]);

  function edit(change: (draft: Draft) => Partial<Draft>) {
    const before = useDrafts.getState()[route.id] ?? untouched(route);
    const after = { ...before, ...change(before) };
    setDraft(route.id, same(after, untouched(route)) ? undefined : after);
  }

  return {
    ...(draft ?? untouched(route)),
    savedDetail: (step: Step): StepDetail | undefined => route.details.find((detail) => detail.step.id === step.id),
    setUrl: (url: string) => edit(() => ({ url })),
    setDeclared: (declared: RouteInput[]) => edit(() => ({ declared })),
    change: (key: string, change: Partial<Step>) =>
      edit(({ rows }) => ({
        rows: rows.map((row) => (row.key === key ? { key, step: { ...row.step, ...change } } : row)),
      })),
    remove: (key: string) => edit(({ rows }) => ({ rows: rows.filter((row) => row.key !== key) })),
    /** Inserts the row, or moves it if it is there already. */
    place: (row: Row, at: number) =>
      edit(({ rows }) => ({ rows: rows.filter(({ key }) => key !== row.key).toSpliced(at, 0, row) })),
  };
}

export type Editor = ReturnType<typeof useEditor>;
