// Fills a home with routes and runs.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Studio } from "../support/studio";

export const ROUTES = 1000;
export const RUNS = 50_000;

const COPIES = readFileSync("tests/crowd.sql", "utf8");

/** Copies the demo's route and one run of it, as rows, since no operation makes runs without running them. */
export async function crowd(studio: Studio): Promise<void> {
  const { route, inputs } = await studio.ask("open_demo", { design: null });
  await studio.command("run", route, "--input", `month=${inputs.month}`);
  await studio.driver.close();
  await studio.command("stop");
  const write = "import sqlite3, sys; sqlite3.connect(sys.argv[1]).executescript(sys.argv[2])";
  execFileSync("python3", ["-c", write, join(studio.env.WAYMARK_HOME ?? "", "waymark.db"), COPIES]);
}
