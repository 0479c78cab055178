import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { comesTo, inspect, run, showsPage, startRecording } from "./support/scenes";
import { serveSite } from "./support/site";
import { named, SCRATCH, type Studio } from "./support/studio";

export async function recordAndReplay(studio: Studio): Promise<void> {
  const [site, photo] = [await serveSite(), join(SCRATCH, "photo.txt")];
  writeFileSync(photo, "a face");
  await startRecording(studio, "Join the club", site.url);
  await inspect(studio, "recording-empty");

  await studio.hoverInPage("#members");
  await studio.clickInPage("#join");
  await showsPage(studio, "/join");
  await studio.clickInPage("#name");
  await studio.type("Adx");
  await studio.press("BackSpace", "a", "Tab");
  await studio.type("open-sesame");
  await studio.clickInPage("#plan");
  await studio.has(named("Options"));
  await inspect(studio, "question-select");
  await studio.click("Team");
  await studio.clickInPage("#news");
  await studio.clickInPage("#photo");
  await studio.chooseFile("Choose…", photo);
  await studio.clickInPage("#code");
  await studio.type("V7");
  await studio.press("Return");
  await studio.clickInPage("#send");
  await studio.sees("[role=dialog]", "Join now?");
  await studio.click("Cancel");
  await studio.clickInPage("#send");
  await studio.click("OK");
  await showsPage(studio, "/joined");
  await studio.click("Read");
  await studio.fill("Name", "number");
  await studio.click("Point at it");
  await studio.pointAt("#number");
  await studio.click("Expect");
  await studio.pointAt("h1");
  await studio.sees(named("Steps"), "M-204");
  await inspect(studio, "recording");
  await studio.click("Save the route");
  for (const text of ["Ada", "Team", photo, "V7"]) await studio.click(text, named("Proposed inputs"));
  await studio.click("Save and rehearse");
  await studio.sees(named("Route"), "Join the club");

  const { details } = await studio.ask("get_route", { route: "join-the-club", version: null });
  assert.deepEqual(
    details.map(({ step }) => Object.values(step.action).join(" ")),
    [
      "hover",
      "click",
      "fill Ada",
      "fill {{secret:password}}",
      "select Team",
      "check",
      `upload ${photo}`,
      "fill V7",
      "press Enter",
      "click",
      "read number",
      "expect Welcome",
    ],
  );
  assert.match(details[1]?.checks.join() ?? "", /a tab opens/);
  assert.match(details[8]?.checks.join() ?? "", /POST .*redeem is answered/);
  assert.match(details[9]?.checks.join() ?? "", /asks "Join now\?".*POST .*joined/);
  assert.doesNotMatch(JSON.stringify(details), /sesame/);

  const sent = ["/redeem V7", "/joined name=Ada&word=open-sesame&plan=Team&news=on&photo=photo.txt"];
  await comesTo(studio, "Nothing sent");
  assert.deepEqual(site.posted, sent);
  await run(studio);
  await studio.sees(named("Result"), "M-204");
  assert.deepEqual(site.posted, [...sent, ...sent]);
}
