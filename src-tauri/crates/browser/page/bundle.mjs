// Bundles the page script. With --check it only says whether the committed bundle is stale.
import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

const beside = (name) => fileURLToPath(new URL(name, import.meta.url));
const built = buildSync({
  entryPoints: [beside("main.ts")],
  bundle: true,
  minify: true,
  target: "chrome120",
  write: false,
});
const bundle = built.outputFiles[0].text;

if (!process.argv.includes("--check")) {
  writeFileSync(beside("bundle.js"), bundle);
} else if (readFileSync(beside("bundle.js"), "utf8") !== bundle) {
  console.error("The page script's bundle is stale. Run: node src-tauri/crates/browser/page/bundle.mjs");
  process.exit(1);
}
