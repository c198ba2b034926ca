import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

// This module lies one folder below the root once bundled, and two in the source.
const parent = dirname(dirname(fileURLToPath(import.meta.url)));
const root = existsSync(join(parent, "package.json")) ? parent : dirname(parent);

/** The absolute path of a file that ships with forage. */
export function packagePath(...parts: string[]): string {
  return join(root, ...parts);
}

export const PRODUCT_VERSION: string = JSON.parse(readFileSync(packagePath("package.json"), "utf8")).version;

/** The script that `node` runs as the `forage` command. */
export const CLI_PATH: string = packagePath("dist", "forage.js");
