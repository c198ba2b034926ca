import { digest } from "../common/digest.js";
import { InputError } from "../common/errors.js";
import { quote } from "../common/text.js";
import { DEFAULT_WORLD, WORLD_NAMES } from "../worlds/registry.js";
import { type ExtraBody, isHarmless, parseExtraBody } from "./extra-body.js";
import { type NamedText, readPromptFile } from "./prompt-file.js";
import {
  AGENT_KINDS,
  type Circumstances,
  decimal,
  type Given,
  oneOf,
  type Setting,
  SWITCH,
  text,
  whole,
} from "./setting.js";

/** A baseline is sent the rules like any agent, but plays the same whatever they say. */
const NOT_BASELINES = ["model", "assistant", "command"] as const;
const underText = ({ protocol }: Circumstances): string | false =>
  protocol === "text" && "under --protocol text";

/** The flags that each preset stands for. A flag that is given wins. */
export const PRESETS = {
  paper: { memory: "none", maxBatch: "1", protocol: "text" },
};

/**
 * Every setting of a game or an agent. `maxBatch` is the flag `--max-batch` and the key `max_batch`.
 * Types, flags, help, sweeps, warnings, and the schemas of logs and jobs all follow from this table.
 */
export const SETTINGS = {
  // A drawn map is a memory, whatever `memory` says.
  view: {
    ...SWITCH,
    scope: "session",
    help: "show the map inside the chat, to watch or to play by hand (MCP Apps)",
    readers: [],
    commands: ["serve"],
  },
  suite: {
    ...text("<name|file>"),
    scope: "session",
    help: "quick (default), standard, hard, cooking, crafting (default for voxel), fresh, or a file",
    default: "quick",
    readers: AGENT_KINDS,
    sweep: "list",
  },
  world: {
    ...oneOf("<name>", WORLD_NAMES),
    scope: "session",
    help: "grid (default), or voxel for first-person pictures",
    default: DEFAULT_WORLD,
    readers: AGENT_KINDS,
    sweep: "list",
  },
  strategy: {
    ...oneOf("<name>", ["base", "exploration", "exploitation", "balance"]),
    scope: "session",
    help: "the advice in the rules: base (default), exploration, exploitation or balance",
    default: "base",
    readers: NOT_BASELINES,
    sweep: "list",
  },
  memory: {
    ...oneOf("<mode>", ["probe", "none", "summary"]),
    scope: "session",
    help: "probe (default) recalls on request; none (default for voxel) does not; summary adds it to every reply",
    default: "probe",
    readers: NOT_BASELINES,
    sameAs: (memory, circumstances) => (memory === "probe" && underText(circumstances) ? "none" : memory),
    sweep: "list",
  },
  maxBatch: {
    ...whole(1, 256),
    scope: "session",
    help: "the most actions in one call, 1 to 256",
    default: 32,
    readers: NOT_BASELINES,
    unread: underText,
    sweep: "list",
  },
  names: {
    ...oneOf("<mode>", ["given", "symbolic"]),
    scope: "session",
    help: "given (default), or symbolic to swap task names for codes",
    default: "given",
    readers: AGENT_KINDS,
    sweep: "list",
  },
  budgetFactor: {
    ...decimal("<f>", 0.001, 1000),
    scope: "session",
    help: "steps allowed for each open cell, doubled in the voxel world (default: each map's own budget)",
    default: null,
    readers: AGENT_KINDS,
    sweep: "list",
  },
  feedback: {
    ...oneOf("<when>", ["none", "end", "step"]),
    scope: "session",
    help: "tell the agent its errors: none (default), end or step",
    default: "none",
    readers: NOT_BASELINES,
    // A model's conversation is over before the reply that ends its episode.
    sameAs: (feedback, { kind }) => (feedback === "end" && kind === "model" ? "none" : feedback),
    sweep: "list",
  },
  askWhy: {
    ...SWITCH,
    scope: "session",
    help: "invite a reason with each move",
    readers: NOT_BASELINES,
    unread: underText,
    commands: ["serve", "run"],
  },
  preset: {
    ...oneOf("<name>", Object.keys(PRESETS) as (keyof typeof PRESETS)[]),
    scope: "session",
    help: "paper: the benchmark's protocol, with no memory, batches or calculator",
    default: null,
    readers: AGENT_KINDS,
    sweep: "list",
  },

  timeout: {
    // A timer holds no more than 2³¹ milliseconds.
    ...decimal("<seconds>", 0.001, 2_000_000),
    scope: "agent",
    help: "fail an episode that takes longer",
    default: 3600,
    readers: NOT_BASELINES,
    isAlwaysChecked: true,
  },
  maxCalls: {
    ...whole(1),
    scope: "agent",
    help: "fail an episode after this many calls that cost no step",
    default: 1000,
    readers: NOT_BASELINES,
    isAlwaysChecked: true,
  },
  baseUrl: {
    ...text("<url>"),
    scope: "agent",
    help: "the server of model:compatible, or another address for a named provider",
    default: undefined,
    readers: ["model"],
    record: false,
    worker: { help: "the server of model:compatible, or another address for a named provider" },
  },
  protocol: {
    ...oneOf("<name>", ["tools", "text"]),
    scope: "agent",
    help: 'tools (default), or text (default under --preset paper): {"move":"up"} a turn',
    default: "tools",
    readers: ["model"],
    sweep: "list",
  },
  history: {
    argument: "<all|n>",
    parse: parseHistory,
    scope: "agent",
    help: "send all turns (default), or only the last n",
    default: Number.POSITIVE_INFINITY,
    readers: ["model"],
    sweep: "list",
    record: { as: (turns) => (Number.isFinite(turns) ? turns : "all") },
  },
  frames: {
    ...whole(0, 2),
    scope: "agent",
    help: "earlier pictures kept beside the current one, 0 to 2",
    default: 2,
    readers: ["model"],
    unread: ({ world }) => !world.picture && `in the ${world.name} world`,
    sweep: "list",
  },
  reasoning: {
    ...oneOf("<level>", ["off", "low", "medium", "high"]),
    scope: "agent",
    help: "off, low, medium or high (default: the provider's)",
    default: undefined,
    readers: ["model"],
    sweep: "list",
  },
  keepReasoning: {
    ...SWITCH,
    scope: "agent",
    help: "send earlier reasoning back to the model",
    readers: ["model"],
  },
  temperature: {
    ...decimal("<t>", 0, 2),
    scope: "agent",
    help: "0 to 2 (default: the provider's)",
    default: undefined,
    readers: ["model"],
    sweep: "list",
  },
  maxOutputTokens: {
    ...whole(1),
    scope: "agent",
    help: "the longest answer; one that is cut off fails the episode",
    default: undefined,
    readers: ["model"],
    sweep: "list",
  },
  extraBody: {
    argument: "<json>",
    parse: (given) => parseExtraBody(String(given)),
    scope: "agent",
    help: "an object to merge into each request; null removes a field",
    default: undefined,
    readers: ["model"],
    record: { as: ({ shown }: ExtraBody) => shown },
    worker: {
      help: "the run's --extra-body, if it holds a key or an address",
      travels: (given) => isHarmless(parseExtraBody(String(given))),
    },
  },
  promptFile: {
    argument: "<file>",
    load: readPromptFile,
    parse: (given) => (given as NamedText).text,
    scope: "agent",
    help: "text to add to the system prompt, after the rules; each repeat is an arm",
    default: undefined,
    readers: ["model"],
    sweep: "repeat",
    record: { as: digest },
  },
  retries: {
    ...whole(0, 100),
    scope: "agent",
    help: "further tries after a rate limit or a server's error",
    default: 6,
    readers: ["model"],
    record: false,
  },
  nudges: {
    ...whole(0, 1000),
    scope: "agent",
    help: "how many times one that stops early is told to go on",
    default: 3,
    readers: ["assistant"],
  },
  allowTools: {
    ...SWITCH,
    scope: "agent",
    help: "let it use its own shell, file and web tools, unasked",
    readers: ["assistant"],
    worker: {
      help: "accept jobs in which an assistant uses its own shell, file and web tools here",
      permits: "give an assistant this machine's shell",
    },
  },
} as const satisfies Record<string, Setting>;

function parseHistory(given: Given, flag: string): number {
  if (/^\s*all\s*$/i.test(String(given))) return Number.POSITIVE_INFINITY;
  if (/^\s*0*[1-9]\d{0,8}\s*$/.test(String(given))) return Number(given);
  throw new InputError(`${flag} cannot be ${quote(given)}. Use all, or a whole number of 1 or more.`);
}
