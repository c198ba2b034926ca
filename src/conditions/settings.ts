import { basename, resolve, sep } from "node:path";
import { digest } from "../common/digest.js";
import { InputError } from "../common/errors.js";
import { quote } from "../common/text.js";
import { DEFAULT_WORLD, WORLD_NAMES } from "../worlds/registry.js";
import { type ExtraBody, isHarmless, parseExtraBody } from "./extra-body.js";
import { parsePrice } from "./price.js";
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
import { mayRunCommands, parseWorkspace, readWorkspace, workspaceDigest } from "./workspace.js";

/** A baseline is sent the rules like any agent, but plays the same whatever they say. */
const NOT_BASELINES = ["model", "assistant", "acp", "command"] as const;
const OF_THE_GAME = { scope: "session", readers: AGENT_KINDS, sweep: "list" } as const;
const OF_THE_RULES = { ...OF_THE_GAME, readers: NOT_BASELINES } as const;
const LIMIT = { scope: "agent", readers: NOT_BASELINES, isAlwaysChecked: true } as const;
const OF_MODELS = { scope: "agent", readers: ["model"], default: undefined } as const;
const OF_ASSISTANTS = { scope: "agent", readers: ["assistant", "acp"] } as const;

const underText = ({ protocol }: Circumstances): string | false =>
  protocol === "text" && "under --protocol text";

const PAPER = { memory: "none", maxBatch: "1", protocol: "text" };

/** The flags that each preset stands for. A flag that is given wins. */
export const PRESETS = { paper: PAPER, leaderboard: { ...PAPER, timeout: "none" } };

/** A timer holds no more than 2³¹ milliseconds. */
const SECONDS = decimal("<seconds>", 0.001, 2_000_000);

/** A file's text is the setting, and its name is what tables call that. */
const PROMPT_FILE = {
  argument: "<file>",
  load: readPromptFile,
  parse: (given: Given): string => (given as NamedText).text,
  sweep: "repeat",
  record: { as: digest },
} as const;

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
  trainer: {
    ...SWITCH,
    scope: "session",
    help: "let a training harness pick each map, and get verdicts and rewards, through _meta",
    readers: [],
    commands: ["serve"],
  },
  suite: {
    ...OF_THE_GAME,
    ...text("<name|file>"),
    help: "quick (default), standard, hard, cooking, crafting (default for voxel), fresh, or a file",
    default: "quick",
  },
  world: {
    ...OF_THE_GAME,
    ...oneOf("<name>", WORLD_NAMES),
    help: "grid (default), or voxel for first-person pictures",
    default: DEFAULT_WORLD,
  },
  strategy: {
    ...OF_THE_RULES,
    ...oneOf("<name>", ["base", "exploration", "exploitation", "balance"]),
    help: "the advice in the rules: base (default), exploration, exploitation or balance",
    default: "base",
    unread: ({ hasOwnRules }) => hasOwnRules && "under --system-prompt",
  },
  memory: {
    ...OF_THE_RULES,
    ...oneOf("<mode>", ["probe", "none", "summary"]),
    help: "probe (default) recalls on request; none (default for voxel) does not; summary adds it to every reply",
    default: "probe",
    sameAs: (memory, circumstances) => (memory === "probe" && underText(circumstances) ? "none" : memory),
  },
  maxBatch: {
    ...OF_THE_RULES,
    ...whole(1, 256),
    help: "the most actions in one call, 1 to 256",
    default: 32,
    unread: underText,
  },
  names: {
    ...OF_THE_GAME,
    ...oneOf("<mode>", ["given", "symbolic"]),
    help: "given (default), or symbolic to swap task names for codes",
    default: "given",
  },
  budgetFactor: {
    ...OF_THE_GAME,
    ...decimal("<f>", 0.001, 1000),
    help: "steps allowed for each open cell, doubled in the voxel world (default: each map's own budget)",
    default: null,
  },
  feedback: {
    ...OF_THE_RULES,
    ...oneOf("<when>", ["none", "end", "step"]),
    help: "tell the agent its errors: none (default), end or step",
    default: "none",
    // A model's conversation is over before the reply that ends its episode.
    sameAs: (feedback, { kind }) => (feedback === "end" && kind === "model" ? "none" : feedback),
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
    ...OF_THE_GAME,
    ...oneOf("<name>", Object.keys(PRESETS) as (keyof typeof PRESETS)[]),
    help: "paper: no memory, batches or calculator; leaderboard: that, with the authors' observations for a model and no timeout",
    default: null,
  },

  timeout: {
    ...LIMIT,
    argument: SECONDS.argument,
    parse: (given, flag) => (given === "none" ? Number.POSITIVE_INFINITY : SECONDS.parse(given, flag)),
    help: "fail an episode that takes longer, or none",
    default: 3600,
    record: { as: (seconds) => (Number.isFinite(seconds) ? seconds : null) },
  },
  maxCalls: {
    ...LIMIT,
    ...whole(1),
    help: "fail an episode after this many calls that cost no step",
    default: 1000,
  },
  price: {
    ...LIMIT,
    argument: "<in,cached,out>",
    parse: (given, flag) => parsePrice(String(given), flag),
    isList: true,
    help: "dollars for a million tokens, such as 3,0.3,15; it also prices what the folder holds already",
    default: undefined,
    record: false,
  },
  baseUrl: {
    ...OF_MODELS,
    ...text("<url>"),
    help: "the server of model:compatible, or another address for a named provider",
    record: false,
    worker: { help: "the server of model:compatible, or another address for a named provider" },
  },
  apiKeyEnv: {
    ...OF_MODELS,
    argument: "<name>",
    parse: parseVariableName,
    help: "the variable that holds its key, in place of the provider's usual one",
    record: false,
    worker: { help: "the variable that holds a model's key" },
  },
  protocol: {
    ...OF_MODELS,
    ...oneOf("<name>", ["tools", "text"]),
    help: 'tools (default), or text (default under a preset): {"move":"up"} a turn',
    default: "tools",
    sweep: "list",
  },
  history: {
    ...OF_MODELS,
    argument: "<all|n>",
    parse: parseHistory,
    help: "send all turns (default), or only the last n",
    default: Number.POSITIVE_INFINITY,
    sweep: "list",
    record: { as: (turns) => (Number.isFinite(turns) ? turns : "all") },
  },
  frames: {
    ...OF_MODELS,
    ...whole(0, 2),
    help: "earlier pictures kept beside the current one, 0 to 2",
    default: 2,
    unread: ({ world }) => !world.picture && `in the ${world.name} world`,
    sweep: "list",
  },
  reasoning: {
    ...OF_MODELS,
    readers: ["model", "assistant"],
    ...oneOf("<level>", ["off", "low", "medium", "high"]),
    help: "off, low, medium or high (default: the provider's)",
    sweep: "list",
  },
  keepReasoning: {
    ...OF_MODELS,
    ...SWITCH,
    help: "send earlier reasoning back to the model",
  },
  temperature: {
    ...OF_MODELS,
    ...decimal("<t>", 0, 2),
    help: "0 to 2 (default: the provider's)",
    sweep: "list",
  },
  maxOutputTokens: {
    ...OF_MODELS,
    ...whole(1),
    help: "the longest answer; one that is cut off fails the episode",
    sweep: "list",
  },
  extraBody: {
    ...OF_MODELS,
    argument: "<json>",
    parse: (given) => parseExtraBody(String(given)),
    help: "an object to merge into each request; null removes a field",
    record: { as: ({ shown }: ExtraBody) => shown },
    worker: {
      help: "the run's --extra-body, if it holds a key or an address",
      travels: (given) => isHarmless(parseExtraBody(String(given))),
    },
  },
  promptFile: {
    ...OF_MODELS,
    readers: NOT_BASELINES,
    ...PROMPT_FILE,
    help: "text to add to the system prompt, or to a command's prompt; each repeat is an arm",
  },
  systemPrompt: {
    ...OF_MODELS,
    ...PROMPT_FILE,
    help: "the whole system prompt, in place of forage's rules; each repeat is an arm",
  },
  retries: {
    ...OF_MODELS,
    ...whole(0, 100),
    help: "further tries after a rate limit or a server's error",
    default: 6,
    record: false,
  },
  nudges: {
    ...OF_ASSISTANTS,
    ...whole(0, 1000),
    help: "how many times one that stops early is told to go on",
    default: 3,
  },
  program: {
    ...OF_ASSISTANTS,
    readers: ["assistant"],
    argument: "<file>",
    load: locateProgram,
    parse: (given) => (given as NamedText).text,
    help: "its executable, in place of the one on the PATH; each repeat is an arm",
    default: undefined,
    sweep: "repeat",
    record: { as: digest },
    worker: { help: "an assistant's executable, at the path that the run names; may be repeated" },
  },
  workspace: {
    ...OF_ASSISTANTS,
    argument: "<folder>",
    load: readWorkspace,
    parse: (given, flag) => parseWorkspace(given as NamedText, flag),
    help: "files to start with, whose instructions and skills it loads; each repeat is an arm",
    default: undefined,
    sweep: "repeat",
    record: { as: workspaceDigest },
    needsShell: (given, flag) => mayRunCommands(parseWorkspace(given as NamedText, flag)),
  },
  tools: {
    ...OF_ASSISTANTS,
    argument: "<a,b>",
    parse: parseNames,
    help: "let it use these of its own tools, unasked; any other taints",
    default: undefined,
    isList: true,
    record: { as: (names: string[]) => names.join(",") },
    needsShell: (given) => parseNames(given) !== undefined,
  },
  allowTools: {
    ...OF_ASSISTANTS,
    ...SWITCH,
    help: "let it use its own shell, file and web tools, unasked",
    worker: {
      help: "accept jobs in which an assistant uses its own shell, file and web tools here",
      permits: "give an assistant this machine's shell",
    },
  },
  commandDir: {
    ...text("<folder>"),
    scope: "agent",
    readers: ["acp", "command"],
    help: "where a command runs, and its paths start (default: here, or beside the study file)",
    default: undefined,
    record: false,
    worker: { help: "where a command runs, and its paths start" },
  },
} as const satisfies Record<string, Setting>;

/** The message quotes nothing, since the likeliest mistake is the key itself. */
function parseVariableName(given: Given, flag: string): string {
  const name = String(given);
  if (/^[A-Za-z_]\w*$/.test(name) && !/^(?=.*[a-z])(?=.*\d).{24}/.test(name)) return name;
  throw new InputError(
    `${flag} takes the name of a variable, such as MY_KEY, with no $ and never the key itself.`,
  );
}

/** As in a shell, a name with no folder in it is looked for on the PATH. Nothing is run, or even looked at. */
function locateProgram(path: string, flag: string): NamedText {
  if (path.trim() === "") throw new InputError(`${flag} is empty. Name the assistant's executable.`);
  if (basename(path) === path) return { name: path, text: path, path };
  // Every version has the same file name, so tables show the last folder that says more.
  const folders = resolve(path).split(sep).slice(0, -1);
  const telling = folders.findLast((folder) => !/^(\.?bin|node_modules|)$/.test(folder));
  return {
    name: [telling, basename(path)].filter(Boolean).join("/"),
    text: resolve(path),
    path: resolve(path),
  };
}

/** Neither order nor repeats make another list, and an empty one is none. */
function parseNames(given: Given): string[] | undefined {
  const names = String(given).match(/[^\s,]+/g);
  return names ? [...new Set(names)].sort() : undefined;
}

function parseHistory(given: Given, flag: string): number {
  if (/^\s*all\s*$/i.test(String(given))) return Number.POSITIVE_INFINITY;
  if (/^\s*0*[1-9]\d{0,8}\s*$/.test(String(given))) return Number(given);
  throw new InputError(`${flag} cannot be ${quote(given)}. Use all, or a whole number of 1 or more.`);
}
