import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { expect, test } from "vitest";
import { groupBy } from "../../../src/common/group-by.js";
import { loadSuite } from "../../../src/suite/read-suite.js";
import { serve } from "../../support/client.js";
import { table } from "./support.js";

const openCells = ({ rows }) => rows.join("").replaceAll("#", "").length;
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const report = (text) => process.env.FORAGE_FIGURES && console.log(text);

function largestProfile() {
  const groups = groupBy(loadSuite("standard").maps, ({ profile }) => JSON.stringify(profile));
  return groups.sort((a, b) => sum(b.map(openCells)) - sum(a.map(openCells)))[0];
}

test("the tool list and the rules take at most 1,100 tokens, and a plain move's reply 35", async () => {
  const room = {
    rows: Array(25).fill(".".repeat(25)),
    start: [12, 12],
    goal: "G",
    tasks: { G: { at: [0, 0] } },
  };
  const { client, next, raw } = await serve({ maps: [room] });
  const fixed =
    countTokens(JSON.stringify((await client.listTools()).tools)) + countTokens((await next()).rules);
  const reply = countTokens((await raw("move", { direction: "up" })).content[0].text);
  report(`tools and rules: ${fixed}; a move with four ways on: ${reply}`);
  expect(fixed).toBeLessThanOrEqual(1100);
  expect(reply).toBeLessThanOrEqual(35);
});

test("on the largest profile, a summary and one turn take at most a fifth of the whole history", async () => {
  const known = new Map();
  const tokensOf = (item) => {
    const text = JSON.stringify(item);
    if (!known.has(text)) known.set(text, countTokens(text));
    return known.get(text);
  };
  async function cost(map, flags) {
    const { play, moves, requests } = await table({ map, flags });
    await play();
    return {
      moves: moves(),
      tokens: sum(requests.map(({ body }) => sum([body.tools, ...body.messages].map(tokensOf)))),
    };
  }

  // All ten take long, so the figures in the docs are asked for.
  const maps = largestProfile().slice(0, process.env.FORAGE_FIGURES ? undefined : 1);
  const totals = { all: 0, summary: 0 };
  for (const map of maps) {
    const all = await cost(map, { history: "all" });
    const summary = await cost(map, { history: "1", memory: "summary" });
    expect(summary.moves).toEqual(all.moves);
    totals.all += all.tokens;
    totals.summary += summary.tokens;
    report(`${map.id}: ${all.moves.length} moves, ${summary.tokens} against ${all.tokens}`);
  }
  report(`${totals.summary} against ${totals.all}`);
  expect(totals.summary / totals.all).toBeLessThanOrEqual(1 / 5);
});
