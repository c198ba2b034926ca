import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";

/** An empty folder that is removed when the test ends. */
export function scratchDir() {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), "forage-test-")));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true, maxRetries: 5 }));
  return dir;
}

export function scratchFile(name, content) {
  const path = join(scratchDir(), name);
  writeFileSync(path, content);
  return path;
}

/** A scratch folder with these files, by their paths. */
export function folderWith(files) {
  const folder = scratchDir();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

export const toJsonLines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");

export const fromJsonLines = (text) =>
  text
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));

/** Writes maps as a suite file. Those without an id are numbered. */
export function suiteFile(...maps) {
  const records = maps.map((map, index) => ({ format: "forage-map/1", id: `map-${index + 1}`, ...map }));
  return scratchFile("suite.jsonl", toJsonLines(records));
}

export function logsIn(dir) {
  return readdirSync(dir, { recursive: true })
    .filter((name) => name.endsWith(".jsonl"))
    .sort()
    .map((name) => join(dir, name));
}

export const recordsOf = (path) => fromJsonLines(readFileSync(path, "utf8"));

/** The text of all the files below a folder. */
export const everythingIn = (dir) =>
  readdirSync(dir, { recursive: true })
    .map((name) => join(dir, name))
    .filter((path) => statSync(path).isFile())
    .map((path) => readFileSync(path, "utf8"))
    .join("");
