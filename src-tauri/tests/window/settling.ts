// What needs a person is settled with buttons, and the site receives each write once.

import assert from "node:assert/strict";
import { callAsAgent } from "./support/agent";
import { inspect, learn, newestRun, run } from "./support/scenes";
import { serveSite } from "./support/site";
import { named, type Studio, xdotool } from "./support/studio";
import { until } from "./support/until";

const TROUBLE = `${named("Route")} [role=alert]`;

const payPage = (answer: string) =>
  `<aside><dl><dt>Visitors<dd>${answer.length}</dl></aside><main><h1>Rent</h1><p id=said role=status></p>
  <button id=pay onclick="fetch('/pay',{method:'POST',body:'rent'}).then(()=>said.textContent='${answer}')">Pay now</button>`;

const movedPage = (answer: string) =>
  payPage(answer).replace(/<button id=pay(.*)>Pay.*/, "<nav><a href=# id=other$1>Onward</a>");

export async function settlePayment(studio: Studio): Promise<void> {
  const { url, posted, pages } = await serveSite();
  pages["/rent"] = payPage("Payment received");
  await learn(studio, "Count the visitors", `${url}/rent`, 'expect css=dd "{{visitors}}"', "--input", "visitors=16");
  const route = await learn(studio, "Pay the rent", `${url}/rent`, 'read css=dd as visitors\nclick! button "Pay now"');
  await run(studio);
  pages["/rent"] = payPage("Error: no receipt could be printed, but we have your money");
  await run(studio, "Broken");
  await studio.sees(TROUBLE, "It was sent");
  assert.doesNotMatch(await studio.text(TROUBLE), /\\/);
  await studio.click("Repair by pointing");
  await studio.pointAt("#pay");
  await studio.sees("[role=dialog]", "Send it a second time?");
  await inspect(studio, "caution");
  await studio.click("Cancel");
  await inspect(studio, "route-sent");
  await studio.click("It did work");
  await studio.pointAt("#said");
  await studio.sees(named("Last run"), /done/i);
  assert.equal(posted.length, 3);
  const [repair] = await studio.ask("list_repairs", { route, all: false });
  assert.equal(repair?.change.kind, "check");
  await studio.ask("reject_repair", { id: repair.id });

  pages["/rent"] = movedPage("Payment received");
  await run(studio, "Broken");
  await studio.click("Take over");
  await studio.has(named("Page"));
  await studio.clickInPage("#other");
  await until("the payment", () => posted.length === 4);
  await studio.click("It did work");
  await studio.pointAt("#said");
  await studio.sees(named("Last run"), /done/i);
  assert.equal(posted.length, 4);

  pages["/rent"] = payPage("Payment received");
  await run(studio, "Paused", "Step");
  await studio.click("Take over");
  await studio.has(named("Page"));
  await studio.clickInPage("#pay");
  await until("the payment", () => posted.length === 5);
  await studio.click("Resume", named("Run the route"));
  await studio.sees(TROUBLE, "while you had the page");
  await studio.click("It did work");
  await studio.pointAt("#said");
  await studio.sees(named("Last run"), /done/i);
  assert.equal(posted.length, 5);

  await studio.click("Values");
  await studio.sees(named("Values of each run"), /16\s+changed.*58\s+changed/s);
  await studio.click("Pay now", named("Steps"));
  await studio.sees(named("Sends"), "POST /pay");
  await inspect(studio, "route-values");
  await studio.click("Proofs");
  await studio.choose("Proof of step 2", "Count the visitors");
  await until("the proof", async () => (await studio.ask("get_route", { route, version: null })).proofs.length === 1);
  await studio.choose("Proof of step 2", "No proof");
  await inspect(studio, "route-proofs");

  pages["/rent"] = movedPage("Error: the bank is closed");
  const id = await run(studio, "Broken");
  await studio.click("Repair by pointing");
  await studio.pointAt("#other");
  await studio.sees("[role=dialog]", "This may not be undone");
  assert.equal(posted.length, 5);
  await studio.click("Go ahead");
  await studio.sees(TROUBLE, "It was sent");
  assert.equal(posted.length, 6);
  await studio.ask("control_run", { run: id, command: { kind: "stop" } });
  await studio.click("Start", named("Sidebar"));
  await studio.click("In doubt", named("Needs you"));
  await inspect(studio, "route-doubt");
  await studio.click("I have checked the site");
  await until(
    "the doubt to go",
    async () => !(await studio.ask("list_concerns", {})).some((concern) => concern.route === route),
  );
}

export async function repairFarDown(studio: Studio): Promise<void> {
  const { url, pages } = await serveSite();
  const page = (...names: string[]) =>
    `<h1>Stages</h1><p id=said role=status></p>${names.map((name, at) => `<p><button id=${name} onclick="said.textContent='Stage ${"abc"[at]}'">${name}</button>`).join("")}`;
  pages["/far"] = page("Plan", "Build", "Check");
  const route = await learn(
    studio,
    "Go through the stages",
    `${url}/far`,
    'click "Plan"\nclick "Build"\nclick "Check"',
  );
  pages["/far"] = `<h1>Stages</h1><p id=said role=status></p><p id=idle>Words</p>
    <a id=one href=# onclick="said.textContent='Stage a';return false">Sketch</a><div style="height:900px"></div>
    <a id=two href=# onclick="said.textContent='Stage b';return false">Erect</a><div style="height:3000px"></div>`;
  const id = await run(studio, "Broken");
  const { setback } = await studio.ask("get_run", { id });
  assert.ok((await studio.boxInPage("#one")).y > 0, "the page is left at its end");
  await studio.click("Repair by pointing");
  await studio.pointAt("#idle");
  await studio.sees(TROUBLE, "Your pointing did not repair it");
  assert.equal((await studio.ask("get_run", { id })).setback?.sentence, setback?.sentence);
  await inspect(studio, "route-refused");
  await studio.click("Repair by pointing");
  await studio.pointAt("#one");
  await studio.sees(TROUBLE, "Step 2");
  await studio.click("Repair by pointing");
  await studio.hoverInPage("#idle");
  await xdotool("click", "--repeat", 8, 5);
  await until("the wheel", async () => (await studio.boxInPage("#two")).y < 700);
  await studio.press("Escape");
  await studio.ask("control_run", { run: id, command: { kind: "stop" } });
  await studio.sees(named("Last run"), /stopped/i);
  await studio.sees(named("Route"), /Step 2: .*\s+.*not found/);

  await studio.click("Start", named("Sidebar"));
  await assert.rejects(studio.command("run", route, "--profile", "unwatched"), ({ stdout }: { stdout: string }) =>
    stdout.includes("retired"),
  );
  await studio.click("Retired", named("Needs you"));
  await inspect(studio, "route-retired");
  await studio.click("Record it anew");
  await studio.has(named("Recording"));
  await studio.clickInPage("#one");
  await studio.click("Save the route");
  await studio.sees(named("Steps"), /^\s*1\s+Open "Sketch"/);
  await studio.sees(named("Last run"), /done/i);
  await callAsAgent(studio.env, { task: route, steps: "relearn" });
  await studio.click("Bring it back");
  await studio.has(named("Run the route"));
}

export async function storeSecret(studio: Studio): Promise<void> {
  const { url, posted, pages } = await serveSite();
  pages["/vault"] =
    `<label>Key <input id=key></label><button onclick="fetch('/key',{method:'POST',body:key.value}).then(()=>said.textContent='Opened')">Open</button>${pages["/bills"]}`;
  await studio.ask("set_secret", { site: url, name: "key", value: "first-key" });
  await learn(
    studio,
    "Open the vault",
    `${url}/vault`,
    'fill "Key" "{{secret:key}}"\nclick button "Open"\nread rows table as bills limit 2',
  );
  await studio.ask("delete_secret", { site: url, name: "key" });
  await run(studio, "Waiting");
  assert.doesNotMatch(await studio.text(named("Route")), /waymark secret/);
  await inspect(studio, "route-secret");
  await studio.click("Store the secret");
  await studio.fill("Value", "second-key");
  await studio.click("Save");
  await studio.sees(named("Last run"), /done/i);
  assert.deepEqual(posted, ["/key first-key", "/key second-key"]);
  await studio.sees("[role=tabpanel]", "the limit of 2 rows was reached");
  await inspect(studio, "route-cut");
}

export async function settleRow(studio: Studio): Promise<void> {
  const { url, posted, pages } = await serveSite();
  const steps = 'each new row in table as bill\nclick button "Note" in row "{{bill}}"\nend';
  const route = await learn(studio, "Note new bills", `${url}/bills`, steps);
  pages["/bills"] =
    pages["/bills"]?.replace(
      "'B-30'}).then(()=>said.textContent='Done'",
      "'B-30'}).then(()=>said.textContent='Error: it failed'",
    ) ?? "";
  await run(studio, "Broken");
  const id = await newestRun(studio);
  await studio.ask("close_screen", { id: (await studio.ask("list_screens", {})).at(-1)?.id ?? 0 });
  await studio.click("Start", named("Sidebar"));
  await studio.sees(named("Needs you"), "B-30");
  await inspect(studio, "overview");
  await studio.click(`Run ${id}`, named("What ran"));
  await studio.sees("figcaption", "Picture of step 2");
  await studio.click("Start", named("Sidebar"));
  await studio.click("B-30", named("Needs you"));
  await studio.click("Run", named("Run the route"));
  await studio.sees(named("Route"), "mark it as done or to do");
  await inspect(studio, "route-unknown");
  await studio.click("Mark as done: B-30");
  await until(
    "the mark",
    async () => !(await studio.ask("list_concerns", {})).some((concern) => concern.route === route),
  );
  await run(studio);
  assert.deepEqual(posted, ["/bill B-10", "/bill B-20", "/bill B-30"]);
}

export async function keepSites(studio: Studio): Promise<void> {
  const { url } = await serveSite();
  const site = new URL(url).host;
  const facts = named(`Facts about ${site}`);
  await studio.click("Sites", named("Sidebar"));
  await studio.click("Add a site…");
  await studio.fill("Address", url);
  await studio.click("Add");
  await studio.click(`Remove ${site}`);
  await studio.has(facts, false);
  await studio.ask("add_site", { site });
  await studio.click(`Add a fact about ${site}`);
  await studio.fill("Fact", "Closed on Sundays");
  await studio.click("Save");
  await studio.click("Change the fact: Closed on Sundays");
  await studio.fill("Fact", "Closed on Mondays");
  await studio.click("Save");
  await studio.sees(facts, /^Closed on Mondays\s*$/);
  await studio.ask("set_secret", { site, name: "word", value: "first-word" });
  await inspect(studio, "sites-added");
  await studio.click(`Add a secret for ${site}`);
  await studio.fill("Name", "word");
  await studio.sees("[role=dialog]", "Its old value would be lost");
  await studio.click("Cancel");
  await studio.click("Delete the fact: Closed on Mondays");
  await studio.sees(facts, /^$/);

  const route = await learn(studio, "Knock", `${url}/door`, 'fill "Word" "{{secret:word}}"\nclick button "Sign in"');
  await studio.ask("set_sign_in_route", { site, route });
  await studio.ask("save_schedule", {
    id: null,
    route,
    when: "0 8 1 1 *",
    inputs: {},
    profile: null,
    rehearse: false,
    skip_missed: false,
    folder: null,
  });
  await studio.click("Route actions");
  await studio.click("Delete route");
  await studio.sees("[role=dialog]", `sign-in route of ${site}`);
  await studio.sees("[role=dialog]", "It has 1 schedule");
  await inspect(studio, "route-delete");
  await studio.click("Delete");
  await studio.has(named("Needs you"));
  await assert.rejects(studio.ask("get_route", { route, version: null }));
}

export async function signInForRun(studio: Studio): Promise<void> {
  const { url, pages } = await serveSite();
  pages["/post"] = "<h1>Post</h1><dl><dt>Letters<dd>7</dl>";
  await learn(studio, "Count the letters", `${url}/post`, "read css=dd as letters");
  pages["/inbox"] = pages["/post"];
  pages["/post"] =
    "<h1>Sign in</h1><form method=post action=/inbox><label>Password <input type=password></label><button id=in>Sign in</button></form>";
  await run(studio, "Waiting");
  await studio.click("Do it by hand");
  await studio.has(named("Page"));
  await studio.clickInPage("#in");
  await studio.sees(named("Result"), "7");
}

/** Signs in by hand, and returns a check that the profile still has the login. */
export async function signInByHand(studio: Studio): Promise<() => Promise<unknown>> {
  const { url, pages } = await serveSite();
  pages["/in"] =
    `<button id=in onclick="document.cookie='member=Ann'">Enter</button><h1 id=who></h1><script>who.textContent=document.cookie</script>`;
  await studio.click("Sites", named("Sidebar"));
  await studio.click("Sign in to a site…");
  await studio.fill("Address", `${url}/in`);
  await studio.click("In the live view");
  await studio.has(named("Page"));
  await studio.clickInPage("#in");
  await studio.click("I have signed in");
  await studio.sees(named(`Profiles on ${new URL(url).host}`), /default\s+Signed in/);
  return () => learn(studio, "See who is in", `${url}/in`, 'expect "member=Ann"');
}
