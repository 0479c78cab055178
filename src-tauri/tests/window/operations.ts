// What the display cannot do at will: input with no pause, an input method's text, and requests that the window never sends.

import assert from "node:assert/strict";
import type { InputEvent } from "../../../ui/src/backend/bindings";
import { serveSite } from "./support/site";
import type { Studio } from "./support/studio";
import { until } from "./support/until";

const typed = (text: string): InputEvent[] =>
  [...text].flatMap((key) =>
    [true, false].map(
      (down) => ({ kind: "key", down, key, code: "KeyQ", key_code: 81, text: down ? key : "", modifiers: 0 }) as const,
    ),
  );

async function clickOn(studio: Studio, css: string): Promise<InputEvent[]> {
  const box = await studio.boxInPage(css);
  const at = { x: box.x + box.width / 2, y: box.y + box.height / 2, modifiers: 0 };
  const presses = [true, false].map((down) => ({ kind: "button", ...at, down, button: 0, clicks: 1 }) as const);
  return [{ kind: "move", ...at, buttons: 0 }, ...presses];
}

export async function recordQuickly(studio: Studio): Promise<void> {
  const site = await serveSite();
  const { id } = await studio.ask("start_recording", { task: "Keep a note", url: `${site.url}/desk`, profile: null });
  const send = (events: InputEvent[]) => studio.ask("send_input", { screen: id, events });
  await send([
    ...(await clickOn(studio, "#blank")),
    ...(await clickOn(studio, "#note")),
    ...typed("жé"),
    { kind: "text", text: "日本語" },
    ...(await clickOn(studio, "#day")),
  ]);
  await send(await clickOn(studio, "#monday"));
  await send([...(await clickOn(studio, "#keep")), ...(await clickOn(studio, "#done"))]);
  const { name } = await studio.ask("save_recording", { id, inputs: [] });

  const { details } = await studio.ask("get_route", { route: name, version: null });
  assert.deepEqual(
    details.map(({ line }) => line),
    [
      'fill textbox "Note" "жé日本語"',
      'click textbox "Day"',
      'click button "Monday"',
      'click button "Keep"',
      'check checkbox "Done"',
    ],
  );
  assert.deepEqual(details[3]?.checks, ["POST /slow is answered", 'the message "Note saved" appears']);
  assert.deepEqual(details[4]?.checks, ["the field holds the value"]);
  assert.match(await studio.command("run", name), /done/);
  assert.deepEqual(site.posted, ["/slow жé日本語 Monday", "/slow жé日本語 Monday"]);
}

export async function hideSecret(studio: Studio): Promise<void> {
  const { url } = await serveSite();
  await studio.ask("set_secret", { site: url, name: "word", value: "open-sesame" });
  const { id } = await studio.ask("start_recording", { task: "Echo", url: `${url}/echo`, profile: null });
  const box = await studio.boxInPage("#echo");
  const frame = await until("a frame", () => studio.ask("next_frame", { screen: id, after: 0 }));
  const lightest = await studio.driver.run(
    async (jpeg, { x, y, width, height }) => {
      const picture = await createImageBitmap(
        new Blob([Uint8Array.from(atob(jpeg), (letter) => letter.charCodeAt(0))]),
      );
      const pen = Object.assign(document.createElement("canvas"), { width: 1280, height: 800 }).getContext("2d");
      pen?.drawImage(picture, 0, 0);
      const pixels = pen?.getImageData(x + 4, y + 4, width - 8, height - 8).data ?? [255];
      return [...pixels].reduce((most, value, at) => (at % 4 === 3 ? most : Math.max(most, value)), 0);
    },
    frame.jpeg,
    box,
  );
  assert.ok(lightest < 100, `the page shows through, with a brightness of ${lightest}`);
  const at = { screen: id, x: box.x + 20, y: box.y + 20, aim: "value" } as const;
  assert.equal((await studio.ask("inspect_point", at))?.words, 'heading "•••"');
}

export async function refuseMisfits(studio: Studio): Promise<void> {
  const { url } = await serveSite();
  await assert.rejects(studio.ask("start_recording", { task: "Nowhere", url: " ", profile: null }), /start address/);
  const { id: screen } = await studio.ask("start_recording", { task: "Misfits", url, profile: null });
  const nowhere = { screen, x: -5, y: 1e9, aim: "control" } as const;
  assert.equal(await studio.ask("inspect_point", nowhere), null);
  await assert.rejects(studio.ask("record_pointing", { at: nowhere, read_as: null }), /nothing to pick/);
  await assert.rejects(studio.ask("navigate", { screen, to: { kind: "go", url: "javascript:void(0)" } }), /http/);
  await assert.rejects(studio.ask("navigate", { screen, to: { kind: "back" } }), /no page to go back to/);
  await assert.rejects(studio.ask("answer_question", { screen, answer: { kind: "dismiss" } }), /not asking/);
  await assert.rejects(studio.ask("set_driver", { screen, driver: "job" }), /stays yours/);
  await assert.rejects(studio.ask("save_recording", { id: screen, inputs: [] }), /no step/);
  await studio.ask("navigate", { screen, to: { kind: "go", url: `${url}/desk` } });
  assert.equal((await studio.ask("get_recording", { id: screen })).steps[0]?.step.intent, `Open ${url}/desk`);
  await studio.ask("undo_recording", { id: screen });
  await assert.rejects(studio.ask("undo_recording", { id: screen }), /no step to undo/);
  await studio.ask("close_screen", { id: screen });
  await assert.rejects(studio.ask("next_frame", { screen, after: 0 }), /has been closed/);
}
