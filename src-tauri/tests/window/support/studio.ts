// A studio with a home of its own. Mouse and keys come from the display, as a person's do.

import { execFile } from "node:child_process";
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import type { Operations, Rect } from "../../../../ui/src/backend/bindings";
import { until } from "./until";
import { type Point, WebDriver } from "./webdriver";

const execute = promisify(execFile);
export const SCRATCH = process.env.SCRATCH ?? "";
/** Holds the path that the desktop was last asked to open. */
export const OPENED = join(SCRATCH, "opened");
export const program = (name: string): string => join(process.env.PROGRAMS ?? "", name);
export const xdotool = async (...words: (string | number)[]): Promise<string> =>
  (await execute("xdotool", words.map(String), { env: { ...process.env, LC_ALL: "C.UTF-8" } })).stdout.trim();

const CONTROLS = "button,input,select,textarea,[role=option],[role=tab],[role=menuitem]";

/** Runs in the window: the middle of the one usable control whose name has these words, or is them. */
function middleOf(controls: string, name: string, within: string): Point | null {
  const scope = document.querySelector("[role=dialog],[role=menu]") ?? document;
  const nameOf = (control: HTMLElement) =>
    (
      control.getAttribute("aria-label") ??
      (control as HTMLInputElement).labels?.[0]?.innerText ??
      control.innerText
    ).trim();
  const all = [...scope.querySelectorAll<HTMLElement>(`${within} :is(${controls})`)];
  const found =
    all.find((control) => nameOf(control) === name) ?? all.find((control) => nameOf(control).includes(name));
  if (!found || found.matches(":disabled")) return null;
  found.scrollIntoView({ block: "nearest" });
  const box = found.getBoundingClientRect();
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
  return found.contains(document.elementFromPoint(x, y)) ? { x, y } : null;
}

export const named = (name: string): string => `[aria-label="${name}"]`;

/** Two clicks at one place within this time are a double click. */
const DOUBLE_CLICK_MS = 500;

export class Studio {
  private lastClick = { place: "", at: 0 };

  private constructor(
    readonly driver: WebDriver,
    readonly env: NodeJS.ProcessEnv,
  ) {}

  static newHome(): string {
    const home = mkdtempSync(join(SCRATCH, "home-"));
    writeFileSync(join(home, "settings.json"), '{"keyring": false, "notifications": false}');
    return home;
  }

  /** Starts the driver, but not yet the window. */
  static async prepare({ home = Studio.newHome(), dark = false } = {}): Promise<Studio> {
    const theme = { GTK_THEME: dark ? "Adwaita:dark" : "Adwaita", GSETTINGS_BACKEND: "memory", NO_AT_BRIDGE: "1" };
    writeFileSync(join(SCRATCH, "xdg-open"), `#!/bin/sh\nprintf %s "$1" >'${OPENED}'\n`, { mode: 0o755 });
    const env = {
      ...process.env,
      ...theme,
      PATH: `${SCRATCH}:${process.env.PATH}`,
      XDG_DATA_HOME: join(home, "desktop"),
      WAYMARK_HOME: home,
    };
    return new Studio(await WebDriver.start(env), env);
  }

  async open(width = 1440, height = 900): Promise<this> {
    await this.driver.open(program("waymark-studio"));
    await this.sees(named("Sidebar"), "New route");
    await this.resize(width, height);
    return this;
  }

  async close(): Promise<void> {
    await this.driver.stop();
    await this.command("stop");
  }

  async command(...words: string[]): Promise<string> {
    return (await execute(program("waymark"), words, { env: this.env })).stdout;
  }

  /** With no window manager, the window has no frame and has to be given the keys. */
  async resize(width: number, height: number): Promise<void> {
    const id = await until("the window", () => xdotool("search", "--onlyvisible", "--name", "^Waymark$"));
    await xdotool("windowmove", id, 0, 0, "windowsize", id, width, height, "windowfocus", id);
    await until("the window's size", () =>
      this.driver.run((w, h) => innerWidth === w && innerHeight === h, width, height),
    );
  }

  /** Asks the engine through the window's own bridge, to set a scene or to check one. */
  ask<M extends keyof Operations>(method: M, params: Operations[M]["params"]): Promise<Operations[M]["answer"]> {
    return this.driver.run(
      (request) => Reflect.get(window, "__TAURI_INTERNALS__").invoke("request", { request: JSON.parse(request) }),
      JSON.stringify({ method, params }),
    );
  }

  text(selector: string): Promise<string> {
    return this.driver.run(
      (all) => [...document.querySelectorAll<HTMLElement>(all)].map((it) => it.innerText).join("\n"),
      selector,
    );
  }

  async sees(selector: string, words: string | RegExp): Promise<void> {
    await until(`${words} in ${selector}`, async () => {
      const text = await this.text(selector);
      if (typeof words === "string" ? text.includes(words) : words.test(text)) return true;
      throw new Error(`it says: ${text}\nthe window says: ${await this.text("body")}`);
    });
  }

  async has(selector: string, wanted = true): Promise<void> {
    const isThere = () => this.driver.run((it) => document.querySelector(it) !== null, selector);
    await until(`${selector} to be ${wanted ? "there" : "gone"}`, async () => (await isThere()) === wanted);
  }

  async click(name: string, within = "", times = 1): Promise<void> {
    let last = "";
    const { x, y } = await until(`the control "${name}"`, async () => {
      const [before, point] = [last, await this.driver.run(middleOf, CONTROLS, name, within)];
      last = JSON.stringify(point);
      return before === last && point;
    });
    await xdotool("mousemove", Math.round(x), Math.round(y));
    await this.clickHere(times);
  }

  private async clickHere(times = 1): Promise<void> {
    const place = (await xdotool("getmouselocation")).replace(/\d\b/g, "");
    if (place === this.lastClick.place) await sleep(Math.max(0, this.lastClick.at + DOUBLE_CLICK_MS - Date.now()));
    await xdotool("click", "--repeat", times, "--delay", times > 1 ? 200 : 0, 1);
    this.lastClick = { place, at: Date.now() };
  }

  async fill(name: string, text: string): Promise<void> {
    await this.click(name);
    await this.press("ctrl+a");
    await this.type(text);
    await until(`${name} to hold its text`, () =>
      this.driver.run((typed) => (document.activeElement as HTMLInputElement).value === typed, text),
    );
  }

  /** The desktop draws a drop-down's list, so it is worked from within. */
  async choose(name: string, option: string): Promise<void> {
    await until(`"${option}" in ${name}`, () =>
      this.driver.run(
        (selector, words) => {
          const select = document.querySelector<HTMLSelectElement>(selector);
          const found = [...(select?.options ?? [])].find(({ text }) => text.startsWith(words));
          if (!select || !found) return false;
          select.value = found.value;
          return select.dispatchEvent(new Event("change", { bubbles: true }));
        },
        `select${named(name)}`,
        option,
      ),
    );
  }

  async type(text: string): Promise<void> {
    await this.sendKeys([...text].length, "type", "--", text);
  }

  async press(...keys: string[]): Promise<void> {
    await this.sendKeys(keys.length, "key", ...keys);
  }

  /** Returns once the window has had them all, as a busy WebKit lets a click overtake keys. */
  private async sendKeys(count: number, ...words: string[]): Promise<void> {
    await this.driver.run(() => {
      const note = ({ key }: KeyboardEvent) =>
        ["Shift", "Control"].includes(key) || Reflect.set(window, "keysHad", Reflect.get(window, "keysHad") + 1);
      if (!("keysHad" in window)) addEventListener("keydown", note, true);
      Reflect.set(window, "keysHad", 0);
    });
    await xdotool(...words);
    await until("the keys", async () => (await this.driver.run(() => Reflect.get(window, "keysHad"))) >= count);
  }

  /** The box, in the page, of what a CSS selector finds on the newest screen. */
  async boxInPage(css: string): Promise<Rect> {
    return until(`${css} in the page`, async () => {
      const screen = (await this.ask("list_screens", {})).at(-1)?.id ?? 0;
      return (await this.ask("find_locator", { screen, locator: { kind: "css", value: css, state: "ranked" } }))[0];
    });
  }

  async hoverInPage(css: string): Promise<void> {
    const box = await this.boxInPage(css);
    const view = await until("the live page", () =>
      this.driver.run(() => {
        const view = document.querySelector("canvas")?.getBoundingClientRect();
        return view?.width ? (view.toJSON() as Rect) : null;
      }),
    );
    const [across, down] = [(box.x + box.width / 2) / 1280, (box.y + box.height / 2) / 800];
    await xdotool("mousemove", Math.round(view.x + across * view.width), Math.round(view.y + down * view.height));
  }

  async clickInPage(css: string): Promise<void> {
    await this.has("[role=dialog]", false);
    await this.hoverInPage(css);
    await this.clickHere();
  }

  async pointAt(css: string): Promise<void> {
    const layer = '[aria-label^="Point at the page"]';
    await this.has(layer);
    await this.clickInPage(css);
    await this.has(layer, false);
  }

  /**
   * Presses a button, and answers the desktop's file dialog. The path is pasted, as GTK completes one that is typed whenever it has read
   * the folder. Return counts only once it has, and one too many must not reach the button that opened the dialog.
   */
  async chooseFile(button: string, path: string): Promise<void> {
    await this.putOnClipboard(path);
    await this.click(button);
    const find = () => xdotool("search", "--onlyvisible", "--name", "^(Save|Open) File");
    const dialog = await until("the file dialog", find);
    await this.driver.run(() => (document.activeElement as HTMLElement).blur());
    await xdotool("windowfocus", "--sync", dialog, "key", "ctrl+l", "ctrl+a", "ctrl+v");
    await until("the file dialog to close", async () => {
      if (!(await find().catch(() => ""))) return true;
      await xdotool("key", "Return", "sleep", 0.2);
      return false;
    });
    await xdotool("search", "--onlyvisible", "--name", "^Waymark$", "windowfocus");
  }

  /** The web view allows that only while a real key is down. */
  private async putOnClipboard(text: string): Promise<void> {
    await this.driver.run((copied) => {
      Reflect.set(window, "isCopied", false);
      const copy = (event: Event) => {
        event.stopPropagation();
        navigator.clipboard.writeText(copied).then(() => Reflect.set(window, "isCopied", true));
      };
      addEventListener("keydown", copy, { once: true, capture: true });
    }, text);
    await xdotool("key", "F9");
    await until("the clipboard", () => this.driver.run(() => Reflect.get(window, "isCopied")));
  }

  /** What axe finds wrong with the view. */
  async violations(): Promise<string[]> {
    if (!(await this.driver.run(() => "axe" in window))) {
      const script = readFileSync("node_modules/axe-core/axe.min.js", "utf8");
      await this.driver.send("POST", "/execute/sync", { script, args: [] });
    }
    return this.driver.run(async () => {
      const { violations }: import("axe-core").AxeResults = await Reflect.get(window, "axe").run();
      return violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
    });
  }
}
