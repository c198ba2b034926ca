import { InputError } from "../../common/errors.js";
import { type Ending, endedBy } from "../../log/endings.js";
import { logPath, transcriptPathOf } from "../../log/location.js";
import { readLog } from "../../log/reader.js";
import { type Output, readOutput } from "../../transcript/program-format.js";
import { CallCount } from "../call-count.js";
import { type Allowance, TaintCheck } from "./taint.js";
import type { ToolCalls } from "./tool-calls.js";

/**
 * Judges an episode from its log and transcript, as its runner would have done had it lived.
 * `takeIn` reads the transcript into `calls`.
 */
export function reviewEpisode(
  logDir: string,
  session: string,
  maxCalls: number,
  allowed: Allowance,
  calls: ToolCalls,
  takeIn: (output: Output) => void,
): Ending | undefined {
  const log = logPath(logDir, session);
  const { ending: settled, served } = CallCount.of(log, maxCalls);
  if (served === 0) return settled;
  try {
    for (const output of readOutput(transcriptPathOf(logDir, session))) {
      takeIn(output);
      // The log has lost its last lines, and what it does not hold never happened.
      if (!settled && calls.own.returned > served) break;
    }
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return settled && endedBy("interrupted", error.message);
  }
  const taint = new TaintCheck(allowed, logDir, readLog(log).history?.header.suite);
  return taint.endingOf(calls) ?? settled;
}
