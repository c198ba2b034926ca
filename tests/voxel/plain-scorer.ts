// The voxel world and its metric, written out as docs/voxel.md defines them. It shares no code with
// src/: every ray is traced, every target gets a search of its own, and the stale score is recounted.

export const ACTIONS = ["forward", "turn_left", "turn_right"];
const FACING = [
  [0, 1],
  [1, 0],
  [0, -1],
  [-1, 0],
];

export const cellKey = (x, y) => (x + 100) * 1000 + y + 100;
const poseKey = ({ x, y, heading }) => cellKey(x, y) * 4 + heading;

// A ray lies in one cell between two grid lines, so the middle of each stretch names that cell.
const RAYS = Array.from({ length: 640 }, (_, ray) => {
  const slope = (2 * ray - 639) / 640;
  const sideLines = [0.5, 1.5, 2.5, 3.5, 4.5].map((offset) => offset / Math.abs(slope));
  const depths = [0, 1, 2, 3, 4, 5, ...sideLines.filter((depth) => depth < 5)].sort((a, b) => a - b);
  return depths.slice(1).map((end, at) => {
    const depth = (depths[at] + end) / 2;
    return { right: Math.round(slope * depth), ahead: Math.floor(depth) };
  });
});

/** The cells that one ray sees, up to the first that does not let it pass. */
export function trace({ x, y, heading }, ray, passes) {
  const [forward, side] = [FACING[heading], FACING[(heading + 1) % 4]];
  const cells = [];
  for (const { right, ahead } of RAYS[ray]) {
    const cell = [x + ahead * forward[0] + right * side[0], y + ahead * forward[1] + right * side[1]];
    cells.push(cell);
    if (!passes(cell[0], cell[1])) break;
  }
  return cells;
}

export const isOpenOn = (map) => (x, y) => map.rows[map.rows.length - 1 - y]?.[x] === ".";

function after({ x, y, heading }, action) {
  if (action === "forward") return { x: x + FACING[heading][0], y: y + FACING[heading][1], heading };
  return { x, y, heading: (heading + (action === "turn_left" ? 3 : 1)) % 4 };
}

function staleScore(segment) {
  const tally = (keys) => [
    ...keys.reduce((all, key) => all.set(key, (all.get(key) ?? 0) + 1), new Map()).values(),
  ];
  const poses = tally(segment);
  const edges = tally(segment.slice(1).map((pose, at) => [pose, segment[at]].sort().join()));
  const overuse = [...poses, ...edges].reduce((sum, uses) => sum + Math.max(uses - 2, 0), 0);
  return segment.length === 0 ? 0 : edges.length - poses.length + 1 + overuse;
}

/** Plays words on a map. Returns each step's verdict, and the known cells at the end. */
export function scorePlainly(map, words) {
  const isOpen = isOpenOn(map);
  const tasks = Object.entries(map.tasks).map(([name, { at, needs = [] }]) => ({
    name,
    needs,
    cell: cellKey(...at),
  }));
  let now = {
    pose: { x: map.start[0], y: map.start[1], heading: 0 },
    known: new Map(),
    active: new Set(),
    segment: [],
  };

  const readyIn = ({ known, active }) =>
    tasks.filter(
      ({ name, needs, cell }) =>
        known.has(cell) &&
        !active.has(name) &&
        (needs.length === 0 || needs.some((group) => group.every((need) => active.has(need)))),
    );

  function arrive(pose) {
    const next = { pose, known: new Map(now.known), active: new Set(now.active) };
    for (let ray = 0; ray < 640; ray++) {
      for (const [x, y] of trace(pose, ray, isOpen)) {
        if (!next.known.has(cellKey(x, y))) next.known.set(cellKey(x, y), { x, y, open: isOpen(x, y) });
      }
    }
    const underfoot = () => readyIn(next).find(({ cell }) => cell === cellKey(pose.x, pose.y));
    while (underfoot()) next.active.add(underfoot().name);
    const progress = next.known.size > now.known.size || next.active.size > now.active.size;
    return { ...next, progress, segment: progress ? [] : [...now.segment, poseKey(pose)] };
  }

  const isKnownOpen = (x, y) => now.known.get(cellKey(x, y))?.open === true;

  function findFrontier() {
    const seesUnknown = (pose) =>
      RAYS.some((_, ray) => !now.known.has(cellKey(...trace(pose, ray, isKnownOpen).at(-1))));
    return [...now.known.values()]
      .filter(({ open }) => open)
      .flatMap(({ x, y }) => [0, 1, 2, 3].map((heading) => ({ x, y, heading })))
      .filter(seesUnknown);
  }

  function distance(from, isTarget) {
    const reached = new Set([poseKey(from)]);
    const queue = [[from, 0]];
    for (const [pose, steps] of queue) {
      if (isTarget(pose)) return steps;
      for (const next of ACTIONS.map((action) => after(pose, action))) {
        if (!isKnownOpen(next.x, next.y) || reached.has(poseKey(next))) continue;
        reached.add(poseKey(next));
        queue.push([next, steps + 1]);
      }
    }
    return Number.POSITIVE_INFINITY;
  }

  function judge(word, targets) {
    const pose = after(now.pose, word);
    if (!ACTIONS.includes(word) || !isOpen(pose.x, pose.y)) {
      return { next: now, error: true, gain: false, progress: false };
    }
    const next = arrive(pose);
    const gain = targets.some((target) => distance(pose, target) < distance(now.pose, target));
    const rose = staleScore(next.segment) > staleScore(now.segment);
    return {
      next,
      error: !gain || (!next.progress && targets.length !== 1 && rose),
      gain,
      progress: next.progress,
    };
  }

  now = arrive(now.pose);
  let frontier = findFrontier();
  const verdicts = [];
  for (const word of words) {
    if (now.active.has(map.goal) || verdicts.length === 2 * map.budget) break;
    const ready = readyIn(now);
    const goal = ready.find(({ name }) => name === map.goal);
    const cells = [...new Set((goal ? [goal] : ready).map(({ cell }) => cell))];
    const targets = [
      ...cells.map((cell) => (pose) => cellKey(pose.x, pose.y) === cell),
      ...(goal ? [] : frontier).map((target) => (pose) => poseKey(pose) === poseKey(target)),
    ];
    let state = frontier.length === 0 ? "exploit_only" : "mixed_non_goal";
    if (ready.length === 0) state = "explore_only";
    if (goal) state = "mixed_goal";

    const acceptable = ACTIONS.filter((action) => !judge(action, targets).error);
    const { next, error, gain, progress } = judge(word, targets);
    verdicts.push({
      state,
      targets: targets.length,
      error,
      gain,
      progress,
      acceptable,
      stale: staleScore(next.segment),
    });
    now = next;
    if (progress) frontier = findFrontier();
  }
  return { verdicts, known: [...now.known.values()], success: now.active.has(map.goal) };
}
