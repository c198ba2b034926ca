import { type Flags, settingValue } from "../conditions/condition.js";
import type { Usage } from "../log/records.js";
import type { Board } from "../worlds/board.js";
import { WORLDS } from "../worlds/registry.js";
import type { Arm } from "./arms.js";

// Rough sizes in tokens. A real tokenizer would lend the sum a precision that the unknown play takes away.
const RULES = 250;
const TOOLS = 450;
const ASSISTANT_PROMPT = 8_000;
const ASSISTANT_TOOLS = 20_000;
const ASSISTANT_TOOL = 1_000;
const CHARACTERS_A_TOKEN = 4;
const CALL = 15;
const REPLY = 35;
const PICTURE = 350;
const SUMMARY = { base: 50, cell: 4, task: 20 };
/** Providers cache no shorter prompt. */
const LEAST_CACHED = 1024;

export type Tokens = Required<Pick<Usage, "input_tokens" | "cached_tokens" | "output_tokens">>;

/** An episode's tokens from fixed sizes of messages, with one move a turn, no reasoning, and a cache that works. */
export function tokensBySize(
  { spec, agent, flags, setup: { condition } }: Arm,
  board: Board,
  turns: number,
): Tokens {
  const { history, frames, protocol, allow_tools, tools } = agent.settings;
  const isAssistant = spec.kind !== "model" && spec.kind !== "command";
  const namedTools = typeof tools === "string" ? tools.split(",").length : 0;
  const prefix =
    RULES +
    (protocol === "text" ? 0 : TOOLS) +
    (isAssistant ? ASSISTANT_PROMPT : 0) +
    (allow_tools ? ASSISTANT_TOOLS : namedTools * ASSISTANT_TOOL) +
    Math.round(ownText(flags) / CHARACTERS_A_TOKEN);
  const summary = SUMMARY.base + SUMMARY.cell * board.openCells + SUMMARY.task * board.taskCount;
  const turn = CALL + REPLY + (condition.memory === "summary" ? summary : 0);
  const kept = typeof history === "number" ? history : turns;
  const hasPictures = WORLDS[condition.world].picture;
  const pictures = hasPictures ? timesSent(turns, typeof frames === "number" ? frames + 1 : turns) : 0;

  // A request is read from the cache as far as it repeats the one before. Dropping a turn leaves only the prefix.
  const lasting = turn + (hasPictures && typeof frames !== "number" ? PICTURE : 0);
  let cached = 0;
  for (let before = 1; before < turns; before++) {
    const repeated = prefix + (before < kept ? before * lasting : 0);
    if (repeated >= LEAST_CACHED) cached += repeated;
  }
  return {
    input_tokens: turns * prefix + turn * timesSent(turns, kept) + pictures * PICTURE,
    cached_tokens: cached,
    output_tokens: turns * CALL,
  };
}

/** The length of the user's own prompts, and of the instruction files at the top of a workspace. */
function ownText(flags: Flags): number {
  const prompts = [settingValue("promptFile", flags), settingValue("systemPrompt", flags)];
  const instructions = (settingValue("workspace", flags) ?? []).filter(({ path }) =>
    /^(CLAUDE|AGENTS|GEMINI)\.md$/.test(path),
  );
  return (
    prompts.join("").length +
    Math.max(0, ...instructions.map(({ base64 }) => Buffer.byteLength(base64, "base64")))
  );
}

/** Each turn adds one item to the context, which keeps the last few and is sent whole every time. */
function timesSent(turns: number, kept: number): number {
  const growing = Math.min(turns, kept);
  return (growing * (growing + 1)) / 2 + (turns - growing) * kept;
}
