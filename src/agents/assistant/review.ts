import { InputError } from "../../common/errors.js";
import { listed, quote } from "../../common/text.js";
import { type Ending, endedBy } from "../../log/endings.js";
import { logPath } from "../../log/location.js";
import { CallCount } from "../call-count.js";
import { transcriptPathOf } from "../episode-context.js";
import { type Output, readOutput } from "../process/transcript.js";
import { OutputSummary } from "./output-summary.js";
import type { Assistant, Program } from "./program.js";

const MOST_TOOLS_NAMED = 5;

export function takeIn(program: Program, output: Output, summary: OutputSummary): void {
  if (output.type === "event") program.readEvent(output.event, summary);
  else if (output.type === "stderr") program.readError?.(output.text, summary);
}

export function taintOf({ allowTools }: Assistant, { foreignTools }: OutputSummary): Ending | undefined {
  if (allowTools || foreignTools.length === 0) return undefined;
  const names = foreignTools.slice(0, MOST_TOOLS_NAMED).map(quote);
  return endedBy("tainted", `It called ${listed(names, "and")}.`);
}

/** Judges an episode from its log and transcript, as its runner would have done had it lived. */
export function review(assistant: Assistant, logDir: string, session: string): Ending | undefined {
  const settled = CallCount.endingIn(logPath(logDir, session), assistant.limits.maxCalls);
  const summary = new OutputSummary(assistant.program.toolPrefix);
  try {
    for (const output of readOutput(transcriptPathOf(logDir, session)))
      takeIn(assistant.program, output, summary);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return settled && endedBy("interrupted", error.message);
  }
  return taintOf(assistant, summary) ?? settled;
}
