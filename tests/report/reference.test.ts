import { join } from "node:path";
import { expect, test } from "vitest";
import { departuresFromLeaderboard } from "../../src/evaluate/export/submission-rules.js";
import { evaluateLogs } from "../../src/evaluate/from-logs.js";
import { readReference } from "../../src/ui/report/reference.js";
import { corridors, runLogs } from "../evaluate/results.js";
import { scratchFile, suiteFile } from "../support/files.js";
import { REFERENCE } from "../support/reference.js";

const HEADER = "model,success,exploration,exploitation";
const read = (content) => readReference(scratchFile("board.csv", content)).results;

test.each([
  ["plain", `${HEADER},n\nB,0.25,0.5,,\n"A, large",0.75,0.125,0.5,1000\n`],
  ["in percent", `${HEADER},n\nB,25,50,N/A,\n"A, large",75,12.5,50,"1,000"`],
  ["with % in cells", `${HEADER},runs\r\nB,25%,50 %,-,\r\n"A, large",0.75,12.5%,50%,1000.0\r\n`],
  [
    "by a German spreadsheet, under a title",
    "\uFEFFTable 1;;;;\r\n;;;;\r\n Model ;Success (%);Exploration error;Exploitation error;N\r\nB;25;0,5;;\r\n;;;;\r\nA, large;75;0,125;0,5;1.000\r\n",
  ],
  [
    "as Unicode text",
    Buffer.from(
      `\uFEFF${HEADER},n\nB,.25,.5,,\nA; large,.75,.125,.5,1000`.replaceAll(",", "\t").replace(";", ","),
      "utf16le",
    ),
  ],
  [
    "with counts for a rate",
    'runs,model,success,exploration_errors,exploration_eligible_steps,exploitation_error_rate\n,B,0.25,1,2,\n1000,"A, large",0.75,1,8,0.5',
  ],
])("published results saved %s read the same", (_, content) => {
  expect(read(content)).toEqual([
    {
      name: "A, large",
      episodes: 1000,
      success: 0.75,
      exploration_error_rate: 0.125,
      exploitation_error_rate: 0.5,
    },
    { name: "B", episodes: null, success: 0.25, exploration_error_rate: 0.5, exploitation_error_rate: null },
  ]);
});

test.each([
  ["", /has no header with a model column/],
  [HEADER, /a header and no results/],
  [
    "model,sucess,exploration,exploitation\nA,1,0,0",
    /line 1: the header has no column success\. Is it "sucess"\?/,
  ],
  [`${HEADER},success\nA,1,0,0,1`, /line 1: .* success twice/],
  [`${HEADER}\nA,1,0,0\n\nB,high,0,0`, /line 4: success cannot be "high"/],
  [`${HEADER}\nA,-0.1,0,0`, /line 2: success cannot be "-0.1"/],
  [`${HEADER}\nA,101,5,5`, /line 2: success cannot be "101"/],
  [
    `${HEADER}\nA,0.5,0.1,0.2\nB,76,0.1,0.2`,
    /line 3: success is 76, as if in percent, but exploration never/,
  ],
  [`${HEADER}\nA,,0,0`, /line 2: "A" has no success/],
  [`${HEADER}\n,1,0,0`, /line 2: the row names no model/],
  [`${HEADER}\nA,0,5,0,1,0,2`, /line 2: the row has 7 cells/],
  [`${HEADER}\nA,1,0`, /line 2: the row ends before its exploitation/],
  [`${HEADER}\n"A,1,0,0`, /is not valid CSV/],
  [`${HEADER}\n${"A,1,0,0\n".repeat(201)}`, /more than 200 results/],
])("a file that cannot be trusted is refused, with its line (%#)", (content, message) => {
  expect(() => read(content)).toThrow(message);
});

test.skipIf(!REFERENCE)("the authors' 29 models are read", () => {
  const { results } = readReference(join(REFERENCE, "published-models.csv"));
  expect(results).toHaveLength(29);
  expect(results.every(({ episodes, exploration_error_rate: rate }) => episodes === 500 && rate < 1)).toBe(
    true,
  );
});

test("only all the benchmark's maps under its protocol are comparable, and each departure is named", () => {
  const benchmark = { version: "v2", split: "test", episode_sha256: "0".repeat(64) };
  const suite = suiteFile({ ...corridors(1)[0], budget: 9, benchmark });
  const departures = (flags, maps = 250, more = {}) => {
    const [episode] = evaluateLogs([runLogs(suite, [{ actions: "RR", flags }])]).episodes;
    const condition = { ...episode.row.condition, ...more };
    return departuresFromLeaderboard(
      Array.from({ length: maps }, (_, map) => ({
        ...episode,
        row: { ...episode.row, condition, map_id: `m${map}` },
      })),
    );
  };
  const preset = "leaderboard";
  const model = { model: "m", protocol: "text", system_prompt: "digest" };
  expect(departures({ preset })).toEqual([]);
  expect(departures({ preset }, 250, model)).toEqual([]);
  expect(departures({ preset }, 249)).toEqual(["it played 249 of the 250 maps"]);
  expect(departures({ preset, budgetFactor: "2" })).toEqual(["its budget is not 3 times the open cells"]);
  expect(departures({ preset, feedback: "step" })).toEqual(["it played under feedback=step"]);
  expect(departures({ preset }, 250, { ...model, history: "all" })).toEqual([]);
  expect(departures({ preset }, 250, { ...model, history: 4 })).toEqual([
    "it was sent only its last 4 turns",
  ]);
  expect(departures({ preset }, 250, { tools: "Read" })).toEqual(["it played under tools=Read"]);
  expect(departures({ preset: "paper" }, 250, model)).toEqual([
    expect.stringContaining("forage's observations"),
  ]);
});
