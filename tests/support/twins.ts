import seedrandom from "seedrandom";
import { cellKey, scorePlainly } from "../voxel/plain-scorer.js";
import { reachable } from "./arbitraries.js";
import { plainVerdicts } from "./plain-scorer.js";

/**
 * What some actions show of a map, by the plain scorers and so by none of the product's code:
 * whether a cell is known to be open or a wall, and whether its tasks are known too.
 */
const SIGHT = {
  grid(map, actions) {
    const { visited } = plainVerdicts(map, actions);
    const isSearched = (x, y) => visited.has(`${x},${y}`);
    const isSeen = (x, y) => [-1, 0, 1].some((step) => isSearched(x + step, y) || isSearched(x, y + step));
    return { isSeen, isSearched };
  },
  voxel(map, actions) {
    const known = new Set(scorePlainly(map, actions).known.map(({ x, y }) => cellKey(x, y)));
    const isSeen = (x, y) => known.has(cellKey(x, y));
    return { isSeen, isSearched: isSeen };
  },
};

/**
 * A map that agrees with this one on all that the actions showed, and is drawn afresh in all else: its id, profile,
 * budget, size and walls, and the order, number, names, places and needs of the tasks not found.
 */
export function twinOf(map, actions, { world = "grid", seed = 0 } = {}) {
  const random = seedrandom(String(seed));
  const below = (limit) => Math.floor(random() * limit);
  const { isSeen, isSearched } = SIGHT[world](map, actions);

  // Only the grid tells an agent its coordinates.
  const margin = world === "grid" ? 0 : below(3);
  const shifted = ([x, y]) => [x + margin, y + margin];
  const [width, height] = [map.rows[0].length, map.rows.length].map((side) => side + 1 + margin + below(4));
  function groundWith(wallShare) {
    const cell = (x, y) => {
      if (isSeen(x, y)) return map.rows[map.rows.length - 1 - y]?.[x] ?? "#";
      return random() < wallShare ? "#" : ".";
    };
    const rows = Array.from({ length: height }, (_, row) =>
      Array.from({ length: width }, (_, column) => cell(column - margin, height - 1 - row - margin)).join(""),
    );
    const unsearched = reachable(rows, shifted(map.start)).filter(
      ([x, y]) => !isSearched(x - margin, y - margin),
    );
    return { rows, unsearched };
  }
  const walled = groundWith(0.4);
  const { rows, unsearched } = walled.unsearched.length > 0 ? walled : groundWith(0);
  const elsewhere = () => unsearched[below(unsearched.length)];

  // A found task names what it needs and what it unlocks, so those names and links stay.
  const isFound = (name) => isSearched(...map.tasks[name].at);
  const needsOf = (name) => (map.tasks[name].needs ?? []).flat();
  const isNeeded = (name) =>
    Object.keys(map.tasks).some((other) => isFound(other) && needsOf(other).includes(name));
  const isNamed = (name) => name === map.goal || isNeeded(name) || needsOf(name).some(isFound);
  const tasks = Object.entries(map.tasks).map(([name, task]) => {
    if (isFound(name)) return [name, { ...task, at: shifted(task.at) }];
    const needs = [...new Set(needsOf(name).filter(isFound)), "EXTRA"];
    const hidden = { at: elsewhere(), needs: below(2) ? [needs] : needs.map((need) => [need]) };
    return [isNamed(name) ? name : `other ${name}`, hidden];
  });
  const extras = unsearched.length === 0 ? [] : ["EXTRA", "X1", "X2", "X3", "X4"].slice(0, 1 + below(5));
  for (const name of extras) tasks.push([name, { at: elsewhere() }]);

  return {
    id: "twin",
    profile: { exploration: "high", exploitation: "low", tasks: "hard" },
    canary: "a twin's canary",
    rows,
    start: shifted(map.start),
    goal: map.goal,
    tasks: Object.fromEntries(tasks.reverse()),
    budget: map.budget + 1 + below(9),
  };
}
