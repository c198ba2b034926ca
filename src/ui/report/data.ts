import type { Findings } from "../../evaluate/diagnose/diagnose.js";
import type { Measures } from "../../evaluate/diagnose/measures.js";
import type { Group } from "../../evaluate/groups.js";
import type { Tally } from "../../evaluate/row.js";
import type { WholeComparison } from "../../evaluate/stats/compare.js";
import type { Figure } from "../../evaluate/stats/figures.js";
import type { Fits } from "../../evaluate/stats/fits.js";
import type { WorldName } from "../../worlds/game.js";
import type { ForageMap } from "../../worlds/map.js";
import type { StepCauses } from "./step-causes.js";

// What the command hands to the page. Both travel in one file, so this format needs no version.

export interface RankedGroup extends Group {
  /** Its agent and what tells it from the others, safe to print. */
  label: string;
  differing: string[];
  own: string[];
}

/** The groups on one suite and world, by rank. */
export interface FitPanel {
  title: string;
  groups: number[];
  fits: Fits | null;
}

export interface LevelPoint extends Pick<Group, Figure | "intervals" | "episodes"> {
  group: number;
  level: string;
}

/** Each group's figures along one property of the maps. */
export interface Breakdown {
  title: string;
  levels: string[];
  points: LevelPoint[];
}

/** One agent under two conditions. */
export interface Contrast {
  a: number;
  b: number;
  /** "strategy: base → balance" */
  change: string;
  comparison: WholeComparison;
}

export interface PublishedResult extends Pick<Group, "exploration_error_rate" | "exploitation_error_rate"> {
  /** With its mode, and safe to print. */
  name: string;
  episodes: number | null;
  success: number;
}

/** Results from elsewhere, to set beside the user's. */
export interface Reference {
  /** Its name, and never its path. */
  file: string;
  results: PublishedResult[];
  /** Which of the user's groups cannot be compared with them, and why. */
  warnings: string[];
}

export interface ReportSummary {
  title: string;
  version: string;
  /** How many files or records could not be scored. */
  unread: number;
  shared: string[];
  groups: RankedGroup[];
  panels: FitPanel[];
  breakdowns: Breakdown[];
  contrasts: Contrast[];
  /** In the order of the groups. */
  diagnoses: (Findings & { advice: string })[];
  reference: Reference | null;
}

export interface EpisodeEntry extends Tally, Measures {
  /** Its id, made unique, as links name it. */
  key: string;
  group: number;
  ending: string;
  causes: StepCauses;
}

/** All that it takes to play each episode again, in the order of the entries. */
export interface Recordings {
  maps: Pick<ForageMap, "rows" | "start" | "goal" | "tasks">[];
  plays: { map: number; world: WorldName; actions: string; sentAt?: [number, number][] }[];
}
