import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build, type Metafile } from "esbuild";
import { PRODUCT_VERSION, packagePath } from "../src/common/package.js";

const PAGE = packagePath("src", "ui", "chat-view");

/** Writes the view as one HTML file, since a host lets it load nothing else. */
export async function buildView(): Promise<Metafile> {
  const { outputFiles, metafile } = await build({
    absWorkingDir: packagePath(),
    entryPoints: [join(PAGE, "main.ts"), join(PAGE, "style.css")],
    outdir: "view",
    write: false,
    metafile: true,
    bundle: true,
    minify: true,
    target: "es2023",
    define: { PRODUCT_VERSION: JSON.stringify(PRODUCT_VERSION) },
    logLevel: "warning",
  });
  const built = (extension: string): string => outputFiles.find(({ path }) => path.endsWith(extension))!.text;
  const page = readFileSync(join(PAGE, "index.html"), "utf8")
    .replace("<!-- style -->", () => `<style>${built(".css")}</style>`)
    .replace("<!-- script -->", () => `<script>${built(".js")}</script>`);
  writeFileSync(packagePath("dist", "view.html"), page);
  return metafile;
}
