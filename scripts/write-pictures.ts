import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { packagePath } from "../src/common/package.js";

// The worked example of docs/metric.md: the goal is found before the task that it needs.
const MAP = {
  format: "forage-map/1",
  id: "a return trip",
  rows: ["......", ".#.#.#", ".#.#.#", "##...#"],
  start: [0, 1],
  goal: "Gate",
  tasks: { Gate: { at: [2, 2], needs: [["Key"]] }, Key: { at: [5, 3] } },
};
const TRAJECTORY = { id: "example", map_id: MAP.id, agent: "An agent", actions: "UURLRRDURRRLDULLD" };

const folder = process.argv[2] ?? packagePath("docs", "images");
const scratch = mkdtempSync(join(tmpdir(), "forage-pictures-"));

function forage(...args: string[]): void {
  execFileSync(process.execPath, [packagePath("dist", "forage.js"), ...args], {
    stdio: ["ignore", "ignore", "inherit"],
  });
}

function scratchFile(name: string, record: object): string {
  writeFileSync(join(scratch, name), `${JSON.stringify(record)}\n`);
  return join(scratch, name);
}

try {
  const [moves, maps] = [scratchFile("moves.jsonl", TRAJECTORY), scratchFile("maps.jsonl", MAP)];
  forage("replay", moves, "--maps", maps, "--out", join(folder, "metric.svg"));

  const run = join(scratch, "run");
  forage("run", "--agent", "baseline:noisy:0.1:0.2", "--suite", "cooking", "--jobs", "1", "--out", run);
  forage("replay", run, "--episode", "cooking-chicken-tacos-medium", "--out", join(folder, "replay.gif"));
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
