// Runs the unit tests of the interface's own logic. Node cannot read TypeScript, so each file is bundled first.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buildSync } from "esbuild";

const outdir = mkdtempSync(join(tmpdir(), "waymark-ui-"));
const { metafile } = buildSync({
  entryPoints: ["ui/tests/*.test.ts"],
  bundle: true,
  platform: "node",
  outdir,
  metafile: true,
});
const { status } = spawnSync(process.execPath, ["--test", "--test-reporter=spec", ...Object.keys(metafile.outputs)], {
  stdio: "inherit",
});
rmSync(outdir, { recursive: true });
process.exitCode = status ?? 1;
