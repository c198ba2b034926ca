import { build, type Metafile } from "esbuild";
import { packagePath } from "../src/common/package.js";

/** Writes the script and the style sheet that `forage report` copies into each page. */
export async function buildReportPage(): Promise<Metafile> {
  const { metafile } = await build({
    absWorkingDir: packagePath(),
    entryPoints: [
      { in: "src/ui/report/page/main.tsx", out: "report-page" },
      { in: "src/ui/report/page/styles/page.css", out: "report-page" },
    ],
    outdir: "dist",
    metafile: true,
    bundle: true,
    minify: true,
    // The first with `light-dark()` in CSS.
    target: ["chrome123", "firefox120", "safari17.5"],
    logLevel: "warning",
  });
  return metafile;
}
