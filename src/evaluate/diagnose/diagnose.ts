import { groupBy } from "../../common/group-by.js";
import type { Play } from "../../metric/playthrough.js";
import { meanOf } from "../stats/figures.js";
import {
  CAUSE_NAMES,
  CAUSES,
  type Cause,
  STAGE_NAMES,
  STEP_FIGURE_NAMES,
  type Stage,
  type StepFigure,
} from "./causes.js";
import { type ErrorRule, findErrors } from "./errors.js";
import { fitWeights, sharesAt } from "./fit.js";
import { type Measures, measuresOf, stepFigureOf } from "./measures.js";
import { canPredict, KINDS, type Predictions, predict } from "./predictions.js";

/** With fewer errors, no cause is named as the main one. */
export const FEWEST_ERRORS = 20;
/** Below this share of the errors, no length of memory is named. */
const LEAST_FORGOT = 0.25;
/** A dozen weights are well settled by this many steps, so a larger group is fitted on a sample. */
const FITTED_STEPS = 20_000;

/** An episode to diagnose. A `ScoredEpisode` is one, and so is `{ row: play.score(), play: () => play }`. */
export interface Diagnosable {
  row: { success: boolean; steps: number; union_errors: number };
  play(): Play;
}

export interface EpisodeDiagnosis extends Measures {
  /** Each with its likeliest cause, or null where that would have to be fitted and cannot be. */
  errors: { step: number; cause: Cause | null }[];
}

type Means = Record<StepFigure | "finish_steps" | "shortest_finish", number | null>;

/** What some episodes of one agent have in common. */
export interface Findings {
  episodes: number;
  steps: number;
  errors: number;
  rules: Record<ErrorRule, number>;
  /** Failures. */
  stages: Record<Stage, number>;
  /** For each episode that has the measure. Those of the finish are over wins. */
  means: Means;
  /** Whether causes were fitted, which they are only on the grid. If not, `causes` lacks them. */
  fitted: boolean;
  /** Shares of the errors. */
  causes: Partial<Record<Cause, number>>;
  /** Null with too few errors, or if those that have no cause are more. */
  main_cause: Cause | null;
  /** How many observations the agent seems to keep, when it often seems to forget. */
  memory_steps: number | null;
}

/** Diagnoses the episodes of one agent under one condition, by one fit. They come back in the same order. */
export function diagnose(members: readonly Diagnosable[]): {
  findings: Findings;
  episodes: EpisodeDiagnosis[];
} {
  const fitted = members.length > 0 && canPredict(members[0]!.play().world);
  const rules = { invalid: 0, no_gain: 0, stale: 0 };
  const byKind = KINDS.map(() => 0);
  let weights: Float64Array | undefined;

  const episodes = members.map(({ row, play: replay }): EpisodeDiagnosis => {
    const play = replay();
    const errors = row.union_errors > 0 ? findErrors(play) : [];
    for (const { rule } of errors) rules[rule] += 1;
    const open = errors.filter(({ cause }) => cause === null);
    if (fitted && open.length > 0) {
      weights ??= fitWeights(sampleOf(members));
      const steps = open.map(({ step }) => step);
      for (const [index, shares] of sharesAt(predict(play), weights, steps).entries()) {
        for (let kind = 0; kind < KINDS.length; kind++) byKind[kind]! += shares[kind]!;
        open[index]!.cause = largest(CAUSE_NAMES, (cause) => sumOver(cause, shares));
      }
    }
    return { ...measuresOf(play, row), errors: errors.map(({ step, cause }) => ({ step, cause })) };
  });

  const findings = {
    episodes: episodes.length,
    steps: members.reduce((sum, { row }) => sum + row.steps, 0),
    errors: rules.invalid + rules.no_gain + rules.stale,
    rules,
    stages: recordOf(STAGE_NAMES, (name) => episodes.filter(({ stage }) => stage === name).length),
    means: meansOf(episodes),
    fitted,
    ...causesOf(episodes, fitted ? byKind : undefined),
  };
  return { findings, episodes };
}

/** Episodes at even intervals, of about `FITTED_STEPS` steps in all. */
function sampleOf(members: readonly Diagnosable[]): Predictions[] {
  const steps = members.reduce((sum, { row }) => sum + row.steps, 0);
  const count = Math.ceil(members.length * Math.min(1, FITTED_STEPS / steps));
  return Array.from({ length: count }, (_, index) =>
    predict(members[Math.floor(((index + 0.5) * members.length) / count)]!.play()),
  );
}

function causesOf(
  episodes: readonly EpisodeDiagnosis[],
  byKind: readonly number[] | undefined,
): Pick<Findings, "causes" | "main_cause" | "memory_steps"> {
  const errors = episodes.flatMap((episode) => episode.errors);
  const counts = new Map(groupBy(errors, ({ cause }) => cause).map((same) => [same[0]!.cause, same.length]));
  const named = CAUSE_NAMES.filter((cause) => byKind || !CAUSES[cause].isFitted);
  const shareOf = (cause: Cause | null): number =>
    (cause && CAUSES[cause].isFitted ? sumOver(cause, byKind ?? []) : (counts.get(cause) ?? 0)) /
    Math.max(errors.length, 1);
  const forgetful = [...KINDS.keys()].filter((kind) => KINDS[kind]!.span);
  return {
    causes: recordOf(named, shareOf),
    main_cause: errors.length < FEWEST_ERRORS ? null : largest([...named, null], shareOf),
    memory_steps:
      shareOf("forgot") < LEAST_FORGOT ? null : KINDS[largest(forgetful, (kind) => byKind![kind]!)]!.span!,
  };
}

function meansOf(episodes: readonly Measures[]): Means {
  const finished = episodes.filter((episode) => stepFigureOf("excess_finish", episode) !== null);
  return {
    ...recordOf(STEP_FIGURE_NAMES, (figure) => meanOf(episodes.map((one) => stepFigureOf(figure, one)))),
    finish_steps: meanOf(finished.map((episode) => episode.finish_steps)),
    shortest_finish: meanOf(finished.map((episode) => episode.shortest_finish)),
  };
}

function sumOver(cause: Cause, byKind: readonly number[]): number {
  let sum = 0;
  for (let kind = 0; kind < byKind.length; kind++) if (KINDS[kind]!.cause === cause) sum += byKind[kind]!;
  return sum;
}

/** The first, of equals. */
function largest<Item>(items: readonly Item[], sizeOf: (item: Item) => number): Item {
  const sizes = items.map(sizeOf);
  return items[sizes.indexOf(Math.max(...sizes))]!;
}

function recordOf<Key extends string, Value>(
  keys: readonly Key[],
  make: (key: Key) => Value,
): Record<Key, Value> {
  return Object.fromEntries(keys.map((key) => [key, make(key)])) as Record<Key, Value>;
}
