import { resolve } from "node:path";
import { digest } from "../../common/digest.js";
import { InputError, warnOnce } from "../../common/errors.js";
import {
  type AgentOptions,
  agentOptions,
  agentSettings,
  type Condition,
  type Flags,
} from "../../conditions/condition.js";
import { type Ending, endedBy, INTERRUPTED, type Reason } from "../../log/endings.js";
import { logPath } from "../../log/location.js";
import { mcpServersOf } from "../../mcp/config/server-command.js";
import type { Agent } from "../agent.js";
import { CallCount } from "../call-count.js";
import type { EpisodeContext } from "../episode-context.js";
import { programIn, requireProgram, splitCommand } from "../process/command-line.js";
import { OPENING, PROMPT_VERSION, withPromptFile } from "../process/prompt.js";
import { ScratchFolder } from "../process/scratch-folder.js";
import { Supervisor } from "../process/supervisor.js";
import { readUsageFile } from "./usage-file.js";

/** Linux takes no variable of over 128 kB. */
const LONGEST_VARIABLE = 100_000;
const EXAMPLE = "command:python agent.py";

export function createCommandAgent(line: string, flags: Flags, condition: Condition): Agent {
  const words = splitCommand(line, EXAMPLE);
  const options = agentOptions("command", flags, condition);
  if (Buffer.byteLength(options.promptFile ?? "") > LONGEST_VARIABLE)
    throw new InputError(
      "--prompt-file reaches a command in a variable, so its limit is 100 kB. Shorten it.",
    );
  // By default it runs where the user stands, so that relative paths mean what they meant when they were typed.
  const cwd = resolve(options.commandDir ?? ".");
  const [program, ...args] = words;
  const launch = { command: programIn(cwd, program), args, cwd };
  return {
    settings: agentSettings("command", flags, condition, {
      // Its arguments may hold a URL, so only their digest keeps two commands under one label apart.
      command: digest(words),
      prompt_version: PROMPT_VERSION,
    }),
    billing: { mayReport: true },
    afterInterruption: "restart",
    check: () => requireProgram(cwd, program, EXAMPLE),
    play: (context, signal) =>
      ScratchFolder.use((scratch) => play(launch, options, context, scratch, signal)),
    review: (logDir, session) => CallCount.of(logPath(logDir, session), options.maxCalls).ending,
  };
}

async function play(
  { command, args, cwd }: { command: string; args: string[]; cwd: string },
  options: AgentOptions<"command">,
  context: EpisodeContext,
  scratch: ScratchFolder,
  signal: AbortSignal,
): Promise<Ending> {
  const supervisor = new Supervisor(context, scratch, options, signal);
  const prompt = withPromptFile(OPENING, options.promptFile);
  supervisor.begin({ program: command });
  const env = {
    FORAGE_MCP_CONFIG: scratch.write("mcp.json", mcpServersOf(supervisor.server)),
    FORAGE_PROMPT: prompt,
    FORAGE_REPORT: scratch.path("report.jsonl"),
  };

  // What a program says of itself once the run has begun to stop it is no verdict.
  let failureBeforeStop: Reason | undefined;
  const onStop = (): void => {
    failureBeforeStop = readUsageFile(env.FORAGE_REPORT).failure;
  };
  signal.addEventListener("abort", onStop);
  const exit = await supervisor
    .run({ command, args, env, cwd }, prompt)
    .finally(() => signal.removeEventListener("abort", onStop));
  await supervisor.takeBack();

  const { usage, models, failure, problem } = readUsageFile(env.FORAGE_REPORT);
  if (Object.keys(usage).length > 0) context.spend(usage);
  for (const model of models) context.noteModel(supervisor.shown(model));
  if (problem) warnOnce(`${supervisor.shown(problem)} That line was skipped.`);
  if (supervisor.settled) return supervisor.settled;
  if (supervisor.serverFault) return supervisor.serverFault;
  const reported = supervisor.stopped === INTERRUPTED ? failureBeforeStop : failure;
  if (reported) return endedBy(reported, "The program reported it.");
  const stoppedEarly = endedBy("stopped_early", "The program ended with the episode open.");
  return supervisor.stopped ?? supervisor.faultOf(command, exit) ?? stoppedEarly;
}
