import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { InputError } from "../../src/common/errors.js";
import { formatResults } from "../../src/evaluate/format/output.js";
import { evaluateLogs } from "../../src/evaluate/from-logs.js";
import { evaluateTrajectories } from "../../src/evaluate/from-trajectories.js";
import { readSuite, scoreTrajectory } from "../../src/index.js";
import { calculate } from "../../src/session/calculator.js";
import { answerQueries } from "../../src/session/probe.js";
import { loadSuite } from "../../src/suite/read-suite.js";
import { Board } from "../../src/worlds/board.js";
import { GRID } from "../../src/worlds/grid/grid.js";
import { DIRECTIONS } from "../support/arbitraries.js";
import { ROOT } from "../support/cli.js";
import { fromJsonLines, scratchDir, toJsonLines } from "../support/files.js";
import { withServer } from "../support/in-process.js";
import { CORRIDOR, RETURN_TRIP } from "../support/maps.js";
import { twinOf } from "../support/twins.js";
import { fuzz, soupOf, timeout } from "./fuzz.js";

const fixture = (name) => readFileSync(join(ROOT, "tests/fixtures", name), "utf8");
const anyValue = fc.oneof(
  fc.jsonValue({ maxDepth: 3 }),
  fc.constantFrom(
    0,
    1,
    2,
    -1,
    0.5,
    1e300,
    "",
    "null",
    "__proto__",
    "up",
    "G",
    "call",
    "map",
    [],
    [[]],
    [null],
    {},
    null,
    true,
  ),
);

/** Records with a few of their values, at any depth, replaced or removed. */
function mutated(records) {
  const edit = fc.tuple(
    fc.array(fc.nat(40), { minLength: 1, maxLength: 6 }),
    fc.option(anyValue, { nil: undefined }),
  );
  return fc.array(edit, { minLength: 1, maxLength: 3 }).map((edits) => {
    const copy = structuredClone(records);
    for (const [path, value] of edits) {
      let [outer, key] = [{ copy }, "copy"];
      for (const choice of path) {
        const keys = typeof outer[key] === "object" && outer[key] ? Object.keys(outer[key]) : [];
        if (keys.length > 0) [outer, key] = [outer[key], keys[choice % keys.length]];
      }
      outer[key] = structuredClone(value);
    }
    return Buffer.from(toJsonLines(copy));
  });
}

/** A file that is wrong in its values or in its bytes. */
function damaged(text) {
  const records = fromJsonLines(text);
  const forms = [text, JSON.stringify(records, null, 1), gzipSync(text), Buffer.from(text, "utf16le")].map(
    (form) => Buffer.from(form),
  );
  const spliced = fc
    .tuple(fc.constantFrom(...forms), fc.nat(), fc.nat(40), soupOf(...'{}[]",:\\\n\r\0 1-'))
    .map(([bytes, at, cut, insert]) =>
      Buffer.concat([
        bytes.subarray(0, at % bytes.length),
        Buffer.from(insert),
        bytes.subarray((at % bytes.length) + cut),
      ]),
    );
  return fc.oneof({ arbitrary: mutated(records), weight: 3 }, spliced);
}

test("calculator", { timeout }, async () => {
  const expressions = soupOf(
    ..."0129.+-*/%^(),e ".split(""),
    "**",
    "abs(",
    "min(",
    "sqrt(",
    "this",
    "null",
    "__proto__",
    "(".repeat(450),
  );
  await fuzz(
    fc.property(expressions, (expression) => {
      try {
        return Number.isFinite(calculate(expression));
      } catch (error) {
        return error instanceof InputError;
      }
    }),
    5000,
  );
});

test("probe parser", { timeout }, async () => {
  const map = { ...RETURN_TRIP, budget: 99 };
  const [game, twin] = [map, twinOf(map, ["up", "right"])].map((drawn) => {
    const played = GRID.start(new Board(drawn), drawn.budget);
    for (const action of [0, 3]) played.step(action);
    return played;
  });
  const queries = soupOf(
    "cell",
    "task",
    "map",
    "summary",
    " ",
    ",",
    "-",
    "1",
    "0",
    "9".repeat(400),
    "[",
    "]",
    '"',
    "G",
    "A",
    "__proto__",
  );
  await fuzz(
    fc.property(fc.array(queries, { maxLength: 4 }), (asked) => {
      const answers = answerQueries(game, asked);
      expect(answers).toHaveLength(asked.length);
      expect(answerQueries(twin, asked)).toEqual(answers);
    }),
    2000,
  );
});

test("argument repair", { timeout }, async () => {
  const words = fc.oneof(fc.constantFrom(...DIRECTIONS), anyValue);
  const values = fc.oneof(
    words,
    fc.array(words),
    fc.array(words).map((list) => JSON.stringify(list)),
    soupOf("up", ",", " ", "[", "]", "'", '"', "s.", "1"),
  );
  const keys = [
    "direction",
    "actions",
    "queries",
    "expression",
    "count",
    "give_up",
    "episode",
    "session",
    "__proto__",
  ];
  const calls = fc.tuple(
    fc.constantFrom(
      "request_next_batch",
      "move",
      "submit_action_batch",
      "probe_batch",
      "calculator",
      "toString",
    ),
    fc.oneof(
      { arbitrary: fc.dictionary(fc.constantFrom(...keys), values, { maxKeys: 3 }), weight: 9 },
      anyValue,
    ),
  );
  await fuzz(
    fc.asyncProperty(fc.array(calls, { minLength: 40, maxLength: 40 }), (sent) =>
      withServer([CORRIDOR, RETURN_TRIP, CORRIDOR], { feedback: "step" }, async ({ raw, next, logDir }) => {
        await next();
        let steps = 0;
        for (const [tool, args] of sent) {
          const { isError, content } = await raw(tool, args);
          if (!isError && tool === "move") steps += 1;
          if (!isError && tool === "submit_action_batch")
            steps += JSON.parse(content[0].text).observations.length;
        }
        const { episodes, errors } = evaluateLogs([logDir]);
        expect([errors, episodes.reduce((sum, { row }) => sum + row.steps, 0)]).toEqual([[], steps]);
      }),
    ),
    25,
  );
});

test("suite and trajectory readers", { timeout }, async () => {
  const path = join(scratchDir(), "input.jsonl");
  const suite = loadSuite(join(ROOT, "tests/fixtures/map-1.jsonl"));
  const files = fc.oneof(
    ...["map-1.jsonl", "benchmark-map-1.jsonl", "trajectory-1.jsonl"].map((name) => damaged(fixture(name))),
  );
  await fuzz(
    fc.asyncProperty(files, async (bytes) => {
      writeFileSync(path, bytes);
      const maps = await readSuite(path).catch((error) => {
        expect(error).toBeInstanceOf(InputError);
        return [];
      });
      for (const map of maps) expect(scoreTrajectory(map, "URRDLL").steps).toBeLessThanOrEqual(6);
      const { episodes, errors } = evaluateTrajectories([path], suite, { world: "grid", budgetFactor: null });
      expect(episodes.length + errors.length).toBeGreaterThan(0);
    }),
    1000,
  );
});

test("log reader", { timeout }, async () => {
  const path = join(scratchDir(), "s.jsonl");
  const files = fc.oneof(...["log-1-grid.jsonl", "log-1-voxel.jsonl"].map((name) => damaged(fixture(name))));
  await fuzz(
    fc.asyncProperty(files, async (bytes) => {
      writeFileSync(path, bytes);
      const { episodes, errors } = evaluateLogs([path]);
      for (const error of errors) expect(error).toContain(path);
      const lines = [...(await formatResults(episodes, { format: "jsonl", steps: true }))];
      for (const line of lines) expect(JSON.parse(line).verdicts).toHaveLength(JSON.parse(line).steps);
    }),
    1000,
  );
});
