// Route files and traces, through the desktop's own file dialogs.

import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { inspect, openDemo } from "./support/scenes";
import { serveSite } from "./support/site";
import { named, SCRATCH, type Studio } from "./support/studio";
import { until } from "./support/until";

export async function exportAndImport(studio: Studio): Promise<void> {
  const route = await openDemo(studio);
  const path = join(SCRATCH, "invoice.route");
  await studio.click("Route actions");
  await studio.chooseFile("Export as a route file…", path);
  const text = await until("the file", async () => existsSync(path) && readFileSync(path, "utf8"));

  const changed = `${text.replace(/^task .*/m, "task From a colleague\npolicy auto")}upload! css=#photo "me.png"\n`;
  writeFileSync(path, `\ufeff${changed}`, "utf16le");
  await studio.chooseFile("Import a route", path);
  await studio.sees(named("What it will touch"), /127\.0\.0\.1:\d+.*password.*me\.png.*upload!/s);
  await studio.sees("[role=dialog]", "policy auto");
  await inspect(studio, "import");
  await studio.click("Import");
  await studio.sees(named("Route"), "From a colleague");
  const copy = await studio.ask("get_route", { route: "From a colleague", version: null });
  const original = await studio.ask("get_route", { route, version: null });
  const steps = ({ details }: typeof copy) => details.map(({ step }) => ({ ...step, id: 0 }));
  assert.deepEqual([steps(copy).slice(0, -1), copy.policy], [steps(original), "try"]);
  await studio.ask("delete_route", { route: copy.name });
}

export async function openTrace(studio: Studio): Promise<void> {
  const [site, file, results] = [await serveSite(), join(SCRATCH, "guest.route"), join(SCRATCH, "results")];
  writeFileSync(
    file,
    `task Add a guest\nurl ${site.url}/guests\nfill "Guest" "Ada"\nclick "Add"\nexpect css=#said "Guest removed"`,
  );
  await assert.rejects(studio.command("test", file, "--trace", "on", "--output", results), { code: 1 });
  await studio.click("Runs", named("Sidebar"));
  await studio.chooseFile("Open a trace…", join(results, "evidence/guest/attempt-1/trace.json"));
  await studio.sees(named("Log"), /Guest removed.*Guest added/s);
  await inspect(studio, "trace");
  await studio.click("Click", named("Steps"));
  await studio.click("Requests");
  await studio.sees(named("requests"), `POST ${site.url}/guest`);
  await until("the step's picture", () =>
    studio.driver.run(
      () => document.querySelector<HTMLImageElement>('[alt="The page at step 2"]')?.naturalWidth === 1280,
    ),
  );
  await inspect(studio, "trace-requests");
}
