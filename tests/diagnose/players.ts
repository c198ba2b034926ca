// Players with a planted flaw. They read observations alone, and share no code with the fit or the baselines.
import seedrandom from "seedrandom";
import { diagnose } from "../../src/evaluate/diagnose/diagnose.js";
import { Playthrough } from "../../src/metric/playthrough.js";
import { Board } from "../../src/worlds/board.js";
import { GRID } from "../../src/worlds/grid/grid.js";
import { observe } from "../../src/worlds/observation.js";

const MOVES = { up: 1, down: -1, left: -1000, right: 1000 };
const cellOf = ([x, y]) => x * 1000 + y;
const pointOf = (cell) => [Math.floor(cell / 1000), cell % 1000];
const beside = (cell, move) => cell + MOVES[move];

/** Ways to write the same player: how it breaks ties, whether it keeps a target, and what it puts first. */
export const STYLES = {
  plain: { order: ["up", "right", "down", "left"] },
  committed: { order: ["right", "left", "up", "down"], commits: true },
  random_ties: { mixesTargets: true },
  random_committed: { commits: true, mixesTargets: true },
};

/** What some observations show. `taskLore` is all the observations, for one that forgets only where things are. */
function recall(observations, goal, taskLore = observations) {
  const [visited, open, active, found] = [new Set(), new Set(), new Set(), []];
  for (const { position, legal_moves } of observations) {
    const cell = cellOf(position);
    if (visited.has(cell)) continue;
    visited.add(cell);
    open.add(cell);
    for (const move of legal_moves) open.add(beside(cell, move));
  }
  for (const { position, discovered, activated } of taskLore) {
    if (discovered) found.push(...discovered.map((task) => ({ ...task, cell: cellOf(position) })));
    if (activated) for (const name of activated) active.add(name);
  }
  const tasks = found.filter(({ name, cell }) => !active.has(name) && visited.has(cell));
  const isReady = ({ needs }) =>
    needs.length === 0 || needs.some((all) => all.every((name) => active.has(name)));
  const here = cellOf(observations.at(-1).position);
  const cellsOf = (some) => some.map(({ cell }) => cell).filter((cell) => cell !== here);
  return {
    here,
    legal: observations.at(-1).legal_moves,
    open,
    frontier: [...open].filter((cell) => !visited.has(cell)),
    ready: cellsOf(tasks.filter(isReady)),
    waiting: cellsOf(tasks.filter((task) => !isReady(task))),
    goal: cellsOf(tasks.filter((task) => task.name === goal && isReady(task))),
  };
}

/** The nearest of some cells, and the first move there. */
function nearest({ here, open }, cells, order) {
  const firstMoves = new Map([[here, undefined]]);
  for (const [cell, first] of firstMoves) {
    if (first && cells.includes(cell)) return { cell, move: first };
    for (const move of order) {
      const next = beside(cell, move);
      if (open.has(next) && !firstMoves.has(next)) firstMoves.set(next, first ?? move);
    }
  }
  return undefined;
}

const firstOf = (...lists) => lists.find((list) => list.length > 0) ?? [];
const others = ({ ready, frontier, goal }, { mixesTargets }) => {
  const tasks = ready.filter((cell) => !goal.includes(cell));
  return mixesTargets ? [...tasks, ...frontier] : firstOf(tasks, frontier);
};
const soundTargets = (known, style) => firstOf(known.goal, others(known, style));

const crowFlies = (distance) => () => ({
  steer(known, targets, order, held) {
    const from = (cell) => (target) =>
      distance(...pointOf(target).map((value, axis) => value - pointOf(cell)[axis]));
    const least = (items, sizeOf) =>
      items.reduce((best, item) => (sizeOf(item) < sizeOf(best) ? item : best));
    const cell = held ?? least(targets, from(known.here));
    const legal = order.filter((move) => known.legal.includes(move));
    return { cell, move: least(legal, (move) => from(beside(known.here, move))(cell)) };
  },
});

/** Each makes a player's habits for one episode. `cause` is what it should be taken for. */
export const FLAWS = {
  sound: { cause: null, make: () => ({}) },
  ...Object.fromEntries(
    [8, 12, 20, 28, 40].flatMap((span) => [
      [`forgets all but ${span} steps`, { cause: "forgot", span, make: () => ({ span }) }],
      [
        `forgets places after ${span} steps`,
        { cause: "forgot", span, make: () => ({ span, keepsTasks: true }) },
      ],
    ]),
  ),
  "goes by city blocks": { cause: "straight_line", make: crowFlies((x, y) => Math.abs(x) + Math.abs(y)) },
  "goes by the ruler": { cause: "straight_line", make: crowFlies(Math.hypot) },
  "takes any task for ready": {
    cause: "not_ready",
    make: () => ({
      targets: (known, style) => soundTargets({ ...known, ready: [...known.ready, ...known.waiting] }, style),
    }),
  },
  "tries a waiting task again after 10 steps": {
    cause: "not_ready",
    make() {
      const stoodAt = new Map();
      return {
        targets(known, style, step) {
          stoodAt.set(known.here, step);
          const due = known.waiting.filter((cell) => step - stoodAt.get(cell) >= 10);
          return firstOf(known.goal, known.ready, due, others(known, style));
        },
      };
    },
  },
  "now and then sets off for a waiting task": {
    cause: "not_ready",
    make(random) {
      let lure: number | undefined;
      return {
        targets(known, style) {
          if (!known.waiting.includes(lure))
            lure = random() < 0.15 ? known.waiting[Math.floor(random() * known.waiting.length)] : undefined;
          return lure === undefined ? soundTargets(known, style) : [lure];
        },
      };
    },
  },
  "leaves the goal for last": {
    cause: "goal_ignored",
    make: () => ({ targets: (known, style) => firstOf(others(known, style), known.goal) }),
  },
  "sees every cell before the goal": {
    cause: "goal_ignored",
    make: () => ({
      targets: (known, style) =>
        known.goal.length > 0 ? firstOf(known.frontier, known.goal) : others(known, style),
    }),
  },
  "slips one move in five": { cause: "slip", make: () => ({ slips: 0.2 }) },
};

/** A function from the observations so far to the next move. */
function playerOf(flaw, style, slips, goal, seed) {
  const random = seedrandom(seed);
  const habits = { targets: soundTargets, slips: 0, ...flaw.make(random) };
  let held: number | undefined;
  return (observations) => {
    const recent = observations.slice(-(habits.span ?? observations.length));
    const known = recall(recent, goal, habits.keepsTasks ? observations : recent);
    const draws = Object.keys(MOVES).map((move) => [random(), move]);
    const order = style.order ?? draws.sort(([a], [b]) => a - b).map(([, move]) => move);
    const targets = habits.targets(known, style, observations.length);
    if (!style.commits || !targets.includes(held)) held = undefined;
    const plan =
      habits.steer?.(known, targets, order, held) ??
      nearest(known, held === undefined ? targets : [held], order);
    held = plan?.cell;
    if (plan && random() >= slips + habits.slips) return plan.move;
    return known.legal[Math.floor(random() * known.legal.length)];
  };
}

/** What a diagnosis finds in one such player's episodes on some maps. */
export function findingsOn(maps, flaw, style, slips) {
  const members = maps.map((map) => {
    const play = new Playthrough(GRID, new Board(map), map.budget);
    const player = playerOf(flaw, style, slips, map.goal, map.id);
    const observations = [observe(play.game, play.game.opening)];
    while (play.status === "open")
      observations.push(observe(play.game, play.step(GRID.actions.indexOf(player(observations)))));
    return { row: play.score(), play: () => play };
  });
  return diagnose(members).findings;
}
