// A hidden Markov model of a player: at each step it is of one kind, and makes a move that the kind predicts.
import { KINDS, type Predictions, SLIP, SOUND } from "./predictions.js";

/** The chance of a move is this spread over the kind's moves, and the rest over the legal ones. */
const FOLLOWS = 0.97;
/** The chance that the kind stays. Otherwise it is drawn again, by the weights. */
const STAYS = 0.8;
const ROUNDS = 30;
/** Draws added to each kind, so that one which a sample lacks can still be named. */
const PRIOR_DRAWS = 0.1;

const COUNT = KINDS.length;
/** How many moves a set of them holds, by its bits. */
const MOVES_IN = [0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4];

/** How often each kind is drawn, by expectation-maximisation. */
export function fitWeights(episodes: readonly Predictions[]): Float64Array {
  const chances = episodes.map(chancesOf);
  let weights = new Float64Array(COUNT).fill(1 / COUNT);
  for (let round = 0; round < ROUNDS; round++) {
    const draws = new Float64Array(COUNT).fill(PRIOR_DRAWS);
    for (const episode of chances) posteriorOf(episode, weights, draws);
    const all = draws.reduce((sum, count) => sum + count);
    weights = draws.map((count) => count / all);
  }
  return weights;
}

/**
 * For each of some valid steps, in rising order, each kind's share of it. A kind answers only for a move
 * that its flaw predicts: the rest of its share is a slip's.
 */
export function sharesAt(
  predictions: Predictions,
  weights: Float64Array,
  wanted: readonly number[],
): number[][] {
  const { steps, actions, moves } = predictions;
  const posterior = posteriorOf(chancesOf(predictions), weights, new Float64Array(COUNT));
  let index = 0;
  return wanted.map((step) => {
    index = steps.indexOf(step, index);
    const shares = KINDS.map(() => 0);
    for (let kind = 0, at = index * COUNT; kind < COUNT; kind++, at++)
      shares[(moves[at]! >> actions[index]!) & 1 ? kind : SLIP]! += posterior[at]!;
    return shares;
  });
}

/** The chance of each move that was made, under each kind. */
function chancesOf({ actions, moves }: Predictions): Float64Array {
  const chances = new Float64Array(actions.length * COUNT);
  for (let index = 0; index < actions.length; index++) {
    const at = index * COUNT;
    const stray = (1 - FOLLOWS) / MOVES_IN[moves[at + SLIP]!]!;
    for (let kind = 0; kind < COUNT; kind++) {
      const predicted = moves[at + kind] || moves[at + SOUND]!;
      chances[at + kind] = stray + (((predicted >> actions[index]!) & 1) * FOLLOWS) / MOVES_IN[predicted]!;
    }
  }
  return chances;
}

// A fit never yields, so all episodes share these.
let beliefs = new Float64Array(0);
let scales = new Float64Array(0);
const backward = new Float64Array(COUNT);

/**
 * The forward-backward algorithm, scaled at each step. It gives the chance of each kind at each step, good
 * until the next call, and adds to `draws` how often each kind is expected to have been drawn.
 */
function posteriorOf(chances: Float64Array, weights: Float64Array, draws: Float64Array): Float64Array {
  if (beliefs.length < chances.length) {
    beliefs = new Float64Array(chances.length * 2);
    scales = new Float64Array(beliefs.length / COUNT);
  }
  const belief = beliefs;
  const steps = chances.length / COUNT;
  for (let step = 0, at = 0; step < steps; step++, at += COUNT) {
    let total = 0;
    for (let kind = 0; kind < COUNT; kind++) {
      const before = step === 0 ? weights[kind]! : belief[at + kind - COUNT]!;
      belief[at + kind] = (STAYS * before + (1 - STAYS) * weights[kind]!) * chances[at + kind]!;
      total += belief[at + kind]!;
    }
    const scale = 1 / total;
    scales[step] = scale;
    for (let kind = 0; kind < COUNT; kind++) belief[at + kind]! *= scale;
  }

  backward.fill(1);
  for (let step = steps - 1, at = step * COUNT; step >= 0; step--, at -= COUNT) {
    const redraws = step === 0 ? 1 : 1 - STAYS;
    let redrawn = 0;
    for (let kind = 0; kind < COUNT; kind++) {
      belief[at + kind]! *= backward[kind]!;
      backward[kind]! *= chances[at + kind]! * scales[step]!;
      const drawn = redraws * weights[kind]! * backward[kind]!;
      draws[kind]! += drawn;
      redrawn += drawn;
    }
    for (let kind = 0; kind < COUNT; kind++) backward[kind] = STAYS * backward[kind]! + redrawn;
  }
  return belief;
}
