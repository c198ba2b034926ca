import { chmodSync, existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { buildQuickStarts } from "./build-quick-starts.js";
import { buildReportPage } from "./build-report-page.js";
import { buildView } from "./build-view.js";
import { trimLibraries } from "./trim-libraries.js";
import { writeNotices } from "./write-notices.js";

const root = fileURLToPath(new URL("..", import.meta.url));
const dist = join(root, "dist");

// These libraries serve `run` and `worker` alone, and load from node_modules when first needed.
const LOADED_ON_DEMAND = [
  "ai",
  "@ai-sdk/*",
  "@modelcontextprotocol/client",
  "bullmq",
  "ioredis",
  "tinypool",
  "undici",
];

const ENTRY_POINTS = {
  forage: "src/cli/forage.ts",
  index: "src/index.ts",
  reaper: "src/agents/process/reaper.ts",
  "run-thread": "src/run/thread.ts",
};

for (const name of existsSync(dist) ? readdirSync(dist) : []) {
  if (name !== "types") rmSync(join(dist, name), { recursive: true });
}

const { metafile } = await build({
  absWorkingDir: root,
  metafile: true,
  entryPoints: ENTRY_POINTS,
  // Every chunk lies directly in dist/, so that each finds the package's files by the same relative path.
  outdir: dist,
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  minifyWhitespace: true,
  minifySyntax: true,
  external: LOADED_ON_DEMAND,
  plugins: [trimLibraries],
  // Bundled CommonJS libraries call require() for Node's own modules.
  banner: {
    js: 'import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);',
  },
  logLevel: "warning",
});
chmodSync(join(dist, "forage.js"), 0o755);

await buildQuickStarts();
writeNotices([metafile, await buildView(), await buildReportPage()]);
