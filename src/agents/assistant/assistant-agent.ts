import { InputError, warnOnce } from "../../common/errors.js";
import { choose } from "../../common/flag-values.js";
import { quote } from "../../common/text.js";
import { agentOptions, agentSettings, type Condition, type Flags } from "../../conditions/condition.js";
import type { Agent } from "../agent.js";
import { PROMPT_VERSION } from "../process/prompt.js";
import { ScratchFolder } from "../process/scratch-folder.js";
import { claude } from "./claude.js";
import { codex } from "./codex.js";
import { gemini } from "./gemini.js";
import { opencode } from "./opencode.js";
import { playEpisode, review, versionOf } from "./play.js";
import { type Assistant, askOf } from "./program.js";
import { setUpOf, warningsOf } from "./set-up.js";

const PROGRAMS = { claude, codex, gemini, opencode };

export function createAssistant(nameAndModel: string, flags: Flags, condition: Condition): Agent {
  const [given = "", ...rest] = nameAndModel.split("/");
  const name = choose("The assistant in --agent", given, Object.keys(PROGRAMS) as (keyof typeof PROGRAMS)[]);
  const model = rest.length > 0 ? rest.join("/").trim() : undefined;
  if (model === "" || model?.startsWith("-") || (name === "opencode" && model?.includes("/") === false)) {
    const form = name === "opencode" ? "PROVIDER/MODEL" : "MODEL";
    throw new InputError(
      `--agent cannot be ${quote(`assistant:${nameAndModel}`)}. Use assistant:${name} or assistant:${name}/${form}.`,
    );
  }
  const options = agentOptions("assistant", flags, condition);
  const program = PROGRAMS[name];
  const setUp = setUpOf(name, program, model, options);
  const assistant: Assistant = { name, command: options.program ?? name, program, setUp, options };
  return {
    settings: agentSettings("assistant", flags, condition, {
      assistant: name,
      model: model ?? null,
      prompt_version: PROMPT_VERSION,
    }),
    billing: assistant.program.billing(model),
    // Its conversation went with its scratch folder.
    afterInterruption: "restart",
    check: () => ScratchFolder.use((scratch) => check(assistant, scratch)),
    play: (context, signal) =>
      ScratchFolder.use((scratch) => playEpisode(assistant, context, scratch, signal)),
    review: (logDir, session) => review(assistant, logDir, session),
  };
}

async function check(assistant: Assistant, scratch: ScratchFolder): Promise<void> {
  const { name, program, setUp } = assistant;
  await versionOf(assistant, scratch);
  const ask = askOf(assistant, scratch);
  if (await program.lacksLogin(ask, scratch, setUp.model))
    throw new InputError(`${name} is not logged in. ${program.loginAdvice}`);
  await program.checkSetUp?.(ask, scratch, setUp);
  for (const warning of [...warningsOf(assistant), ...((await program.warnings?.(ask)) ?? [])])
    warnOnce(warning);
}
