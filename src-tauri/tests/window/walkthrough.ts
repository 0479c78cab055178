// A route's whole life without a terminal: recorded, edited, broken, repaired and approved.

import assert from "node:assert/strict";
import { addStep, inspect, pointStep, run, saveEdits, showsPage, startRecording } from "./support/scenes";
import { serveSite } from "./support/site";
import { named, type Studio } from "./support/studio";
import { until } from "./support/until";

const BILLS: Record<string, string[]> = {
  "Ann Leeson": ["A-1", "A-2"],
  "Ann Lee": ["B-1", "B-2", "B-3"],
  "Bo Chen": ["C-1", "C-2"],
  "Cy Dunn": ["D-1"],
};
const PAGE_LENGTH = 2;

async function serveBilling() {
  const site = await serveSite();
  const design = { control: (attributes: string) => `<button ${attributes}>Pay</button>` };
  const row = (bill: string, at: number) => {
    const pay = `id=pay${at} onclick="fetch('/pay',{method:'POST',body:'bill=${bill}'}).then(()=>said.textContent='Paid ${bill}');return false"`;
    return `<tr><td id=bill${at}>${bill}<td>${site.posted.includes(`/pay bill=${bill}`) ? "Paid" : "Open"}<td>${design.control(pay)}`;
  };
  site.pages["/login"] =
    `<script>if(document.cookie.includes('clerk'))location.replace('/clients')</script><h1>Sign in</h1>
    <form method=post action=/clients onsubmit="document.cookie='clerk=1'"><label>User <input id=user name=user></label>
    <label>Password <input id=word name=word type=password></label><button id=in>Sign in</button></form>`;
  site.pages["/clients"] =
    "<h1>Clients</h1><form action=/owed><label>Search <input id=search name=client></label></form>";
  site.views["/owed"] = (query) => {
    const [client, from] = [query.get("client") ?? "", Number(query.get("from"))];
    const [bills, to] = [BILLS[client] ?? [], from + PAGE_LENGTH];
    const next = to < bills.length ? `<a rel=next href="?client=${client}&from=${to}">Next</a>` : "";
    return `<h1>Bills of ${client}</h1><table><tr><th>Number<th>State<th>Action</tr>${bills.slice(from, to).map(row).join("")}</table>${next}<p id=said role=status></p>`;
  };
  const paid = () => site.posted.flatMap((posted) => /^\/pay bill=(.*)/.exec(posted)?.[1] ?? []);
  return { url: site.url, design, paid };
}

export async function liveThrough(studio: Studio): Promise<void> {
  const { url, design, paid } = await serveBilling();
  await startRecording(studio, "Pay what a client owes", `${url}/login`);
  await studio.clickInPage("#user");
  await studio.type("clerk");
  await studio.press("Tab");
  await studio.type("tea-for-two");
  await studio.press("Return");
  await studio.clickInPage("#search");
  await studio.type("Ann Leeson");
  await studio.press("Return");
  await studio.clickInPage("#pay0");
  await studio.sees(named("Steps"), "POST /pay");
  await studio.click("Save the route");
  await studio.fill("Name for Ann Leeson", "client");
  await inspect(studio, "recording-inputs");
  await studio.click("Save and rehearse");
  await studio.sees(named("Held back"), "POST /pay");
  assert.deepEqual(paid(), ["A-1"]);

  await studio.click("Actions for step 6");
  await studio.click("Run to this step");
  await showsPage(studio, "Leeson");
  await addStep(studio, "Repeat for each row");
  await pointStep(studio, "#bill1", "Number, State");
  await studio.click("Through all pages");
  await addStep(studio, "Click", 8);
  await pointStep(studio, "#pay1", 'Click "Pay" of "{{row}}"');
  await studio.click("Actions for step 6");
  await studio.click("Delete step");
  await studio.click("Stop");
  await studio.sees(named("Last run"), /stopped/i);
  await studio.fill("client", "Ann Lee");
  await saveEdits(studio);
  await studio.sees(named("Held back"), "bill = B-1");
  await studio.sees(named("Steps"), "Only rehearsed");
  await inspect(studio, "route-rehearsed");
  await run(studio);
  assert.deepEqual(paid(), ["A-1", "B-1", "B-2", "B-3"]);

  design.control = (attributes) => `<a href=# ${attributes}>Onward</a>`;
  await studio.fill("client", "Bo Chen");
  await run(studio, "Broken");
  await studio.click("Repair by pointing");
  await studio.pointAt("#pay0");
  await studio.click("Go ahead");
  await studio.sees(named("Last run"), /done/i);

  await studio.fill("client", "Cy Dunn");
  await run(studio, "Waiting");
  await studio.click("Review the repair");
  await studio.sees(named("Repair"), "Proved");
  await studio.click("Approve");
  await studio.click("Pay what a client owes", named("Routes"));
  await studio.click("Resume", named("Run the route"));
  await until("the last payment", () => paid().includes("D-1"));
  await studio.sees(named("Last run"), /done/i);
  assert.deepEqual(paid(), ["A-1", "B-1", "B-2", "B-3", "C-1", "C-2", "D-1"]);
}
