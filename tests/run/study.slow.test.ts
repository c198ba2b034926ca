import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { evaluateJson, forage } from "../support/cli.js";
import { everythingIn, scratchDir, toJsonLines } from "../support/files.js";
import { corridor, mockAgent } from "./support.js";

/** A study file in a folder of its own, with a suite of two corridors beside it. It is run from elsewhere. */
function study(toml, files = {}) {
  const dir = scratchDir();
  const maps = toJsonLines([4, 5].map((length) => ({ ...corridor(length), id: `c${length}`, budget: 20 })));
  for (const [name, content] of Object.entries({ "maps/two.jsonl": maps, "study.toml": toml, ...files })) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(join(dir, name), content);
  }
  const attempt = (args = [], env = {}) =>
    forage(["run", "--study", join(dir, "study.toml"), "--format", "json", ...args], {
      cwd: scratchDir(),
      env,
    });
  const run = async (args, env) => {
    const result = await attempt(args, env);
    expect(result.code, result.stderr).toBe(0);
    return { ...result, ...JSON.parse(result.stdout) };
  };
  return { dir, attempt, run };
}

const sizes = (groups) =>
  groups.map(({ agent, condition, episodes }) => [agent, condition.budget_factor, episodes]).sort();

test("top-level keys hold for all, a table's for one, a list is a sweep, and the same file resumes", async () => {
  const { dir, run } = study(`
    suite = "maps/two.jsonl"
    out = "results"
    budget-factor = [3, 4.5]
    agent = "baseline:frontier_revisit"
    [agents.plain]
    [agents."tipsy = 1"]
    agent = "baseline:random_walk"
    budget_factor = 9
    map = ["c5"]
    repeats = 3
    jobs = 1
  `);
  expect(sizes((await run()).groups)).toEqual([
    ["plain", 3, 2],
    ["plain", 4.5, 2],
    ["tipsy = 1", 9, 3],
  ]);
  expect((await evaluateJson(join(dir, "results"))).episodes).toHaveLength(7);
  expect((await run()).stderr).toContain("Nothing to do: the 7 episodes");
});

test("a flag on the command line wins over both, and --agent picks a table by its label", async () => {
  const { dir, run } = study(`
    suite = "maps/two.jsonl"
    repeats = 2
    agent = ["baseline:goal_revisit"]
    [agents.a]
    agent = "baseline:frontier_revisit"
    budget-factor = 9
  `);
  expect(sizes((await run(["--budget-factor", "2", "--repeats", "1"])).groups)).toEqual([
    ["a", 2, 2],
    ["baseline:goal_revisit", 2, 2],
  ]);
  expect(sizes((await run(["--agent", "a"])).groups)).toEqual([["a", 9, 4]]);
  expect(existsSync(join(dir, "runs", "study", "run.json"))).toBe(true);
});

test("two models have their own addresses, keys and prompts, and no key is kept", async () => {
  const [near, far] = [await mockAgent(), await mockAgent()];
  const { dir, run, attempt } = study(
    `suite = "maps/two.jsonl"
    agent = "model:compatible/mock"
    keep-reasoning = true
    [agents.near]
    base-url = "${near.mock.url}"
    api-key-env = "NEAR_KEY"
    prompt-file = [false, "prompts/bold.md"]
    [agents.far]
    base-url = "${far.mock.url}"
    api-key-env = "FAR_KEY"
    keep-reasoning = false
    extra-body = { top_k = 3 }
    nudges = 2`,
    { "prompts/bold.md": "Be bold." },
  );
  const keys = { NEAR_KEY: "near-secret-1", FAR_KEY: "far-secret-2", FORAGE_API_KEY: "usual-secret-3" };
  const refused = await attempt([], { ...keys, FAR_KEY: "" });
  expect([refused.code, refused.stderr]).toEqual([2, expect.stringContaining("Set FAR_KEY")]);
  expect(near.mock.requests).toEqual([]);

  const { groups, stderr } = await run([], keys);
  expect(
    groups
      .map(({ agent, condition, file_names }) => [agent, condition.keep_reasoning, file_names?.prompt_file])
      .sort(),
  ).toEqual([
    ["far", false, undefined],
    ["near", true, undefined],
    ["near", true, "bold.md"],
  ]);
  const sent = ({ mock }) => [
    ...new Set(mock.requests.map(({ headers, body }) => `${headers.authorization} ${body.top_k}`)),
  ];
  expect([sent(near), sent(far)]).toEqual([["Bearer near-secret-1 undefined"], ["Bearer far-secret-2 3"]]);
  expect(stderr).toContain("--nudges changes no agent's play in [agents.far]");
  expect(everythingIn(join(dir, "runs"))).not.toContain("secret-");
});

test("a command runs beside the file", async () => {
  const script = `import { appendFileSync } from "node:fs"; appendFileSync(process.env.FORAGE_REPORT, '{"failure":"context_overflow"}\\n');`;
  const agent = JSON.stringify(`command:"${process.execPath}" agent.mjs`);
  const { run } = study(`suite = "maps/two.jsonl"\nlimit = 1\nagent = ${agent}`, { "agent.mjs": script });
  expect((await run()).episodes).toMatchObject([{ failure: "context_overflow" }]);
});

const MODEL = 'agent = "model:compatible/mock"';

test.each([
  ["temprature = 0", /study\.toml: "temprature" is no flag.* Did you mean "temperature"\?/],
  [`[agents.b]\n${MODEL}\nmax-bach = 1`, /\[agents\.b\]: "max-bach".*Did you mean "max-batch"\?/],
  [`[b]\n${MODEL}`, /An agent's table is \[agents\.b\]/],
  [`[[agents]]\n${MODEL}`, /must hold a table for each label/],
  [`[agents.b]\n${MODEL}\ntemperature = [0, 7]`, /\[agents\.b\]: "temperature".*0 to 2/],
  [`[agents.b]\n${MODEL}\nlimit = 0`, /\[agents\.b\]: --limit/],
  [`[agents.b]\n${MODEL}\nsuite = "standrad"`, /\[agents\.b\].*Did you mean "standard"\?/],
  [`[agents.b]\n${MODEL}\nprompt-file = "gone.md"`, /gone\.md cannot be read/],
  [`[agents.b]\n${MODEL}\nout = "x"`, /"out" holds for the whole run/],
  ['[agents.b]\nagent = "baseline:nobody"', /\[agents\.b\].*"nobody"/],
  ['[agents.b]\nagent = "c=baseline:random_walk"', /Remove "c="/],
  ["[agents.b]\nlimit = 1", /\[agents\.b\]: a table needs one agent/],
  ["limit = [1, 2]", /"limit" cannot be a list/],
  ['suite = ""', /"suite" is empty/],
  ["strategy = []", /"strategy" is an empty list/],
  ['keep-reasoning = "no"', /is a switch/],
  ["max-calls = 5\nmax_calls = 6", /given twice/],
  ['api-key = "hunter2-hunter2"', /never holds a key/],
  ['api-key-env = "sk-hunter2-hunter2"', /name of a variable/],
  ['queue = "redis://:hunter2@127.0.0.1:1"', /holds a key or a password/],
  ["seed = hunter2", /study\.toml, line 2: this is not valid TOML/],
])("a study with %j is refused, and spends nothing", async (lines, message) => {
  const { mock } = await mockAgent();
  const { dir, attempt } = study(`base-url = "${mock.url}"\n${lines}\n[agents.good]\n${MODEL}\n`);
  const { code, stderr } = await attempt();
  expect([code, stderr]).toEqual([2, expect.stringMatching(message)]);
  expect(stderr).not.toMatch(/hunter2|\n\s+at /);
  expect([mock.requests, existsSync(join(dir, "runs"))]).toEqual([[], false]);
});
