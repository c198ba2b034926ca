const STEPS = { left: [-1, 0], down: [0, -1], up: [0, 1], right: [1, 0] };

const after = ([x, y], direction) => [x + STEPS[direction][0], y + STEPS[direction][1]];

/** The observations in a conversation, oldest first. */
export function observationsIn(messages) {
  return messages
    .filter(({ role }) => role !== "assistant")
    .flatMap(({ text }) => text.split("\n"))
    .filter((line) => line.startsWith("{"))
    .map((line) => JSON.parse(line))
    .flatMap((body) => body.observations?.map((seen) => ({ ...seen, memory: body.memory })) ?? [body])
    .map((seen) => (seen.t === undefined ? seen : fromRecord(seen)))
    .filter((seen) => seen.step !== undefined);
}

/** The benchmark authors' record, in forage's words. */
const fromRecord = ({ t, newly_discovered_prerequisites, ...record }) => ({
  ...record,
  step: t,
  discovered: Object.entries(newly_discovered_prerequisites).map(([name, needs]) => ({ name, needs })),
});

/**
 * The next move, from the messages alone. On the grid it heads for the nearest ready task, or else the
 * nearest unvisited cell. In the voxel world it cannot see, so it walks and turns at walls.
 */
export function nextMove(messages) {
  const observations = observationsIn(messages);
  const now = observations.at(-1);
  if (!now.position) return now.invalid ? "turn_right" : "forward";
  const { visited, frontier, tasks, activated } = now.memory ?? remember(observations);
  const ready = tasks.filter(
    ({ name, needs }) =>
      !activated.includes(name) && needs.some((group) => group.every((need) => activated.includes(need))),
  );
  const walked = new Set(visited.map(String));
  const open = new Set([...walked, ...frontier.map(String)]);
  const targets = new Set((ready.length > 0 ? ready.map(({ at }) => at) : frontier).map(String));
  const queue = [{ cell: now.position, first: undefined }];
  for (const { cell, first } of queue) {
    if (first && targets.has(String(cell))) return first;
    if (!walked.has(String(cell))) continue;
    for (const direction of Object.keys(STEPS)) {
      const next = after(cell, direction);
      if (open.delete(String(next))) queue.push({ cell: next, first: first ?? direction });
    }
  }
  return now.legal_moves[0];
}

function remember(observations) {
  const visited = observations.map(({ position }) => position);
  const walked = new Set(visited.map(String));
  return {
    visited,
    frontier: observations
      .flatMap(({ position, legal_moves }) => legal_moves.map((direction) => after(position, direction)))
      .filter((cell) => !walked.has(String(cell))),
    tasks: observations.flatMap(({ position, discovered = [] }) =>
      discovered.map((task) => ({ ...task, at: position })),
    ),
    activated: observations.flatMap(({ activated = [] }) => activated),
  };
}
