import { writeFileSync } from "node:fs";
import { type BuildOptions, build, type Metafile } from "esbuild";
import { PRODUCT_VERSION, packagePath } from "../src/common/package.js";

const FOR_BROWSERS = {
  absWorkingDir: packagePath(),
  outdir: "dist",
  metafile: true,
  bundle: true,
  minify: true,
  // The first with `light-dark()` in CSS.
  target: ["chrome123", "firefox120", "safari17.5"],
  logLevel: "warning",
} satisfies BuildOptions;

/** Writes the view as one HTML file, since a host lets it load nothing else. */
export async function buildView(): Promise<Metafile> {
  const { outputFiles, metafile } = await build({
    ...FOR_BROWSERS,
    entryPoints: ["src/ui/chat-view/main.tsx", "src/ui/chat-view/style.css"],
    write: false,
    define: { PRODUCT_VERSION: JSON.stringify(PRODUCT_VERSION) },
  });
  const built = (extension: string): string => outputFiles.find(({ path }) => path.endsWith(extension))!.text;
  const page = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>forage</title>
<style>${built(".css")}</style>
</head>
<body><div id="app"></div><script>${built(".js")}</script></body>
</html>
`;
  writeFileSync(packagePath("dist", "view.html"), page);
  return metafile;
}

/** Writes the script and the style sheet that `forage report` copies into each page. */
export async function buildReportPage(): Promise<Metafile> {
  const sources = ["src/ui/report/page/app.tsx", "src/ui/report/page/styles/page.css"];
  const entryPoints = sources.map((source) => ({ in: source, out: "report-page" }));
  return (await build({ ...FOR_BROWSERS, entryPoints })).metafile;
}
