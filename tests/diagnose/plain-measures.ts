// The exact measures as docs/diagnosis.md words them, with no regard for speed. It plays the real game for
// what each step showed, and shares no search with src/.
import { Board } from "../../src/worlds/board.js";
import { summarize } from "../../src/worlds/summary.js";

const AHEAD = { "+y": [0, 1], "+x": [1, 0], "-y": [0, -1], "-x": [-1, 0] };
const FACINGS = Object.keys(AHEAD);

/** Where an action leads from `[x, y, facing]`, walls aside. */
function after([x, y, facing], action) {
  const turn = { turn_left: 3, turn_right: 1 }[action];
  if (turn) return [x, y, FACINGS[(FACINGS.indexOf(facing) + turn) % 4]];
  const [dx, dy] = AHEAD[{ up: "+y", down: "-y", left: "-x", right: "+x", forward: facing }[action]];
  return [x + dx, y + dy, facing];
}

const placeOf = ({ position, facing }) => [...position, facing];
const isMet = (needs, active) =>
  needs.length === 0 || needs.some((all) => all.every((name) => active.includes(name)));

function activate(tasks, active) {
  const next = tasks.find(({ name, needs }) => !active.includes(name) && isMet(needs, active));
  return next ? activate(tasks, [...active, next.name].sort()) : active;
}

/** Breadth first over a place and the active tasks, a step at a time. Null if nothing known leads there. */
function fewestSteps(world, known, tasks, isEnd) {
  const open = new Set([...known.visited, ...known.frontier].map(String));
  const states = [{ place: placeOf(known), active: known.activated, steps: 0 }];
  const met = new Set();
  for (const { place, active, steps } of states) {
    if (isEnd(place, active)) return steps;
    for (const next of world.actions.map((action) => after(place, action))) {
      const cell = String(next.slice(0, 2));
      const now = activate(
        tasks.filter(({ at }) => String(at) === cell),
        active,
      );
      if (open.has(cell) && met.size < met.add(`${next} ${now}`).size)
        states.push({ place: next, active: now, steps: steps + 1 });
    }
  }
  return null;
}

export function plainMeasures(world, map, actions) {
  const game = world.start(new Board(map), map.budget);
  const known = [summarize(game.knowledge)];
  for (const action of actions) {
    game.step(action);
    known.push(summarize(game.knowledge));
  }
  const last = known.at(-1);
  const learned = ({ visited, walls, activated }) => visited.length + walls.length + activated.length;
  const cuts = [...known.keys()].filter(
    (step) => step === 0 || step === actions.length || learned(known[step]) > learned(known[step - 1]),
  );
  const detours = cuts.slice(1).map((end, index) => {
    const isEnd = (place) => String(place) === String(placeOf(known[end]));
    return end - cuts[index] - fewestSteps(world, known[cuts[index]], [], isEnd);
  });

  const search = known.findIndex(({ tasks }) => activate(tasks, []).includes(map.goal));
  const hasWon = (_, active) => active.includes(map.goal);
  let stage = search < 0 ? "undiscovered" : "unfinished";
  if (known.some(({ ready }) => ready.includes(map.goal))) stage = "unreached";
  return {
    search_steps: search < 0 ? null : search,
    finish_steps: search < 0 ? null : actions.length - search,
    shortest_finish: search < 0 ? null : fewestSteps(world, known[search], known[search].tasks, hasWon),
    detour_steps: detours.reduce((sum, steps) => sum + steps, 0),
    stage: last.activated.includes(map.goal) ? null : stage,
  };
}
