import { readdirSync, readFileSync, realpathSync, type Stats, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import * as v from "valibot";
import { digest } from "../common/digest.js";
import { causeOf, InputError, warnOnce } from "../common/errors.js";
import { byText, listed, printable } from "../common/text.js";
import type { NamedText } from "./prompt-file.js";

const MOST_FILES = 1000;
const MOST_BYTES = 5_000_000;

const CLUTTER = /^(\.git|\.DS_Store|Thumbs\.db|__pycache__|node_modules)$/i;
const IN_OWN_FOLDER = /(^|\/)\.(claude|codex|gemini|opencode|agents)\//i;
const LOADED = /(^|\/)\.(claude|codex|gemini|opencode|agents)\/(skills?\/|.*\.md$)/i;
const SETTINGS = /(^|\/)(\.env(\.[^/]*)?|\.mcp\.json|opencode\.jsonc?)$/i;

/** Settings could start a program, add a tool, or send the login to another address. */
const isSettings = (path: string): boolean =>
  SETTINGS.test(path) || (IN_OWN_FOLDER.test(path) && !LOADED.test(path));

const isPlainPath = (path: string): boolean =>
  path.split("/").every((part) => /^[^\\:\0]+$/.test(part) && !/^\.\.?$/.test(part));

/** A repository's own settings can name a program too, and assistants run git where they start. */
const isClutter = (path: string): boolean => path.split("/").some((part) => CLUTTER.test(part));

const FILES = v.array(
  v.strictObject({
    path: v.pipe(
      v.string(),
      v.check((path) => isPlainPath(path) && !isSettings(path) && !isClutter(path)),
    ),
    base64: v.string(),
    isExecutable: v.boolean(),
  }),
);

/** The files that an episode's working folder starts with, in the order of their paths. */
export type Workspace = v.InferOutput<typeof FILES>;

/** Reads a folder whole, so that an edit during the run changes nothing and a job can carry it. */
export function readWorkspace(folder: string, flag: string): NamedText {
  const refuse = (why: string): InputError => new InputError(`${flag} ${printable(folder)} ${why}`);
  const files: Workspace = [];
  const leftOut: string[] = [];
  let bytes = 0;
  try {
    if (!statSync(folder).isDirectory()) throw refuse("is not a folder. Name the folder that holds it.");
    for (const [path, { size, mode }] of filesUnder(folder)) {
      if (isSettings(path)) {
        leftOut.push(printable(path));
        continue;
      }
      bytes += size;
      if (files.length === MOST_FILES || bytes > MOST_BYTES)
        throw refuse("is over the limit of 1,000 files or 5 MB. Name a folder with only the set-up in it.");
      if (!isPlainPath(path))
        throw refuse(`holds ${printable(path)}. Rename it, with no colon or backslash.`);
      const base64 = readFileSync(join(folder, path)).toString("base64");
      files.push({ path, base64, isExecutable: (mode & 0o100) !== 0 });
    }
  } catch (error) {
    throw error instanceof InputError ? error : refuse(`cannot be read: ${causeOf(error)}.`);
  }
  if (leftOut.length > 0) {
    warnOnce(
      `${flag} ${printable(folder)}: settings are not copied, as they could run programs or redirect the login. Left out: ${listed(leftOut, "and")}.`,
    );
  }
  if (files.length === 0) throw refuse("has no files. Put an instruction file in it, or leave the flag out.");
  return { name: basename(resolve(folder)), text: JSON.stringify(files), path: resolve(folder) };
}

/** A job's workspace comes from another machine, so it is checked like any file. */
export function parseWorkspace({ text }: NamedText, flag: string): Workspace {
  const { success, output } = v.safeParse(v.pipe(v.string(), v.parseJson(), FILES), text);
  if (success) return output;
  throw new InputError(`${flag} holds a file that a workspace may not.`);
}

/** Of names and content. A checkout on another system may differ in the files' modes. */
export function workspaceDigest(files: Workspace): string {
  return digest(files.map(({ path, base64 }) => [path, base64]));
}

/** Whether it has more than plain files: a skill or a sub-agent can name a command to run. */
export function mayRunCommands(files: Workspace): boolean {
  return files.some(({ path }) => IN_OWN_FOLDER.test(path) && /\/(skills?|agents?|commands?)\//i.test(path));
}

/** Each file's path within the folder. Links are followed, since one instruction file often stands for another. */
export function* filesUnder(folder: string, above: readonly string[] = []): Generator<[string, Stats]> {
  const real = realpathSync(folder);
  if (above.includes(real)) return;
  for (const name of readdirSync(folder).sort(byText)) {
    const stats = CLUTTER.test(name) ? undefined : statSync(join(folder, name), { throwIfNoEntry: false });
    if (stats?.isFile()) yield [name, stats];
    else if (stats?.isDirectory())
      for (const [path, inner] of filesUnder(join(folder, name), [...above, real]))
        yield [`${name}/${path}`, inner];
  }
}
