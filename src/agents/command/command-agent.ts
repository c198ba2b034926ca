import which from "which";
import { digest } from "../../common/digest.js";
import { InputError } from "../../common/errors.js";
import { printable, quote } from "../../common/text.js";
import { logPath } from "../../log/location.js";
import type { Ending } from "../../log/records.js";
import { mcpServersOf } from "../../mcp/config/server-command.js";
import type { Agent, AgentFlags } from "../agent.js";
import { type Limits, limitsOf } from "../limits.js";
import { settledIn } from "../process/call-count.js";
import { Handover } from "../process/handover.js";
import { OPENING, PROMPT_VERSION } from "../process/prompt.js";
import { Stage } from "../process/stage.js";
import type { Seat } from "../seat.js";
import { splitCommand } from "./command-line.js";
import { readReport } from "./report.js";

const warned = new Set<string>();

export function createCommandAgent(line: string, flags: AgentFlags): Agent {
  const words = splitCommand(line);
  const limits = limitsOf(flags);
  return {
    settings: {
      // Its arguments may hold a URL, so only their digest keeps two commands under one label apart.
      command: digest(words),
      prompt_version: PROMPT_VERSION,
      timeout: limits.timeoutSeconds,
      max_calls: limits.maxCalls,
    },
    afterInterruption: "restart",
    async check() {
      if (await which(words[0], { nothrow: true })) return;
      throw new InputError(
        `${quote(words[0])} is not a program that can be run. Give its path, or put the interpreter ` +
          'first, as in "command:python agent.py". A path with spaces needs quotes of its own.',
      );
    },
    play: (seat, signal) => Stage.use((stage) => play(words, limits, seat, stage, signal)),
    review: (logDir, session) => settledIn(logPath(logDir, session), limits),
  };
}

async function play(
  [command, ...args]: [string, ...string[]],
  limits: Limits,
  seat: Seat,
  stage: Stage,
  signal: AbortSignal,
): Promise<Ending> {
  const handover = new Handover(seat, stage, limits, signal);
  handover.begin({ program: command });
  const env = {
    FORAGE_MCP_CONFIG: stage.write("mcp.json", mcpServersOf(handover.server)),
    FORAGE_PROMPT: OPENING,
    FORAGE_REPORT: stage.path("report.jsonl"),
  };
  // It runs where the user stands, so that relative paths mean what they meant when they were typed.
  const exit = await handover.run({ command, args, env, cwd: process.cwd() }, OPENING);
  await handover.takeBack();

  const { usage, failure, problem } = readReport(env.FORAGE_REPORT);
  if (Object.keys(usage).length > 0) seat.spend(usage);
  if (problem) warnOnce(handover.shown(problem));
  if (handover.settled) return handover.settled;
  if (failure) return { reason: failure, detail: "The program reported it." };
  const stoppedEarly = { reason: "stopped_early", detail: "The program ended with the episode open." };
  return handover.stopped ?? handover.faultOf(command, exit) ?? stoppedEarly;
}

function warnOnce(problem: string): void {
  if (!warned.has(problem)) process.stderr.write(`warning: ${printable(problem)} That line was skipped.\n`);
  warned.add(problem);
}
