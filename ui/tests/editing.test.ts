import assert from "node:assert/strict";
import { test } from "node:test";
import type { Step } from "../src/backend";
import { type Row, savedStepAt, withoutPasswords } from "../src/route/drafts";
import { ACTIONS, depthsOf, newStep } from "../src/route/forms";

const fill = (id: number, text: string): Step => ({ ...newStep(ACTIONS.fill), id, action: { verb: "fill", text } });
const rowOf = (step: Step, secret?: string): Row => ({ key: String(step.id), step, secret });

test("an unsaved password is not written to disk", () => {
  const rows = [
    rowOf(fill(1, "Ada")),
    rowOf(fill(2, "open-sesame"), "{{secret:a}}"),
    rowOf(fill(3, "{{secret:pin}}"), "{{secret:b}}"),
  ];
  const kept = withoutPasswords({ baseVersion: 1, url: "", declared: [], rows }).rows;
  assert.deepEqual(
    kept.map(({ step }) => step),
    [fill(1, "Ada"), fill(2, "{{secret:a}}"), fill(3, "{{secret:pin}}")],
  );
});

test("a run goes only as far as the steps are as they were saved", () => {
  const saved = [fill(1, "a"), fill(2, "b"), fill(3, "c")];
  const rows = [fill(1, "a"), fill(0, "new"), fill(2, "b")].map((step) => rowOf(step));
  assert.deepEqual(
    [0, 1, 2].map((at) => savedStepAt(rows, saved, at)?.id),
    [1, 2, undefined],
  );
});

test("blocks are indented, and a stray end is not", () => {
  const { each, click, end } = ACTIONS;
  assert.deepEqual(depthsOf([each, ACTIONS.if, click, end, end, end, click].map(newStep)), [0, 1, 2, 1, 0, 0, 0]);
});
