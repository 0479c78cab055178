// Every check of the TypeScript: lint, format, types, and that the page script's bundle is fresh.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";

const page = "src-tauri/crates/browser/page";
const checks = ["biome check --error-on-warnings", "tsc -p ui/tests", "tsc -p src-tauri/tests/window"];
if (existsSync(page)) checks.push(`tsc -p ${page} --noEmit`, `node ${page}/bundle.mjs --check`);

const failed = checks.filter((check) => spawnSync(check, { shell: true, stdio: "inherit" }).status !== 0);
for (const check of failed) console.error(`failed: ${check}`);
process.exitCode = failed.length === 0 ? 0 : 1;
