import { execFileSync, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { CLI_PATH } from "../src/common/package.js";
import { benchPath, inScratch, type Measurement } from "./support.js";

interface Figures {
  minigrid: string;
  /** `cpu_seconds` is Python's, for one step. */
  speeds: Record<string, { rate: number; cpu_seconds: number }>;
  /** Memory after each tenth of a million steps, and each side's processor seconds for one step. */
  million: { megabytes: number[]; python: number; server: number };
}

const whole = (value: number): string => Math.round(value).toLocaleString("en");
const micro = (seconds: number): string => `${whole(seconds * 1e6)} µs`;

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
    const { minigrid, speeds, million }: Figures = JSON.parse(output.slice(output.indexOf("{")));
    const speed = (size: string, what: string, target?: string): Measurement => {
      const [ours, theirs] = [speeds[`forage_${size}`]!, speeds[`minigrid_${size}`]!];
      return {
        what: `steps a second from Python, ${what}`,
        baseline: minigrid,
        ratio: ours.rate / theirs.rate,
        target,
        detail: `${whole(ours.rate)} against ${whole(theirs.rate)}`,
      };
    };
    const minigridSeconds = speeds.minigrid_many!.cpu_seconds;
    return [
      speed("one", "one environment"),
      speed("many", "64 environments", "at least 0.5"),
      {
        what: "steps for a second of processor time, 64 environments",
        baseline: minigrid,
        ratio: minigridSeconds / (million.python + million.server),
        detail: `${micro(million.server)} in the server and ${micro(million.python)} in Python, against ${micro(minigridSeconds)}`,
      },
      {
        what: "a trainer's resident memory after a million steps",
        baseline: "the same server after 200,000",
        ratio: million.megabytes.at(-1)! / million.megabytes[1]!,
        target: "at most 1.1",
        detail: `MB after each 100,000: ${million.megabytes.map(whole).join(", ")}`,
      },
    ];
  });
}
