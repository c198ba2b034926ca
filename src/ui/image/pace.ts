import type { Replay } from "./replay.js";

// In milliseconds.
const STEP = { grid: 160, voxel: 300 };
const ERROR = 1800;
const START = 1200;
const END = 4000;
/** Errors linger less when there are many, down to `HURRIED_ERROR`, so that together they take about this long. */
const ALL_ERRORS = 45_000;
const HURRIED_ERROR = 600;

export interface Beat {
  moment: number;
  milliseconds: number;
}

/** The moments to show, from `first` to the end. Of too many it takes an even sample, with errors preferred. */
export function paceOf(replay: Replay, first: number, mostBeats: number): Beat[] {
  const steps = replay.steps.slice(Math.max(0, first - 1));
  const room = mostBeats - 2;
  const [wrong, right] = [steps.filter(({ error }) => error), steps.filter(({ error }) => !error)];
  const errors = sample(wrong, Math.max(Math.floor(room / 2), room - right.length));
  const linger = Math.max(HURRIED_ERROR, Math.min(ERROR, ALL_ERRORS / errors.length));
  const beats = [...errors, ...sample(right, room - errors.length)]
    .sort((a, b) => a.step - b.step)
    .map(({ step, error }) => ({
      moment: step,
      milliseconds: error ? linger : STEP[replay.play.world.name],
    }));
  const start = first === 0 ? [{ moment: 0, milliseconds: START }] : [];
  return [...start, ...beats, { moment: replay.end, milliseconds: END }];
}

function sample<Item>(items: Item[], most: number): Item[] {
  if (items.length <= most) return items;
  return Array.from({ length: most }, (_, index) => items[Math.floor((index * items.length) / most)]!);
}
