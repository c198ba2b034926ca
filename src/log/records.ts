import type { JsonObject } from "../common/json.js";
import type { Condition } from "../conditions/condition.js";
import type { Selection } from "../suite/select.js";
import type { Status } from "../worlds/game.js";
import type { ForageMap } from "../worlds/map.js";
import type { LoggedEnding } from "./endings.js";

export const LOG_FORMAT = "forage-log/1";

export interface HeaderRecord {
  type: "header";
  format: typeof LOG_FORMAT;
  session: string;
  time: string;
  versions: { product: string; metric: number; wording: number; generator?: number };
  agent: string;
  /** The agent's part of the condition, such as a model's temperature. */
  agent_settings?: JsonObject;
  /** The name of the file behind each setting that is a digest of one. */
  file_names?: Record<string, string>;
  condition: Condition;
  suite: SuiteRecord;
  seed: string;
  replicate: number;
  /** Set when every move of the session is a person's. */
  player?: "human";
  /** Set when a runner plays the session, and so will close its episode with an `end` record. */
  run?: RunRecord;
}

export interface SuiteRecord extends Selection {
  name: string;
  /** A shipped suite's name, or an absolute path. */
  source: string;
  /** How many maps this session hands out. Null is without end. */
  size: number | null;
}

export interface RunRecord {
  /** How many episodes the whole run has for this agent and condition. */
  planned: number;
  /** From 1. Above 1, an earlier try at this episode was cut short by a fault. */
  attempt: number;
}

/** A map as it is handed out. It belongs to the call that follows it. */
export interface MapRecord {
  type: "map";
  /** From 1. */
  episode: number;
  hash: string;
  budget: number;
  map: ForageMap;
  /** Pairs of a task's name and the code that the agent saw in its place. */
  aliases?: [string, string][];
  /** Set when a trainer picked the map, which then takes no turn in the suite's order. */
  picked?: true;
  start: Facts;
}

/** What is true after a step. Wording is left out, so that it can change without making old logs wrong. */
export interface Facts {
  /** x and y on the map, and in the voxel world the heading. */
  at: number[];
  invalid?: true;
  discovered?: string[];
  activated?: string[];
  /** Left out while the episode is open. */
  status?: Status;
}

export interface StepRecord extends Facts {
  /** Null for a word that the world does not know. */
  action: string | null;
}

/** An answer, as it is kept for a call that may be repeated. Pictures are named, and drawn again. */
export interface Reply {
  body: object;
  pictures?: { episode: number; step: number }[];
  /** For a trainer's harness, and never for its model. */
  meta?: JsonObject;
}

export interface CallRecord {
  type: "call";
  time: string;
  tool: string;
  /** As they arrived. */
  arguments: unknown;
  by?: "human";
  /** Set on a person's call beside the view under `--feedback end`, where they see each error at once. */
  coached?: true;
  /** The caller's key for this call. */
  key?: string;
  /** Set when the key was seen before, and the first answer was sent again. */
  repeat?: true;
  episode?: number;
  steps?: StepRecord[];
  gave_up?: number[];
  refused?: string;
  /** Only with a key. */
  reply?: Reply;
}

export interface EndRecord extends LoggedEnding {
  type: "end";
  time: string;
  episode: number;
}

export const TOKEN_FIELDS = ["input_tokens", "cached_tokens", "output_tokens", "cache_write_tokens"] as const;
export const USAGE_FIELDS = [...TOKEN_FIELDS, "wall_seconds"] as const;

/** What an agent spent. Input includes what was read from a cache or written to one, and output the reasoning. */
export type Usage = Partial<Record<(typeof USAGE_FIELDS)[number], number>>;

/** Tokens, and what they cost if the agent or the price table could tell. */
export interface Spending extends Usage {
  cost_usd?: number;
  cost_source?: "report" | "table";
}

/** An episode's usage records add up. */
export interface UsageRecord extends Spending {
  type: "usage";
  time: string;
  episode: number;
}

export interface NoteRecord {
  type: "note";
  time: string;
  episode: number;
  note: JsonObject;
}

/** In the file, each also has `seq`, its number from 0. */
export type LogRecord = HeaderRecord | MapRecord | CallRecord | EndRecord | UsageRecord | NoteRecord;
