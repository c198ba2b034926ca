import type { JsonObject } from "../common/json.js";
import type { Cost } from "../log/cost.js";
import type { Provenance } from "../log/marks.js";
import type { Usage } from "../log/records.js";
import type { Playthrough } from "../metric/playthrough.js";
import type { Score } from "../metric/score.js";
import type { Remark } from "../transcript/said.js";
import type { ForageMap, Profile } from "../worlds/map.js";

/** One episode's result, as `--format jsonl` prints it. */
export interface Row extends Score, Usage, Cost, Provenance {
  id: string;
  map_id: string;
  /** The map's content, by which results pair up. */
  map_hash: string;
  profile: Profile | null;
  replicate: number;
  agent: string;
  /** The suite's name. It is only a label: `condition.suite` identifies it. */
  suite: string;
  condition: JsonObject;
  /** The name of the file behind each setting that is a digest of one. Like `suite`, only a label. */
  file_names?: Record<string, string>;
  /** Of the generator that drew a `fresh` map. */
  generator_version?: number;
  /** Why a runner ended it as the agent's failure. */
  failure?: string;
  /** Set when the agent used a tool that was not allowed. It then counts as a failure. */
  tainted?: true;
  /** The provider's or machine's fault that cut it short. It is then left out of every figure. */
  fault?: string;
  /** Set from the second try at an episode. */
  attempt?: number;
  /** Set when the agent had met this map in an earlier session, other than as a planned repeat. */
  seen_before?: true;
}

/** The fields of a row that figures and comparisons are made from. */
export const TALLY_FIELDS = [
  "id",
  "map_id",
  "map_hash",
  "replicate",
  "fault",
  "models",
  "agent_version",
  "generator_version",
  "marks",
  "cost_usd",
  "cost_source",
  "input_tokens",
  "output_tokens",
  "success",
  "steps",
  "action_budget",
  "union_errors",
  "exploration_errors",
  "exploration_eligible_steps",
  "exploitation_errors",
  "exploitation_eligible_steps",
] as const;
export type Tally = Pick<Row, (typeof TALLY_FIELDS)[number]>;

/** What names a group. */
export type Subject = Pick<Row, "agent" | "suite" | "condition" | "file_names">;

export function subjectOf({ agent, suite, condition, file_names }: Subject): Subject {
  return { agent, suite, condition, ...(file_names && { file_names }) };
}

/** What changes in a row when a runner ends its episode as a failure, even if the goal was reached. */
export function failureFields(reason: string): Partial<Row> {
  const fields = { failure: reason, success: false, goal_activation_step: null };
  return reason === "tainted" ? { ...fields, tainted: true } : fields;
}

/** A row, and what it takes to say more about it. */
export interface ScoredEpisode {
  row: Row;
  /** With the task names that the agent saw. */
  map: ForageMap;
  /** Its actions, from which verdicts and replays are made. */
  play(): Playthrough;
  /** How many episodes its agent was meant to play: for each replicate, or for a whole run. */
  planned: { each: number } | { all: number } | undefined;
  /** Only under `--transcripts`: the agent's words. */
  remarks?(): Remark[];
  /** From a trajectory only: the file that holds it. */
  file?: string;
  /** From a log only. */
  origin?: {
    path: string;
    session: string;
    /** Its number in the session. */
    episode: number;
    time: string;
    seed: string;
    notes: JsonObject[];
    faultSteps: number[];
  };
}

export interface Evaluation {
  episodes: ScoredEpisode[];
  /** Files or records that could not be scored. */
  errors: string[];
  warnings: string[];
}
