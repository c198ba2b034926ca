import { chmodSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { buildReportPage, buildView } from "./build-pages.js";
import { buildQuickStarts } from "./build-quick-starts.js";
import { trimLibraries } from "./trim-libraries.js";
import { writeNotices } from "./write-notices.js";

const root = fileURLToPath(new URL("..", import.meta.url));
const dist = join(root, "dist");

const ENTRY_POINTS = {
  forage: "src/cli/forage.ts",
  index: "src/index.ts",
  debrief: "src/mcp/view/debrief.ts",
  reaper: "src/agents/process/reaper.ts",
  "run-thread": "src/run/thread.ts",
  // Tinypool starts its threads from this path beside its own code.
  "entry/worker": "node_modules/tinypool/dist/entry/worker.js",
};

mkdirSync(dist, { recursive: true });
for (const name of readdirSync(dist)) {
  if (name !== "types") rmSync(join(dist, name), { recursive: true });
}

const program = build({
  absWorkingDir: root,
  metafile: true,
  entryPoints: ENTRY_POINTS,
  // Every chunk lies directly in dist/, so that each finds the package's files by the same relative path.
  outdir: dist,
  // Every library is built in, so an install is one package. What is behind an import() loads when first needed.
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  minifyWhitespace: true,
  minifySyntax: true,
  plugins: [trimLibraries],
  // Bundled CommonJS libraries call require() for Node's own modules.
  banner: {
    js: 'import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);',
  },
  logLevel: "warning",
});
const [{ metafile }, view, reportPage] = await Promise.all([
  program,
  buildView(),
  buildReportPage(),
  buildQuickStarts(),
]);
chmodSync(join(dist, "forage.js"), 0o755);
writeNotices([metafile, view, reportPage]);
