// What the shell does with the desktop: files, the clipboard, and the program that opens a download.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { openDemo, run, startRecording } from "./support/scenes";
import { serveSite } from "./support/site";
import { named, OPENED, SCRATCH, type Studio } from "./support/studio";
import { until } from "./support/until";

const written = (path: string) => until(path, () => existsSync(path) && readFileSync(path, "utf8"));

export async function takeResultAway(studio: Studio): Promise<void> {
  await openDemo(studio);
  await run(studio);
  const path = join(SCRATCH, "result.json");
  await studio.chooseFile("Save to a file…", path);
  assert.equal(JSON.parse(await written(path)).balance, "€142.80");

  await studio.click("Open", named("Result"));
  assert.match(readFileSync(await written(OPENED), "latin1"), /^%PDF/);

  await studio.click("Copy balance");
  await studio.sees("body", "Copied");
  await startRecording(studio, "Paste a sum", `${(await serveSite()).url}/desk`);
  await studio.clickInPage("#note");
  await studio.press("ctrl+v");
  await studio.sees(named("Steps"), "€142.80");
  await studio.click("Discard");
  await studio.click("Discard it");
  await studio.has(named("Needs you"));
}
