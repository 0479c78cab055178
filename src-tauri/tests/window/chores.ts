// Batches, schedules, and routes with inputs, tables and blocks.

import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  addStep,
  comesTo,
  DEMO,
  inspect,
  learn,
  newestRun,
  openDemo,
  pointStep,
  run,
  saveEdits,
} from "./support/scenes";
import { serveSite } from "./support/site";
import { named, SCRATCH, type Studio, xdotool } from "./support/studio";
import { until } from "./support/until";

async function savedCsv(studio: Studio, button: string): Promise<string> {
  const path = join(SCRATCH, `${Date.now()}.csv`);
  await studio.chooseFile(button, path);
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
  await studio.sees(named("Last run"), "Nothing sent");
  await runAs(studio, "Rehearse");
  await studio.sees(named("Held back"), /POST \/guest.*Yan/);
  await inspect(studio, "rehearsal");
  assert.deepEqual(site.posted, []);

  const file = join(SCRATCH, "guests.csv");
  writeFileSync(file, "Guest;Table\nAnn;1\n;2\n");
  await runAs(studio, "Run for each row");
  await studio.chooseFile("Choose…", file);
  await studio.sees("[role=alert]", "row 3 has no guest");
  writeFileSync(file, "Guest;Table\nAnn;1\nNobody;2\nBo;2\n");
  await studio.click("Read the file again");
  await studio.sees(named("Rows of the file"), "Nobody");
  await inspect(studio, "batch-new");
  await studio.click("Run 3 rows");
  await studio.sees(named("Batch"), /Broken.*2 of 3 rows passed, 1 unknown/s);
  assert.deepEqual(site.posted.toSorted(), ["/guest Ann", "/guest Bo", "/guest Nobody"]);
  await inspect(studio, "batch-unknown");

  await studio.click("Start", named("Sidebar"));
  await studio.click("guests.csv", named("Needs you"));
  await studio.click("Actions for row 3");
  await studio.click("mark as to do");
  await studio.click("Resume");
  await studio.sees(named("Progress"), "3 of 3 rows passed");
  assert.deepEqual(site.posted.slice(3), ["/guest Nobody"]);
  assert.equal(
    await savedCsv(studio, "Save as CSV"),
    "\ufeffrow,status,cause,guest,Table\n2,done,,Ann,1\n3,done,,Nobody,2\n4,done,,Bo,2\n",
  );
}

export async function repairRow(studio: Studio): Promise<void> {
  const site = await serveSite();
  const steps = 'input day date\nfill textbox "Guest" "{{guest}} {{day}}"\nclick button "Add"';
  const route = await learn(
    studio,
    "Seat a guest",
    `${site.url}/guests`,
    steps,
    "--input",
    "guest=Zoe",
    "--input",
    "day=2026-11-30",
  );
  await studio.command("run", route, "--input", "guest=Yan", "--input", "day=yesterday");
  await comesTo(studio, "Done");
  await runAs(studio, "Run on a schedule");
  const given = () =>
    studio.driver.run(() =>
      [...document.querySelectorAll<HTMLInputElement>("[role=dialog] input")].map(({ value }) => value).join(" "),
    );
  assert.match(await until("the inputs", async () => (await given()).includes("Yan") && given()), /^[^-]*$/);
  await studio.fill("day", "2026-11-30");
  await studio.sees("[role=dialog]", "Every run will take this same day");
  await inspect(studio, "schedule-fixed");
  await studio.press("Escape");

  await studio.click("Browser", named("Route"));
  await studio.choose("Window", "Tablet, 820 × 1180");
  await studio.fill("Time zone", "Asia/Tokyo");
  await inspect(studio, "browser-setup");
  await saveEdits(studio);
  const file = join(SCRATCH, "seats.csv");
  await runAs(studio, "Run and add the result");
  await studio.fill("Add the results to", file);
  await inspect(studio, "append-new");
  await studio.click("Run", "[role=dialog]");
  await until("the row", () => existsSync(file) && readFileSync(file, "utf8").includes("Yan"));
  await inspect(studio, "browser-tablet");
  await studio.choose("Window", "Usual, 1280 × 800");
  await saveEdits(studio);

  site.posted.length = 0;
  const fields = "<label>Code <input id=code></label><label>Person <input id=who></label>";
  site.pages["/guests"] = `${site.pages["/guests"]}`
    .replace(/<label>.*<.label>/, fields)
    .replace("guest.value", "who.value");
  writeFileSync(file, "Guest,Day\nAnn,2026-01-02\nBo,2026-01-03\n");
  await assert.rejects(studio.command("run", route, "--each", file));
  await studio.click("Start", named("Sidebar"));
  await studio.click("seats.csv", named("Needs you"));
  await inspect(studio, "batch-parked");
  await studio.click("Repair row 2");
  await studio.click("Repair by pointing");
  await inspect(studio, "batch-repair");
  await studio.pointAt("#who");
  await studio.sees(named("Progress"), "2 of 2 rows passed");
  assert.deepEqual(site.posted, ["/guest Ann 2026-01-02", "/guest Bo 2026-01-03"]);
}

export async function keepSchedule(studio: Studio): Promise<void> {
  await openDemo(studio);
  const before = await newestRun(studio);
  await runAs(studio, "Run on a schedule");
  await studio.fill("Cron pattern", "soon");
  await studio.sees(named("Times"), "no cron pattern");
  await studio.fill("Cron pattern", "30 7 * * MON");
  await studio.sees(named("Times"), /07:30.*Monday/);
  await studio.fill("Add the results to", join(studio.env.WAYMARK_HOME ?? "", "bills.xlsx"));
  await inspect(studio, "schedule-new");
  await studio.fill("Cron pattern", "*/3 * * * * *");
  await studio.click("Save", "", 2);
  await until("the scheduled run", async () => (await newestRun(studio)) > before);
  assert.equal((await studio.ask("list_schedules", {})).length, 1);
  await studio.click("Start", named("Sidebar"));
  await studio.click(DEMO, named("What runs next"));
  await studio.click("Pause schedule");
  await studio.sees(named("Schedules"), /month 2026-11.*Paused.*Done/s);
  await inspect(studio, "schedule-run");
  const run = await studio.ask("get_run", { id: before + 1 });
  assert.deepEqual([run.origin, run.values.balance], ["schedule", "€142.80"]);
  await studio.click("Delete schedule");
  await studio.sees("main", "No schedules yet");

  await studio.click("Deliveries", named("Sidebar"));
  await studio.sees("main", /Delivered.*bills\.xlsx.*1 row/s);
  await openDemo(studio);
  await runAs(studio, "Tell someone");
  await studio.choose("When", "After every run");
  await studio.choose("Tell", "A command");
  await studio.fill("Command", "exit 3");
  await inspect(studio, "notifier-new");
  await studio.click("Save", "", 2);
  await studio.sees(named("Notifiers"), "exit 3");
  await studio.command("run", run.route, "--input", "month=2026-11");
  await studio.sees("main", /Waiting.*The command failed/s);
  await inspect(studio, "deliveries");
  await studio.click("Delete notifier");
  await until("no notifier", async () => (await studio.ask("list_notifiers", {})).length === 0);
}

export async function buildLoop(studio: Studio): Promise<void> {
  const site = await serveSite();
  await learn(studio, "Note the bills", `${site.url}/bills`, 'expect heading "Bills"');
  await addStep(studio, "Repeat for each row");
  await pointStep(studio, "#bill2", "Number, Sum, State");
  await studio.click("Add a filter");
  await studio.choose("Column of filter 1", "State");
  await studio.fill("Text of filter 1", "{{state}}");
  await studio.click("Add a column type");
  await studio.choose("Typed column 1", "Sum");
  await inspect(studio, "loop-editing");
  await addStep(studio, "Click", 3);
  await pointStep(studio, "#pay2", "Note");
  await saveEdits(studio);

  await studio.sees(named("Route"), "1 step has not been tried");
  await inspect(studio, "route-untried");
  await studio.click("Input types");
  await studio.choose("Type of state", "Choice");
  await studio.fill("Options of state", "Open");
  await studio.fill("Default of state", "Open");
  await saveEdits(studio);
  await comesTo(studio, "Nothing sent");
  assert.deepEqual(site.posted, []);
  await run(studio);
  await until("both notes", () => site.posted.length === 2);
  assert.deepEqual(site.posted, ["/bill B-10", "/bill B-30"]);
  await studio.sees(named("Rows of row"), /B-10\s+1.5\s+Open.*B-30/s);
  await inspect(studio, "loop-run");
  assert.match(await savedCsv(studio, "Save as CSV: row"), /^\ufeffNumber,Sum,State.*\nB-10,1.5,Open.*\nB-30,3.5,Open/);
}

export async function callUnderCondition(studio: Studio): Promise<void> {
  const site = await serveSite();
  await learn(
    studio,
    "List the bills",
    `${site.url}/bills`,
    'read rows css=table as bills where "State" is "{{state}}"',
    "--input",
    "state=Open",
  );
  await learn(studio, "Check the desk", `${site.url}/desk`, "read css=#keep as id");
  await studio.click("Read", named("Steps"));
  await studio.choose("Type of the value", "Attribute");
  await studio.fill("Type of the value: attribute", "id");
  await addStep(studio, "Only if");
  await pointStep(studio, "#keep", "Keep");
  await addStep(studio, "Call another route", 3);
  await studio.choose("Route to call", "List the bills");
  await studio.fill("Its input state", "Settled");
  await saveEdits(studio);
  const { values } = await studio.ask("get_run", { id: await run(studio) });
  assert.equal(values.id, "keep");
  await studio.sees(named("Rows of bills"), "B-20");
  await inspect(studio, "call-run");

  await studio.click("List the bills", named("Routes"));
  await studio.sees(named("Route"), "List the bills");
  await studio.click("bills", named("Steps"));
  await studio.click("Through all pages");
  await studio.click("Point at the next page's control");
  await studio.pointAt("#rest");
  await studio.sees(named("Steps"), 'button "The rest"');
  await inspect(studio, "pager-editing");
  await saveEdits(studio);
  await studio.fill("state", "Settled");
  await run(studio);
  await studio.sees(named("Rows of bills"), /B-20.*B-40/s);
}

export async function setUpSignIn(studio: Studio): Promise<void> {
  const { url, posted } = await serveSite();
  const site = new URL(url).host;
  const route = await learn(
    studio,
    "Pass the door",
    `${url}/door`,
    'fill textbox "Word" "first-word-7"\nclick button "Sign in"',
  );
  await run(studio);
  const summary = async () => (await studio.ask("list_sites", {})).find((other) => other.site === site);
  await studio.click("Sites", named("Sidebar"));
  await studio.sees(named(`Profiles on ${site}`), /default\s+Signed in/);
  await studio.choose(`Sign-in route of ${site}`, "Pass the door");
  await until("the sign-in route", async () => (await summary())?.sign_in_route === route);

  await studio.click(`Add a secret for ${site}`);
  await studio.fill("Name", "code");
  await studio.fill("Profile", "work");
  await inspect(studio, "secret-empty");
  await studio.click("authenticator");
  await studio.fill("Value", "no key!");
  await studio.click("Save");
  await studio.has("[role=dialog] [role=alert]");
  await inspect(studio, "secret-new");
  await studio.fill("Value", "JBSWY3DPEHPK3PXPJBSWY3DPEHPK3PXP");
  await studio.click("Save");
  await studio.sees(named(`Secrets of ${site}`), /code\s+only work/);
  assert.ok((await summary())?.secrets.includes("code@work"));
  await inspect(studio, "sites-signed-in");

  await studio.click(`Sign in by hand to ${site}`);
  await studio.fill("Profile", "work");
  await inspect(studio, "sign-in-new");
  await studio.click("In the live view");
  await studio.has(named("Page"));
  await studio.clickInPage("#word");
  await studio.type("by-hand");
  await studio.press("Return");
  await until("the sign-in", () => posted.includes("/joined word=by-hand"));
  await inspect(studio, "signing-in");
  await studio.click("I have signed in");
  await studio.sees(named(`Profiles on ${site}`), /work\s+Signed in/);

  await studio.click(`Sign in by hand to ${site}`);
  await studio.click("In a browser window");
  const window = await until("the browser's window", () => xdotool("search", "--onlyvisible", "--name", "Club /door"));
  await xdotool("windowfocus", "--sync", window, "key", "ctrl+w");
  await studio.has("[role=dialog]", false);
  await studio.resize(1440, 900);
}
