import type { ErrorKind } from "../../evaluate/stats/fits.js";
import type { Replay, Step } from "./replay.js";

/** A run of steps, as one column of a timeline. Each kind of error has a lane, so colour is not the only sign. */
export type Slice = Record<ErrorKind, { share: number; kind: Step["kind"] }>;

export const LANES: readonly ErrorKind[] = ["exploration", "exploitation"];

/** A slice for each step, or `most` slices when there are more steps. */
export function sliceSteps({ steps }: Replay, most: number): Slice[] {
  const count = Math.min(steps.length, most);
  const edge = (index: number): number => Math.ceil((index * steps.length) / count);
  return Array.from({ length: count }, (_, index) => {
    const run = steps.slice(edge(index), edge(index + 1));
    const lane = (own: ErrorKind): Slice[ErrorKind] => {
      const errors = run.filter(({ kind }) => kind === own || kind === "both");
      return {
        share: errors.length / run.length,
        kind: errors.some(({ kind }) => kind === own) ? own : errors[0]?.kind,
      };
    };
    return { exploration: lane("exploration"), exploitation: lane("exploitation") };
  });
}

/** The slice that holds a moment's step. The start and the end have none. */
export function sliceAt(replay: Replay, slices: readonly Slice[], moment: number): number | undefined {
  return replay.stepAt(moment) && Math.floor(((moment - 1) * slices.length) / replay.steps.length);
}
