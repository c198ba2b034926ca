import { execFileSync, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { CLI_PATH } from "../src/common/package.js";
import { benchPath, inScratch, type Measurement } from "./support.js";

interface Figures {
  minigrid: string;
  speeds: Record<string, { rate: number; share_in_python: number }>;
  /** Megabytes after each 100,000 steps, by the number of environments. */
  memory: Record<string, number[]>;
}

const whole = (value: number): string => Math.round(value).toLocaleString("en");

export function measure(): Promise<Measurement[]> {
  return inScratch(async (dir) => {
    // The virtual environment that `.ci/python` makes, or else the active one.
    const python = [benchPath("../python/.venv/bin/python")].find(existsSync) ?? "python3";
    if (spawnSync(python, ["-c", "import forage_mcp, minigrid"]).status !== 0) {
      return [{ what: "training from Python", value: 'skipped: needs `pip install "./python[bench]"`' }];
    }
    const env = {
      ...process.env,
      FORAGE_COMMAND: `"${process.execPath}" "${CLI_PATH}"`,
      PYTHONPATH: benchPath("../python/src"),
    };
    const output = execFileSync(python, [benchPath("training.py"), dir], { env, encoding: "utf8" });
    // pygame greets on stdout.
    const { minigrid, speeds, memory }: Figures = JSON.parse(output.slice(output.indexOf("{")));
    const speed = (size: string, what: string, target?: string): Measurement => {
      const [ours, theirs] = [speeds[`forage_${size}`]!, speeds[`minigrid_${size}`]!];
      return {
        what: `steps a second from Python, ${what}`,
        baseline: minigrid,
        ratio: ours.rate / theirs.rate,
        target,
        detail: `${whole(ours.rate)} against ${whole(theirs.rate)}; ${whole(100 * ours.share_in_python)}% of the time is Python's`,
      };
    };
    return [
      speed("one", "one environment"),
      speed("many", "64 environments", "at least 0.5"),
      ...Object.entries(memory).map(([sessions, sizes]) => ({
        what: `a trainer's resident memory after a million steps, ${sessions} at once`,
        baseline: "the same server after 200,000",
        ratio: sizes.at(-1)! / sizes[1]!,
        target: "at most 1.1",
        detail: `MB after each 100,000: ${sizes.map(whole).join(", ")}`,
      })),
    ];
  });
}
