// What several tests and tools do in the window.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { named, SCRATCH, type Studio, xdotool } from "./studio";
import { until } from "./until";

export const DEMO = "Download the invoice for a month";

/** axe must find nothing. With PICTURES set to a folder, the view is also saved there at both ends of its sizes. */
export async function inspect(studio: Studio, view: string): Promise<void> {
  assert.deepEqual(await studio.violations(), [], view);
  if (!process.env.PICTURES) return;
  for (const [width, height] of [
    [1024, 680],
    [1600, 1000],
  ] as const) {
    await studio.resize(width, height);
    await xdotool("sleep", 0.4);
    writeFileSync(join(process.env.PICTURES, `${view}-${width}.png`), await studio.driver.screenshot());
  }
  await studio.resize(1440, 900);
}

/** Opens the demo's route, on the original design and with no repair pending. */
export async function openDemo(studio: Studio): Promise<string> {
  const { route } = await studio.ask("reset_demo", { relearn: false });
  await studio.click(DEMO, named("Routes"));
  await studio.sees(named("Route"), DEMO);
  await studio.fill("month", "2026-11");
  return route;
}

export async function newestRun(studio: Studio): Promise<number> {
  const runs = await studio.ask("list_runs", { route: null, state: null, origin: null, before: null, limit: 1 });
  return runs[0]?.id ?? 0;
}

/** Presses the button, and waits for the run that it starts to come to that state. */
export async function run(studio: Studio, state = "Done", button = "Run"): Promise<number> {
  const id = (await newestRun(studio)) + 1;
  await studio.click(button, named("Run the route"));
  await comesTo(studio, state, id);
  return id;
}

/** Waits for the run to come to rest, in that state. */
export async function comesTo(studio: Studio, state: string, run?: number): Promise<void> {
  const id = run ?? (await newestRun(studio));
  await studio.sees(
    named("Last run"),
    new RegExp(`Run ${id}\\b[^]*(Done|Broken|Stopped|Paused|Waiting|Nothing sent)`, "i"),
  );
  assert.match(await studio.text(named("Last run")), new RegExp(state, "i"), await studio.text(named("Route")));
}

/** Waits until the live view shows this address, and a picture with more than one colour. */
export async function showsPage(studio: Studio, address: string): Promise<void> {
  await until(`the live view to show ${address}`, () =>
    studio.driver.run((end) => {
      const canvas = document.querySelector("canvas");
      const pixels = canvas?.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height).data ?? [];
      const isThere = document.querySelector<HTMLInputElement>('[aria-label="Address"]')?.value.endsWith(end);
      return isThere && canvas?.clientWidth && new Set(pixels.slice(0, 1280 * 4 * 200)).size > 20;
    }, address),
  );
}

export async function startRecording(studio: Studio, task: string, url: string): Promise<void> {
  await studio.click("New route");
  await studio.fill("Task", task);
  await studio.fill("Start address", url);
  await studio.click("Start recording");
  await studio.has(named("Page"));
}

export async function learn(
  studio: Studio,
  task: string,
  url: string,
  steps: string,
  ...options: string[]
): Promise<string> {
  const file = join(SCRATCH, "steps.txt");
  writeFileSync(file, steps);
  const { route } = JSON.parse(
    await studio.command("learn", task, "--url", url, "--steps", file, "--json", ...options),
  );
  await studio.click(task, named("Routes"));
  await studio.sees(named("Route"), task);
  return route;
}

export async function addStep(studio: Studio, kind: string, before?: number): Promise<void> {
  if (before) await studio.click(`Actions for step ${before}`);
  await studio.click(before ? "Insert a step before" : "Add a step");
  await studio.click(kind, "[role=dialog]");
  await studio.has("[role=dialog]", false);
}

export async function pointStep(studio: Studio, css: string, shown: string): Promise<void> {
  await studio.click("Point at the target");
  await studio.pointAt(css);
  await studio.sees(named("Steps"), shown);
}

export async function saveEdits(studio: Studio): Promise<void> {
  await studio.click("Save", named("Unsaved edits"));
  await until("the edits to be saved", async () => {
    const unsaved = await studio.text(named("Unsaved edits"));
    if (unsaved) throw new Error(unsaved);
    return true;
  });
}
