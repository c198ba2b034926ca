import { build } from "esbuild";
import { QUICK_STARTS } from "../src/cli/commands.js";
import { packagePath } from "../src/common/package.js";
import { trimLibraries } from "./trim-libraries.js";

/** Builds dist/COMMAND.cjs for each. As CommonJS, because Node loads its own modules more lazily that way. */
export async function buildQuickStarts(): Promise<void> {
  for (const command of QUICK_STARTS) {
    await build({
      stdin: {
        contents: `import { main } from "./main.js"; main({ ${command}: () => import("./${command}.js") });`,
        resolveDir: packagePath("src", "cli"),
      },
      outfile: packagePath("dist", `${command}.cjs`),
      bundle: true,
      format: "cjs",
      platform: "node",
      target: "node20",
      minify: true,
      plugins: [trimLibraries],
      define: { "import.meta.url": "__moduleUrl" },
      banner: { js: '"use strict";const __moduleUrl=require("node:url").pathToFileURL(__filename).href;' },
      logLevel: "warning",
    });
  }
}
