// The README's picture: the demo's route after a few runs, with its page in the live view.

import { writeFileSync } from "node:fs";
import { DEMO, run, showsPage } from "../support/scenes";
import { named, Studio, xdotool } from "../support/studio";

const studio = await Studio.prepare();
try {
  await studio.open(1440, 900);
  await studio.click("Try the demo");
  await studio.sees(named("Route"), DEMO);
  for (const _ of [1, 2, 3]) await run(studio);
  await showsPage(studio, "/invoices/past");
  await studio.click("Show the past invoices", named("Steps"));
  await studio.has(named("Point at the target"));
  await xdotool("mousemove", 1599, 999, "sleep", 1);
  writeFileSync("docs/studio.png", await studio.driver.screenshot());
  console.log("Wrote docs/studio.png");
} finally {
  await studio.close();
}
