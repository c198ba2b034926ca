import { existsSync } from "node:fs";
import { basename, resolve } from "node:path";
import { split } from "shlex";
import which from "which";
import { digest } from "../../common/digest.js";
import { causeOf, InputError, warnOnce } from "../../common/errors.js";
import { secretVariableIn } from "../../common/secrets.js";
import { printable, quote } from "../../common/text.js";
import {
  type AgentOptions,
  agentOptions,
  agentSettings,
  type Condition,
  type Flags,
} from "../../conditions/condition.js";
import { type Ending, endedBy } from "../../log/endings.js";
import { logPath } from "../../log/location.js";
import { mcpServersOf } from "../../mcp/config/server-command.js";
import type { Agent } from "../agent.js";
import { CallCount } from "../call-count.js";
import type { EpisodeContext } from "../episode-context.js";
import { OPENING, PROMPT_VERSION, withPromptFile } from "../process/prompt.js";
import { ScratchFolder } from "../process/scratch-folder.js";
import { Supervisor } from "../process/supervisor.js";
import { readUsageFile } from "./usage-file.js";

/** Linux takes no variable of over 128 kB. */
const LONGEST_VARIABLE = 100_000;

export function createCommandAgent(line: string, flags: Flags, condition: Condition): Agent {
  const words = splitCommand(line);
  const limits = agentOptions("command", flags, condition);
  if (Buffer.byteLength(limits.promptFile ?? "") > LONGEST_VARIABLE)
    throw new InputError(
      "--prompt-file reaches a command in a variable, so its limit is 100 kB. Shorten it.",
    );
  // By default it runs where the user stands, so that relative paths mean what they meant when they were typed.
  const cwd = resolve(limits.commandDir ?? ".");
  const [program, ...args] = words;
  const launch = { command: basename(program) === program ? program : resolve(cwd, program), args, cwd };
  return {
    settings: agentSettings("command", flags, condition, {
      // Its arguments may hold a URL, so only their digest keeps two commands under one label apart.
      command: digest(words),
      prompt_version: PROMPT_VERSION,
    }),
    billing: { mayReport: true },
    afterInterruption: "restart",
    async check() {
      if (!existsSync(cwd))
        throw new InputError(`--command-dir cannot be ${printable(cwd)}: there is no such folder.`);
      if (await which(launch.command, { nothrow: true })) return;
      throw new InputError(
        `${quote(words[0])} is not a program that can be run. Give its path, or put the interpreter ` +
          'first, as in "command:python agent.py". A path with spaces needs quotes of its own.',
      );
    },
    play: (context, signal) => ScratchFolder.use((scratch) => play(launch, limits, context, scratch, signal)),
    review: (logDir, session) => CallCount.of(logPath(logDir, session), limits.maxCalls).ending,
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

  const exit = await supervisor.run({ command, args, env, cwd }, prompt);
  await supervisor.takeBack();

  const { usage, models, failure, problem } = readUsageFile(env.FORAGE_REPORT);
  if (Object.keys(usage).length > 0) context.spend(usage);
  for (const model of models) context.noteModel(supervisor.shown(model));
  if (problem) warnOnce(`${supervisor.shown(problem)} That line was skipped.`);
  if (supervisor.settled) return supervisor.settled;
  if (supervisor.serverFault) return supervisor.serverFault;
  if (failure) return endedBy(failure, "The program reported it.");
  const stoppedEarly = endedBy("stopped_early", "The program ended with the episode open.");
  return supervisor.stopped ?? supervisor.faultOf(command, exit) ?? stoppedEarly;
}

/** A program and its arguments, split as a shell would, with nothing expanded. */
export function splitCommand(line: string): [string, ...string[]] {
  // The command becomes the agent's name in every log, and anyone can see it in the list of processes.
  const variable = secretVariableIn(line);
  if (variable !== undefined) {
    throw new InputError(
      `The command in --agent holds the value of ${variable}. Let the program read the variable itself.`,
    );
  }
  let words: string[];
  try {
    // On Windows a backslash belongs to a path, so it stands aside while the line is split.
    words = split(process.platform === "win32" ? line.replaceAll("\\", "\0") : line);
  } catch (error) {
    throw new InputError(
      `The command ${quote(line)} cannot be split into words (${causeOf(error)}). Check its quotes.`,
    );
  }
  const [program, ...args] = words.map((word) => word.replaceAll("\0", "\\"));
  if (!program) throw new InputError('--agent names no program. Use the form "command:python agent.py".');
  return [program, ...args];
}
