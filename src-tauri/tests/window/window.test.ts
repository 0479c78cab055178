// One window serves all of these, as starting it and learning the demo take most of the time. Each sets its own scene.

import assert from "node:assert/strict";

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, beforeEach, test } from "node:test";
import { buildLoop, callUnderCondition, keepSchedule, repairRow, runBatch, setUpSignIn } from "./chores";
import { takeResultAway } from "./desktop";
import { exportAndImport, openTrace } from "./files";
import { hideSecret, recordQuickly, refuseMisfits } from "./operations";
import { recordAndReplay } from "./recording";
import {
  keepSites,
  repairFarDown,
  settlePayment,
  settleRow,
  signInByHand,
  signInForRun,
  storeSecret,
} from "./settling";
import { callAsAgent } from "./support/agent";
import { DEMO, inspect, newestRun, openDemo, run, showsPage, startRecording } from "./support/scenes";
import { serveSite } from "./support/site";
import { named, Studio } from "./support/studio";
import { until } from "./support/until";
import { liveThrough } from "./walkthrough";

const studio = await Studio.prepare({ dark: process.env.THEME === "dark" });
after(() => studio.close());
await studio.open();
// What a test that failed has left behind must not fail the next.
beforeEach(async () => {
  await studio.press("Escape");
  // A notice with Undo stays until it is dismissed, and would cover the controls in its corner.
  await studio.driver.run(() => {
    for (const button of document.querySelectorAll<HTMLElement>("[aria-label=Notifications] [aria-label=Dismiss]"))
      button.click();
  });
  for (const { id } of await studio.ask("list_screens", {})) await studio.ask("close_screen", { id });
});

afterEach(async ({ name }) => {
  const folder = process.env.PICTURES;
  if (folder) writeFileSync(join(folder, `end of ${name}.png`), await studio.driver.screenshot());
});

async function inspectPlaces(state: string): Promise<void> {
  for (const place of ["Repairs", "Runs", "Batches", "Schedules", "Sites", "Agents"]) {
    await studio.click(place, named("Sidebar"));
    await studio.sees("h1", place);
    await inspect(studio, `${place.toLowerCase()}-${state}`);
  }
}

test("the empty views are accessible", async () => {
  await inspect(studio, "start");
  await inspectPlaces("empty");
});

test("the demo runs in the live view, twice in a row", async () => {
  await studio.click("Start");
  await studio.click("Try the demo");
  await studio.sees(named("Route"), DEMO);
  await inspect(studio, "route-new");
  for (const _ of [1, 2]) {
    await run(studio);
    await showsPage(studio, "/invoices/past");
    await studio.sees(named("Result"), "€142.80");
  }
  await inspect(studio, "route-run");
});

test("a route is recorded and replayed", () => recordAndReplay(studio));

test("a paged payment is recorded, edited, broken, repaired and approved", () => liveThrough(studio));

test("a quick person's steps get their own checks, in any script", () => recordQuickly(studio));
test("a stored secret is painted over in the live view", () => hideSecret(studio));
test("input that does not fit is refused", () => refuseMisfits(studio));

test("a step is edited by pointing, and the old version restored", async () => {
  const route = await openDemo(studio);
  const target = async () => (await studio.ask("get_route", { route, version: null })).details[4]?.step.target?.query;
  await run(studio);
  await studio.click("Open the invoices", named("Steps"));
  await studio.click("Point at the target");
  await studio.pointAt('a[href="/tariff"]');
  await studio.sees(named("Steps"), 'link "Tariff"');
  await inspect(studio, "route-editing");
  await studio.click("Save", named("Unsaved edits"));
  await studio.has(named("Unsaved edits"), false);
  assert.equal(await target(), 'link "Tariff"');
  await studio.click("Stop");
  await studio.click("Versions");
  await studio.click("Compare version 1");
  await studio.sees("[role=dialog]", "Tariff");
  await inspect(studio, "versions");
  await studio.click("Close");
  await studio.click("Restore version 1", "", 2);
  await studio.sees(named("Steps"), 'link "Invoices"');
  assert.equal(await target(), 'link "Invoices"');
  assert.equal((await studio.ask("list_versions", { route })).length, 3);
  await studio.click("Result");
});

test("a run takes inputs, is taken over for a sign-in, and is stopped", async () => {
  await openDemo(studio);
  await studio.fill("month", "2026-09");
  await run(studio);
  await studio.sees(named("Result"), /2026-09.*\.pdf/);
  const id = await run(studio, "Paused", "Step");
  await studio.click("Take over");
  await studio.has(named("Page"));
  await studio.clickInPage("#login");
  await studio.type("demo");
  await studio.press("Tab");
  await studio.type("amber-kite-4821");
  await studio.press("Return");
  await showsPage(studio, "/overview");
  await inspect(studio, "route-paused");
  await studio.click("Stop");
  await studio.sees(named("Last run"), /stopped/i);
  assert.deepEqual((await studio.ask("get_run", { id })).values, {});
});

test("an agent's run is watched", async () => {
  const route = await openDemo(studio);
  const id = (await newestRun(studio)) + 1;
  assert.match(await callAsAgent(studio.env, { task: route, inputs: { month: "2026-10" } }), /^done/);
  await studio.sees(named("Last run"), new RegExp(`Run ${id}\\b[^]*done`, "i"));
  await studio.sees(named("Result"), /2026-10.*\.pdf/);
  await showsPage(studio, "/invoices/past");
});

test("a result is saved to a file, opened, copied, and pasted into a page", () => takeResultAway(studio));

test("a broken run is repaired by pointing, and the repair redirected", async () => {
  const route = await openDemo(studio);
  await studio.ask("open_demo", { design: "reworked" });
  await run(studio, "Broken");
  await inspect(studio, "route-broken");
  await studio.click("Repair by pointing");
  await studio.pointAt("aside button");
  await studio.sees(named("Last run"), /done/i);
  const [repair] = await studio.ask("list_repairs", { route, all: false });
  assert.deepEqual([repair?.author, repair?.after_line], ["person", 'click button "Document archive"']);

  await studio.click("Repairs", named("Sidebar"));
  await studio.click("Choose another control");
  await studio.pointAt('a[href="/tariff"]');
  await studio.sees(named("Repair"), "Tariff");
  const pending = await studio.ask("list_repairs", { route, all: false });
  assert.deepEqual(
    pending.map(({ after_line }) => after_line),
    ['click link "Tariff"'],
  );
});

test("one repair is approved and another rejected", async () => {
  const route = await openDemo(studio);
  await studio.ask("open_demo", { design: "restyled" });
  await run(studio);
  const [second, first] = await studio.ask("list_repairs", { route, all: false });
  assert.ok(first && second, "the new design needs two repairs");
  await studio.click("Repairs", named("Sidebar"));
  await studio.sees(named("Repair"), first.change.before.intent);
  await inspect(studio, "repair");
  await studio.click("Approve", "", 2);
  await studio.sees(`${named("Repair")} h2`, second.change.before.intent);
  await studio.press("r");
  await until("the rejection", async () => (await studio.ask("get_repair", { id: second.id })).state === "rejected");
  const lines = (await studio.ask("get_route", { route, version: null })).details.map(({ line }) => line);
  assert.deepEqual([lines[first.step - 1], lines[second.step - 1]], [first.after_line, second.before_line]);
  await studio.ask("restore_version", { route, version: 1 });
});

test("a loop with a typed input is built by pointing, and its table saved", () => buildLoop(studio));
test("a typed read, a condition and a call are edited and run", () => callUnderCondition(studio));
test("a site gets a sign-in route, a seed for one profile, and sign-ins by hand", () => setUpSignIn(studio));
test("a batch is previewed, run, settled, resumed and saved", () => runBatch(studio));
test("a route gets a browser and a file, and its batch a repaired row", () => repairRow(studio));
test("a schedule is made, runs, and is paused and deleted", () => keepSchedule(studio));

test("a route is exported, previewed and imported", () => exportAndImport(studio));
test("a trace of a failed test is opened", () => openTrace(studio));

test("a payment that has left is not sent again by pointing", () => settlePayment(studio));
test("a long page is scrolled and pointed at, and its route is not retired meanwhile", () => repairFarDown(studio));
test("a waiting run goes on with a secret, and says what its table left out", () => storeSecret(studio));
test("a run that waits for a sign-in goes on once that is done by hand", () => signInForRun(studio));
test("a loop's unknown row is found from Start and marked", () => settleRow(studio));
test("a site is added with facts and a secret, and its sign-in route is not deleted unasked", () => keepSites(studio));

test("the full views are accessible", async () => {
  await openDemo(studio);
  await inspectPlaces("full");
  await studio.press("ctrl+k");
  await studio.has("[role=dialog]");
  await inspect(studio, "palette");
});

test("the window says that the engine has died, reconnects, and has kept a sign-in and a recording", async () => {
  const isSignedIn = await signInByHand(studio);
  await startRecording(studio, "Keep the day", `${(await serveSite()).url}/desk`);
  await studio.clickInPage("#done");
  await studio.sees(named("Steps"), "Tick");
  const { pid } = await studio.ask("hello", {});
  process.kill(pid, "SIGKILL");
  await studio.sees("main", "Reconnecting");
  await until("a new engine", async () => (await studio.ask("hello", {})).pid !== pid);
  await until("the notice to go", async () => !(await studio.text("main")).includes("Reconnecting"));
  await studio.sees("main", "The recording was cut off");
  await inspect(studio, "recording-cut-off");
  await studio.click("Go on recording");
  await showsPage(studio, "/desk");
  await studio.click("Save the route");
  await studio.sees(named("Last run"), /done/i);
  await isSignedIn();
});
