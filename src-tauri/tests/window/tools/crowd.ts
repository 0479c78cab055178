// Fills a home with routes and runs.

import { execFileSync } from "node:child_process";
import { join } from "node:path";
import type { Studio } from "../support/studio";

export const ROUTES = 1000;
export const RUNS = 50_000;

const numbers = (count: number) => `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ${count})`;

const COPIES = `BEGIN;
${numbers(ROUTES - 1)} INSERT INTO routes (name, task, task_key, site, next_step_id, version, steps, inputs)
SELECT 'report-' || i, 'Fetch report ' || i || ' of the year', 'fetch report ' || i || ' of the year',
  'shop' || (i % 50) || '.example', next_step_id, version, steps, inputs FROM n, routes WHERE id = 1;
INSERT INTO versions (route_id, version, author, note, saved_at, route)
SELECT id, versions.version, author, note, saved_at, route FROM routes, versions WHERE id > 1 AND route_id = 1;
${numbers(RUNS - 1)} INSERT INTO runs (route_id, version, profile, origin, state, started_at, took_ms)
SELECT 1 + i % ${ROUTES}, 1, 'default', 'agent', iif(i % 17, 'done', 'broken'), (unixepoch() - ${RUNS} + i) * 1000, 900 FROM n;
INSERT INTO run_details (run_id, inputs, results, outcomes)
SELECT id, inputs, results, outcomes FROM runs, run_details WHERE id > 1 AND run_id = 1;
COMMIT;`;

/** Copies the demo's route and one run of it, as rows, since no operation makes runs without running them. */
export async function crowd(studio: Studio): Promise<void> {
  const { route, inputs } = await studio.ask("open_demo", { design: null });
  await studio.command("run", route, "--input", `month=${inputs.month}`);
  await studio.driver.close();
  await studio.command("stop");
  const write = "import sqlite3, sys; sqlite3.connect(sys.argv[1]).executescript(sys.argv[2])";
  execFileSync("python3", ["-c", write, join(studio.env.WAYMARK_HOME ?? "", "waymark.db"), COPIES]);
}
