import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { causeOf } from "../common/errors.js";
import { byText } from "../common/text.js";

const LOG_NAME = /\.jsonl(\.gz)?$/i;

export interface LogFile {
  path: string;
  /** Whether the user named it, rather than a folder that holds it. */
  wasNamed: boolean;
  isPipe?: boolean;
}

const isHidden = (name: string): boolean => name.startsWith(".");

/** Whether a file of this name in a folder is read as a log. */
export function isLogName(name: string): boolean {
  return LOG_NAME.test(name) && !isHidden(name);
}

/** The files named, and the logs at any depth in the folders named, each once. */
export function findLogs(paths: readonly string[]): {
  files: LogFile[];
  folders: string[];
  errors: string[];
} {
  const files: LogFile[] = [];
  const folders: string[] = [];
  const errors: string[] = [];
  const seen = new Set<string>();
  const isNew = (realPath: string): boolean => {
    if (seen.has(realPath)) return false;
    seen.add(realPath);
    return true;
  };

  const visit = (path: string, wasNamed: boolean): void => {
    try {
      const stats = statSync(path);
      // A pipe has no real path.
      const realPath = stats.isFIFO() ? path : realpathSync.native(path);
      if (!isNew(realPath)) return;
      if (!stats.isDirectory()) {
        if (wasNamed || LOG_NAME.test(path)) files.push({ path, wasNamed, isPipe: !stats.isFile() });
        return;
      }
      folders.push(path);
      for (const entry of readdirSync(path, { withFileTypes: true }).sort((a, b) => byText(a.name, b.name))) {
        if (isHidden(entry.name) || entry.name === "node_modules") continue;
        // As `gzip --keep` leaves it: the plain log is the one that may have grown.
        if (entry.name.endsWith(".gz") && existsSync(join(path, entry.name.slice(0, -3)))) continue;
        if (!entry.isFile()) visit(join(path, entry.name), false);
        else if (LOG_NAME.test(entry.name) && isNew(join(realPath, entry.name))) {
          files.push({ path: join(path, entry.name), wasNamed: false });
        }
      }
    } catch (error) {
      errors.push(`${path} cannot be read: ${causeOf(error)}. Check the path.`);
    }
  };
  for (const path of paths) visit(path, true);
  return { files, folders, errors };
}
