// The metric as docs/metric.md words it, with no regard for speed and no code shared with src/.

const MOVES = { up: [0, 1], down: [0, -1], left: [-1, 0], right: [1, 0] };

const neighbour = (cell, direction) => {
  const [x, y] = cell.split(",").map(Number);
  return `${x + MOVES[direction][0]},${y + MOVES[direction][1]}`;
};
const neighbours = (cell) => Object.keys(MOVES).map((direction) => neighbour(cell, direction));

function distances(from, cells) {
  const found = new Map([[from, 0]]);
  for (const [cell, distance] of found) {
    for (const next of neighbours(cell))
      if (cells.has(next) && !found.has(next)) found.set(next, distance + 1);
  }
  return found;
}

function staleScore(segment) {
  if (segment.length === 0) return 0;
  const tally = (items) => [
    ...items.reduce((counts, item) => counts.set(item, (counts.get(item) ?? 0) + 1), new Map()).values(),
  ];
  const cells = tally(segment);
  const edges = tally(segment.slice(1).map((cell, index) => [cell, segment[index]].sort().join(" ")));
  const excess = [...cells, ...edges].reduce((sum, count) => sum + Math.max(count - 2, 0), 0);
  return edges.length - cells.length + 1 + excess;
}

/** A verdict for each action played, and whether the goal was activated. If asked, also the moves toward a nearest target. */
export function plainVerdicts(map, actions, budget = map.budget, findsNearest = false) {
  const isOpen = (cell) => {
    const [x, y] = cell.split(",").map(Number);
    return map.rows[map.rows.length - 1 - y]?.[x] === ".";
  };
  const tasks = Object.entries(map.tasks).map(([name, { at, needs = [] }]) => ({
    name,
    cell: at.join(),
    needs,
  }));
  const [visited, active] = [new Set(), new Set()];
  const readyTasks = () =>
    tasks.filter(
      ({ name, cell, needs }) =>
        visited.has(cell) &&
        !active.has(name) &&
        (needs.length === 0 || needs.some((group) => group.every((parent) => active.has(parent)))),
    );
  const standOn = (cell) => {
    const before = visited.size + active.size;
    visited.add(cell);
    for (const _ of tasks) for (const task of readyTasks()) if (task.cell === cell) active.add(task.name);
    return visited.size + active.size > before;
  };

  let here = map.start.join();
  let segment = [];
  standOn(here);
  const [verdicts, nearest] = [[], []];
  for (const action of actions) {
    if (active.has(map.goal) || verdicts.length >= budget) break;
    const frontier = [...visited].flatMap(neighbours).filter((cell) => isOpen(cell) && !visited.has(cell));
    const ready = readyTasks();
    const goal = ready.find((task) => task.name === map.goal);
    const targets = new Set(goal ? [goal.cell] : [...frontier, ...ready.map((task) => task.cell)]);
    let state = "mixed_non_goal";
    if (goal) state = "mixed_goal";
    else if (ready.length === 0) state = "explore_only";
    else if (frontier.length === 0) state = "exploit_only";

    const known = new Set([...visited, ...frontier]);
    const toNearest = (from) =>
      Math.min(...[...distances(from, known)].flatMap(([cell, far]) => (targets.has(cell) ? far : [])));
    if (findsNearest)
      nearest.push(
        Object.keys(MOVES).filter(
          (move) => known.has(neighbour(here, move)) && toNearest(neighbour(here, move)) < toNearest(here),
        ),
      );

    const staleBefore = staleScore(segment);
    const to = Object.hasOwn(MOVES, action) ? neighbour(here, action) : undefined;
    const valid = to !== undefined && isOpen(to);
    let [gain, progress] = [false, false];
    if (valid) {
      const [before, after] = [distances(here, known), distances(to, known)];
      gain = [...targets].some((target) => after.get(target) < before.get(target));
      progress = standOn(to);
      segment = progress ? [] : [...segment, to];
      here = to;
    }
    const stale = staleScore(segment);
    const error = !gain || (!progress && targets.size > 1 && stale > staleBefore);
    verdicts.push({ step: verdicts.length + 1, state, targets: targets.size, progress, gain, stale, error });
  }
  return { verdicts, success: active.has(map.goal), visited, nearest };
}
