// Batches, schedules, and routes with inputs, tables and blocks.

import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { inspect, newestRun, openDemo } from "./support/scenes";
import { serveSite } from "./support/site";
import { named, SCRATCH, type Studio } from "./support/studio";
import { until } from "./support/until";

async function learn(studio: Studio, task: string, url: string, steps: string, ...options: string[]): Promise<string> {
  const file = join(SCRATCH, "steps.txt");
  writeFileSync(file, steps);
  const { route } = JSON.parse(
    await studio.command("learn", task, "--url", url, "--steps", file, "--json", ...options),
  );
  await studio.click(task, named("Routes"));
  await studio.sees(named("Route"), task);
  return route;
}

async function savedCsv(studio: Studio, button: string): Promise<string> {
  const path = join(SCRATCH, `${Date.now()}.csv`);
  await studio.click(button);
  await studio.answerFileDialog(path);
  return until("the file", () => existsSync(path) && readFileSync(path, "utf8"));
}

async function runAs(studio: Studio, way: string): Promise<void> {
  await studio.click("More ways to run");
  await studio.click(way);
}

export async function runBatch(studio: Studio): Promise<void> {
  const site = await serveSite();
  const steps = 'fill textbox "Guest" "{{guest}}"\nclick button "Add"';
  await learn(studio, "Add a guest", `${site.url}/guests`, steps, "--input", "guest=Zoe");
  site.posted.length = 0;
  await studio.fill("guest", "Yan");
  await runAs(studio, "Dry run");
  await studio.sees(named("Last run"), "Dry run");
  assert.deepEqual(site.posted, []);

  const file = join(SCRATCH, "guests.csv");
  writeFileSync(file, "Guest;Table\nAnn;1\n;2\n");
  await runAs(studio, "Run for each row");
  await studio.click("Choose…");
  await studio.answerFileDialog(file);
  await studio.sees("[role=alert]", "row 3 has no guest");
  writeFileSync(file, "Guest;Table\nAnn;1\nNobody;2\nBo;2\n");
  await studio.click("Read the file again");
  await studio.sees(named("Rows of the file"), "Nobody");
  await inspect(studio, "batch-new");
  await studio.click("Run 3 rows");
  await studio.sees(named("Batch"), /Broken.*2 of 3 rows passed, 1 unknown/s);
  assert.deepEqual(site.posted.toSorted(), ["/guest Ann", "/guest Bo", "/guest Nobody"]);
  await inspect(studio, "batch-unknown");

  await studio.click("Actions for row 3");
  await studio.click("mark as to do");
  await studio.click("Resume");
  await studio.sees(named("Progress"), "3 of 3 rows passed");
  assert.deepEqual(site.posted.slice(3), ["/guest Nobody"]);
  assert.equal(
    await savedCsv(studio, "Save as CSV"),
    "\ufeffrow,status,cause,guest\n2,done,,Ann\n3,done,,Nobody\n4,done,,Bo\n",
  );
}

export async function keepSchedule(studio: Studio): Promise<void> {
  await openDemo(studio);
  const before = await newestRun(studio);
  await runAs(studio, "Run on a schedule");
  await studio.fill("Cron pattern", "soon");
  await studio.sees(named("Times"), "no cron pattern");
  await studio.fill("Cron pattern", "30 7 * * MON");
  await studio.sees(named("Times"), /07:30.*Monday/);
  await inspect(studio, "schedule-new");
  await studio.fill("Cron pattern", "*/3 * * * * *");
  await studio.click("Save");
  await until("the scheduled run", async () => (await newestRun(studio)) > before);
  await studio.click("Pause schedule");
  await studio.sees(named("Schedules"), /month 2026-11.*Paused.*Done/s);
  await inspect(studio, "schedule-run");
  const run = await studio.ask("get_run", { id: before + 1 });
  assert.deepEqual([run.origin, run.values.balance], ["schedule", "€142.80"]);
  await studio.click("Delete schedule");
  await studio.sees("main", "No schedules yet");
}
