import fc from "fast-check";
import { expect, test } from "vitest";
import { anyMap, DIRECTIONS, seeded } from "../support/arbitraries.js";
import { logsIn, recordsOf } from "../support/files.js";
import { withServer } from "../support/in-process.js";
import { twinOf } from "../support/twins.js";
import { ACTIONS } from "../voxel/plain-scorer.js";
import { fuzz, soupOf, timeout } from "./fuzz.js";

// An agent learns nothing that it has not observed just when no calls can tell two maps apart that agree on all
// that it has. So no leak needs to be foreseen: any reply that depends on something hidden differs for some twin.

const anyFlags = fc.record({
  names: fc.constantFrom("given", "symbolic"),
  memory: fc.constantFrom("probe", "probe", "summary", "none"),
  feedback: fc.constantFrom("none", "end", "step"),
  strategy: fc.constantFrom("base", "balance"),
});

const coordinate = fc.integer({ min: -3, max: 9 });
const anyQuery = fc.oneof(
  fc.constantFrom("summary", "map"),
  fc.tuple(coordinate, coordinate).map((cell) => `cell ${cell}`),
  fc.constantFrom("T0", "T1", "t2", "T3", "T4", "T", "EXTRA", "EXTR").map((name) => `task ${name}`),
  soupOf("cell", "task", "map", " ", ",", "1", "T", '"'),
);

/** Asks after every cell of any map and its rim, which random queries would take long to do. */
const SWEEP = [-1, 2, 5].map((left) => [
  "probe_batch",
  {
    episode: "s.1",
    queries: Array.from({ length: 24 }, (_, at) => `cell ${left + (at % 3)},${Math.floor(at / 3) - 1}`),
  },
]);

/** At most 60 steps, so that no budget runs out: that it has is something observed. */
function anyCalls(moves) {
  const episode = fc.constantFrom("s.1", "s.1", "s.1", "s.1", undefined, undefined, undefined, "s.2");
  const move = fc.constantFrom(...moves, ...moves, "jump");
  const listOf = (item, maxLength) => fc.array(item, { minLength: 1, maxLength });
  const call = (weight, name, values) => ({
    weight,
    arbitrary: fc.tuple(fc.constant(name), fc.record(values)),
  });
  const anyCall = fc.oneof(
    call(6, "move", { episode, direction: move }),
    call(4, "submit_action_batch", { episode, actions: listOf(move, 3) }),
    call(6, "probe_batch", { episode, queries: listOf(anyQuery, 10) }),
    call(1, "request_next_batch", { count: fc.nat(2), give_up: fc.constantFrom(false, false, true) }),
    call(1, "calculator", { expression: fc.constantFrom("1 + 1", "T0") }),
    call(1, "move", { episode }),
  );
  return fc
    .array(anyCall, { maxLength: 20, size: "max" })
    .map((calls) => [
      ["request_next_batch", {}],
      ...calls,
      ...SWEEP,
      ["request_next_batch", { give_up: true }],
    ]);
}

/** `plant` changes each reply on its way, knowing the map. */
function twinsLookAlike(world, plant = (reply) => reply) {
  const play = (map, flags, calls) =>
    withServer([map], { world, ...flags }, async ({ client, raw, logDir }) => {
      const told = [client.getInstructions(), await client.listTools()];
      for (const call of calls) told.push(plant(await raw(...call), map, call));
      const actions = recordsOf(logsIn(logDir)[0]).flatMap(({ steps = [] }) =>
        steps.map(({ action }) => action),
      );
      return { told, actions };
    });
  const cases = fc.tuple(
    anyMap,
    fc.oneof({ arbitrary: anyFlags, weight: 5 }, fc.constant({ preset: "paper" })),
    anyCalls(world === "grid" ? DIRECTIONS : ["forward", ...ACTIONS]),
    fc.nat(),
  );
  return fc.asyncProperty(fc.noBias(cases), async ([map, flags, calls, seed]) => {
    const { told, actions } = await play(map, flags, calls);
    const twin = await play(twinOf(map, actions, { world, seed }), flags, calls);
    expect(twin.told, "A leak").toEqual(told);
  });
}

const QUICK_RUNS = { grid: 100, voxel: 15 };

test.each(["grid", "voxel"])("no calls tell twin maps apart in the %s world", { timeout }, (world) =>
  fuzz(twinsLookAlike(world), QUICK_RUNS[world]),
);

const isOpen = ({ rows }, x, y) => rows[rows.length - 1 - y]?.[x] === ".";
const everywhere = (factOf) => (reply, map) => ({ ...reply, fact: factOf(map) });
const inProbes =
  (factOf) =>
  (reply, map, [, { queries = [] }]) => ({
    ...reply,
    facts: reply.isError ? [] : queries.map((query) => factOf(map, query)),
  });
const askedTask = ({ tasks }, query) => tasks[/^task (.+)/.exec(query)?.[1]];

test.each([
  ["the map's id", "grid", everywhere(({ id }) => id)],
  ["its profile", "grid", everywhere(({ profile }) => profile)],
  ["its budget", "grid", everywhere(({ budget }) => budget)],
  ["whether its width is even", "grid", everywhere(({ rows }) => rows[0].length % 2)],
  ["how many tasks it has", "grid", everywhere(({ tasks }) => Object.keys(tasks).length)],
  [
    "whether the goal is to the right",
    "grid",
    everywhere(({ tasks, goal, start }) => tasks[goal].at[0] > start[0]),
  ],
  [
    "a wall two cells from the start",
    "grid",
    everywhere((map) => isOpen(map, map.start[0] + 2, map.start[1])),
  ],
  [
    "whether a task exists",
    "grid",
    inProbes((map, query) => query !== "task EXTRA" && !askedTask(map, query)),
  ],
  [
    "how many ways lead to a task",
    "grid",
    inProbes((map, query) => askedTask(map, query)?.needs?.length ?? 0),
  ],
  ["whether a cell is open", "grid", inProbes((map, query) => isOpen(map, ...(query.match(/-?\d/g) ?? [])))],
  ["the height, in refusals alone", "grid", (reply, { rows }) => (reply.isError ? rows.length : reply)],
  ["where the start is", "voxel", everywhere(({ start }) => start)],
  ["the cell behind the start", "voxel", everywhere((map) => isOpen(map, map.start[0], map.start[1] - 1))],
])("a planted leak of %s is caught", async (_, world, plant) => {
  const options = { ...seeded(QUICK_RUNS[world]), endOnFailure: true };
  const { errorInstance } = await fc.check(twinsLookAlike(world, plant), options);
  expect(errorInstance?.message).toMatch(/^A leak/);
});
