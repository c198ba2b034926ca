// The floor for reading logs: every line of every file through JSON.parse, and nothing more.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const folder = process.argv[2];
for (const name of readdirSync(folder)) {
  for (const line of readFileSync(join(folder, name), "utf8").split("\n")) if (line) JSON.parse(line);
}
