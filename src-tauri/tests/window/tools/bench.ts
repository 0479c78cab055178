// Measures the window's speed. The functions that are given to `driver.run` run inside the window.

import { cpus, loadavg } from "node:os";
import { startRecording } from "../support/scenes";
import { serveSite } from "../support/site";
import { named, program, Studio } from "../support/studio";
import { crowd, ROUTES, RUNS } from "./crowd";

const STARTS = 5;
const WATCHED_MS = 60_000;

const at = (share: number, times: number[]) =>
  times.toSorted((a, b) => a - b)[Math.floor((times.length - 1) * share)] ?? NaN;
const figures: string[] = [];

function note(what: string, times: number[], goal: number): void {
  const [median, slow] = [at(0.5, times), at(0.95, times)].map(Math.round) as [number, number];
  const verdict = median <= goal ? "met" : "missed";
  figures.push(
    `${what.padEnd(50)} median ${median} ms, 95th percentile ${slow} ms, n=${times.length}; goal ${goal} ms ${verdict}`,
  );
}

/** From starting the program, with no engine running, until the list of routes has been drawn. */
async function timeToUsable(studio: Studio): Promise<number> {
  await studio.driver.close();
  await studio.command("stop");
  const began = Date.now();
  await studio.driver.open(program("waymark-studio"));
  const usableAt = await studio.driver.run(async () => {
    while (!/No routes yet|report/.test(document.querySelector("nav")?.textContent ?? ""))
      await new Promise(requestAnimationFrame);
    await new Promise(requestAnimationFrame);
    return Date.now();
  });
  return usableAt - began;
}

async function starts(studio: Studio): Promise<number[]> {
  const times = [];
  for (let count = 0; count < STARTS; count++) times.push(await timeToUsable(studio));
  return times;
}

/** The page draws the time as 20 black or white cells, ten times a second. Each frame is read as it is painted. */
function watchClock(forMs: number): Promise<number[]> {
  const [delays, { drawImage }] = [new Map<number, number>(), CanvasRenderingContext2D.prototype];
  CanvasRenderingContext2D.prototype.drawImage = function (this: CanvasRenderingContext2D, ...parts: unknown[]) {
    Reflect.apply(drawImage, this, parts);
    const { width } = this.canvas;
    const row = this.getImageData(0, 20, width, 1).data;
    let drawnAt = 0;
    for (let bit = 0; bit < 20; bit++)
      if ((row[Math.floor(((bit + 0.5) * width) / 20) * 4] ?? 0) > 127) drawnAt += 2 ** bit;
    requestAnimationFrame(() => delays.has(drawnAt) || delays.set(drawnAt, (Date.now() - drawnAt) % 2 ** 20));
  };
  return new Promise((done) => setTimeout(() => done([...delays.values()]), forMs));
}

/** Each time ends with the frame that shows the outcome. */
async function searchAndOpen(numbers: number[]): Promise<{ search: number[]; open: number[] }> {
  const field = document.querySelector('[aria-label="Search routes"]') as HTMLInputElement;
  const timed = async (act: () => void, selector: string, words: string) => {
    await new Promise((rested) => setTimeout(rested, 300));
    const began = performance.now();
    act();
    do await new Promise(requestAnimationFrame);
    while (!document.querySelector(selector)?.textContent?.includes(words));
    await new Promise((painted) => setTimeout(painted));
    return performance.now() - began;
  };
  const type = (text: string) => () => {
    Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value")?.set?.call(field, text);
    field.dispatchEvent(new Event("input", { bubbles: true }));
  };
  const [search, open] = [[], []] as [number[], number[]];
  for (const number of numbers) {
    const task = `Fetch report ${number} of`;
    search.push(await timed(type(`report ${number}`), '[aria-label="Routes"] [role=option]', task));
    open.push(
      await timed(() => field.form?.requestSubmit(), '[aria-label="Route"]:has([aria-label="Steps"] li)', task),
    );
  }
  return { search, open };
}

const studio = await Studio.prepare();
try {
  await studio.open();
  note("Start to a usable window, empty home", await starts(studio), 1500);

  await studio.resize(1440, 900);
  await startRecording(studio, "Watch the clock", `${(await serveSite()).url}/clock`);
  const delays = await studio.driver.run(watchClock, WATCHED_MS);
  const sixth = Math.floor(delays.length / 6);
  note("Page change to live view, over a minute", delays, 100);
  note("  its first sixth", delays.slice(0, sixth), 100);
  note("  its last sixth", delays.slice(-sixth), 100);
  await studio.click("Discard");

  await crowd(studio);
  const crowded = `${ROUTES} routes, ${RUNS} runs`;
  note(`Start to a usable window, ${crowded}`, await starts(studio), 1500);
  await studio.resize(1440, 900);
  await studio.has(named("Routes"));
  const numbers = Array.from({ length: 20 }, (_, count) => 101 + count * 43);
  const { search, open } = await studio.driver.run(searchAndOpen, numbers);
  note(`Search, ${crowded}`, search, 100);
  note(`Open a route, ${crowded}`, open, 100);
} finally {
  await studio.close();
}
console.log(`\n${process.env.PROGRAMS}, ${cpus().length} × ${cpus()[0]?.model}, load ${loadavg()[0]?.toFixed(1)}`);
console.log(figures.join("\n"));
