import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Metafile } from "esbuild";
import { packagePath } from "../src/common/package.js";

const PACKAGE_FOLDER = /^.*node_modules\/(@[^/]+\/)?[^/]+/;
const NOTICE_FILE = /^(licen[cs]e|copying|notice)/i;

interface Library {
  title: string;
  text: string | undefined;
  /** Its repository and the name of its licence. */
  project: string | undefined;
}

/** Writes the licence of every library that these builds copied code from, as those licences require. */
export function writeNotices(builds: readonly Metafile[]): void {
  const outputs = builds.flatMap((build) => Object.values(build.outputs));
  const files = outputs.flatMap(({ inputs }) =>
    Object.keys(inputs).filter((file) => inputs[file]!.bytesInOutput > 0),
  );
  const folders = new Set(files.flatMap((file) => PACKAGE_FOLDER.exec(file)?.[0] ?? []));
  const libraries = [...folders].map((folder) => libraryAt(packagePath(folder)));
  const notices = new Set(libraries.map((library) => noticeOf(library, libraries)));
  const sections = ["The files in this folder hold code from these libraries.", ...[...notices].sort()];
  writeFileSync(
    packagePath("dist", "THIRD-PARTY-NOTICES.txt"),
    `${sections.join(`\n\n${"=".repeat(80)}\n`)}\n`,
  );
}

function noticeOf({ title, text, project }: Library, libraries: readonly Library[]): string {
  // A project of many packages may put its licence in only some of them.
  const found = text ?? libraries.find((other) => project && other.project === project && other.text)?.text;
  return `${title}\n\n${found ?? "Its package holds no licence text."}`;
}

function libraryAt(folder: string): Library {
  const read = (names: RegExp): string =>
    readdirSync(folder, { withFileTypes: true })
      .filter((entry) => entry.isFile() && names.test(entry.name))
      .map(({ name }) => readFileSync(join(folder, name), "utf8").trim())
      .join("\n\n");
  const { name, version, license, repository } = JSON.parse(read(/^package\.json$/));
  // A few libraries keep their licence at the end of their README instead.
  const text = read(NOTICE_FILE) || /^(#+ *)?licen[cs]e\b.*/ims.exec(read(/^readme/i))?.[0];
  const project = repository?.url && `${repository.url} ${license}`;
  return { title: `${name} ${version} (${license ?? "see below"})`, text, project };
}
