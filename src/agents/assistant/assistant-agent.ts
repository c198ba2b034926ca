import { choose } from "../../common/choice.js";
import { InputError } from "../../common/errors.js";
import { wholeNumber } from "../../common/number.js";
import { quote } from "../../common/text.js";
import type { Agent, AgentFlags } from "../agent.js";
import { limitsOf } from "../limits.js";
import { PROMPT_VERSION } from "../process/prompt.js";
import { ScratchFolder } from "../process/scratch-folder.js";
import { claude } from "./claude.js";
import { codex } from "./codex.js";
import { gemini } from "./gemini.js";
import { opencode } from "./opencode.js";
import { playEpisode, versionOf } from "./play.js";
import type { Assistant } from "./program.js";
import { review } from "./review.js";

const PROGRAMS = { claude, codex, gemini, opencode };
const DEFAULT_NUDGES = 3;
const MOST_NUDGES = 1000;

export function createAssistant(nameAndModel: string, flags: AgentFlags): Agent {
  const [given = "", ...rest] = nameAndModel.split("/");
  const name = choose("The assistant in --agent", given, Object.keys(PROGRAMS) as (keyof typeof PROGRAMS)[]);
  const model = rest.length > 0 ? rest.join("/").trim() : undefined;
  if (model === "" || model?.startsWith("-") || (name === "opencode" && model?.includes("/") === false)) {
    const form = name === "opencode" ? "PROVIDER/MODEL" : "MODEL";
    throw new InputError(
      `--agent cannot be ${quote(`assistant:${nameAndModel}`)}. Use assistant:${name} or assistant:${name}/${form}.`,
    );
  }
  const assistant: Assistant = {
    name,
    program: PROGRAMS[name],
    model,
    allowTools: flags.allowTools === true,
    nudges: wholeNumber("--nudges", String(flags.nudges ?? DEFAULT_NUDGES), 0, MOST_NUDGES),
    limits: limitsOf(flags),
  };
  return {
    settings: {
      assistant: name,
      model: model ?? null,
      allow_tools: assistant.allowTools,
      nudges: assistant.nudges,
      prompt_version: PROMPT_VERSION,
      timeout: assistant.limits.timeoutSeconds,
      max_calls: assistant.limits.maxCalls,
    },
    // Its conversation went with its scratch folder.
    afterInterruption: "restart",
    check: () => ScratchFolder.use((scratch) => check(assistant, scratch)),
    play: (context, signal) =>
      ScratchFolder.use((scratch) => playEpisode(assistant, context, scratch, signal)),
    review: (logDir, session) => review(assistant, logDir, session),
  };
}

async function check(assistant: Assistant, scratch: ScratchFolder): Promise<void> {
  const { name, program, model } = assistant;
  await versionOf(assistant, scratch);
  if (await program.lacksLogin(scratch, model))
    throw new InputError(`${name} is not logged in. ${program.loginAdvice}`);
}
