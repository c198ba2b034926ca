import { CLI_PATH } from "../src/common/package.js";
import {
  benchPath,
  inScratch,
  type Measurement,
  mediansOf,
  PEAK_MEMORY,
  peakMegabytes,
  timeProcess,
} from "./support.js";
import { writeLogs } from "./write-logs.js";

const GIGABYTE = 1e9;

export function measure(): Promise<Measurement[]> {
  return inScratch(async (dir) => {
    writeLogs(dir, (bytesEach) => Math.ceil(GIGABYTE / bytesEach));
    let peak = 0;
    const [ours, bare] = (await mediansOf(
      3,
      async () => {
        const { seconds, stderr } = await timeProcess(process.execPath, [
          ...PEAK_MEMORY,
          CLI_PATH,
          "evaluate",
          dir,
        ]);
        peak = Math.max(peak, peakMegabytes(stderr));
        return seconds;
      },
      async () => (await timeProcess(process.execPath, [benchPath("parse-lines.mjs"), dir])).seconds,
    )) as [number, number];
    const detail = `${ours.toFixed(1)} s against ${bare.toFixed(1)}`;
    return [
      {
        what: "time of `evaluate` on 1 GB of logs",
        baseline: "`JSON.parse` of the same lines",
        ratio: ours / bare,
        target: "at most 2",
        detail,
      },
      { what: "its peak resident memory", value: `${Math.round(peak)} MB`, target: "under 300 MB" },
    ];
  });
}
