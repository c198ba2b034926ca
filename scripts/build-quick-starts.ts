import { build } from "esbuild";
import { QUICK_STARTS } from "../src/cli/commands.js";
import { packagePath } from "../src/common/package.js";
import { trimLibraries } from "./trim-libraries.js";

/** The code of each file of dist/ that must start quickly. */
const ENTRIES = {
  ...Object.fromEntries(
    QUICK_STARTS.map((command) => [
      command,
      `import { main } from "./cli/main.js"; main({ ${command}: () => import("./cli/${command}.js") });`,
    ]),
  ),
  "evaluate-thread": 'import "./evaluate/parallel/thread.js";',
};

/** Builds each as one file of CommonJS, because Node loads its own modules more lazily that way. */
export async function buildQuickStarts(): Promise<void> {
  for (const [name, contents] of Object.entries(ENTRIES)) {
    await build({
      stdin: { contents, resolveDir: packagePath("src") },
      outfile: packagePath("dist", `${name}.cjs`),
      bundle: true,
      format: "cjs",
      platform: "node",
      target: "node20",
      minify: true,
      // Every server would have to read the diagnosis, which only the view needs, and only when a map ends.
      external: ["*/debrief.js"],
      plugins: [trimLibraries],
      define: { "import.meta.url": "__moduleUrl" },
      banner: { js: '"use strict";const __moduleUrl=require("node:url").pathToFileURL(__filename).href;' },
      logLevel: "warning",
    });
  }
}
