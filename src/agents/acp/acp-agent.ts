import { existsSync } from "node:fs";
import { basename, resolve } from "node:path";
import { digest } from "../../common/digest.js";
import { warnOnce } from "../../common/errors.js";
import { printable } from "../../common/text.js";
import { agentOptions, agentSettings, type Condition, type Flags } from "../../conditions/condition.js";
import type { Agent } from "../agent.js";
import { reachWarning } from "../assistant/set-up.js";
import { programIn, requireProgram, splitCommand } from "../process/command-line.js";
import { PROMPT_VERSION } from "../process/prompt.js";
import { ScratchFolder } from "../process/scratch-folder.js";
import { type AcpAgent, playEpisode, review } from "./play.js";

const EXAMPLE = "acp:node agent.js";
/** The tools with which assistants open a skill. */
const SKILL_TOOLS = ["skill", "activate_skill"];

/** Any assistant that speaks the Agent Client Protocol. */
export function createAcpAgent(line: string, flags: Flags, condition: Condition): Agent {
  const words = splitCommand(line, EXAMPLE);
  const options = agentOptions("acp", flags, condition);
  const { tools, allowTools, workspace } = options;
  const folder = resolve(options.commandDir ?? ".");
  const [program, ...args] = words;
  const hasSkills = workspace?.some(({ path }) => path.endsWith("/SKILL.md"));
  const agent: AcpAgent = {
    name: printable(basename(program)),
    command: programIn(folder, program),
    args: args.map((word) => anchored(folder, word)),
    allowed: allowTools && !tools ? "all" : [...(tools ?? []), ...(hasSkills ? SKILL_TOOLS : [])],
    options,
  };
  return {
    settings: agentSettings("acp", flags, condition, {
      command: digest(words),
      prompt_version: PROMPT_VERSION,
    }),
    billing: { mayReport: true },
    afterInterruption: "restart",
    async check() {
      await requireProgram(folder, program, EXAMPLE);
      if (tools) warnOnce(reachWarning(agent.name, tools));
    },
    play: (context, signal) => ScratchFolder.use((scratch) => playEpisode(agent, context, scratch, signal)),
    review: (logDir, session) => review(agent, logDir, session),
  };
}

/**
 * The agent starts in a scratch folder, away from the user's project and its settings, so a path in its
 * command is made absolute. A plain word, as in "opencode acp", is no path even beside a folder of that name.
 */
function anchored(folder: string, word: string): string {
  const [, flag = "", path = ""] = /^(--[\w-]+=)?(.*)$/s.exec(word)!;
  return /[./\\]/.test(path) && existsSync(resolve(folder, path)) ? flag + resolve(folder, path) : word;
}
