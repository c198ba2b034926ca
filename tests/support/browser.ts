import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

/** The first of these programs that is on PATH. */
export function findProgram(...names: string[]) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return names
    .flatMap((name) => folders.map((folder) => join(folder, name)))
    .find((path) => existsSync(path));
}

/** Undefined on a machine without one: such tests are then skipped. */
export const CHROMIUM =
  process.env.FORAGE_CHROMIUM ?? findProgram("chromium", "chromium-browser", "google-chrome");

export function launchChromium() {
  return chromium.launch({
    executablePath: CHROMIUM,
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--disable-background-networking",
      "--disable-component-update",
    ],
  });
}
