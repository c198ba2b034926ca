import { exec } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { forShell } from "../../src/common/shell.js";
import { serverOf } from "../../src/run/arm-inputs.js";
import { mockAgent } from "../run/support.js";
import { CLI, evaluateJson, forage } from "../support/cli.js";
import { everythingIn, scratchDir, scratchFile, suiteFile } from "../support/files.js";
import { diagnoseJson } from "./support.js";

/** Types a command into a real shell, in which `forage` is the build. */
const type = (command, env = {}) =>
  promisify(exec)(`forage() { ${forShell(process.execPath)} ${forShell(CLI)} "$@"; }; ${command}`, {
    env: { ...process.env, ...env },
  });

async function run(out, ...args) {
  const { code, stderr } = await forage(["run", "--out", out, ...args.flat()]);
  expect(code, stderr).toBe(0);
}

const armsIn = (out) => JSON.parse(readFileSync(join(out, "run.json"), "utf8")).arms;

/** A model that walks into the wall of a corridor for 25 steps. */
const BUMPER = { script: () => ({ text: '{"move":"up"}' }) };
const corridor = () =>
  suiteFile({ rows: ["..."], start: [0, 0], goal: "G", tasks: { G: { at: [2, 0] } }, budget: 25 });

describe.skipIf(process.platform === "win32")("the printed command", () => {
  test("runs as it stands, and a forgetful model's new arm has fewer errors", async () => {
    // The mock plays from the messages that it is sent, so with 8 turns of history it forgets.
    const { mock } = await mockAgent();
    const out = join(scratchDir(), "it's a $run");
    const prompt = scratchFile("my prompt.txt", "Be careful.\r\n");
    const agent = ["--agent", "my `model`=model:compatible/mock", "--base-url", mock.url];
    await run(out, agent, "--history", "8", "--limit", "4", "--prompt-file", prompt, "--jobs", "4");
    writeFileSync(prompt, "Edited since.");

    const [before] = (await diagnoseJson(out)).groups;
    expect(before).toMatchObject({ main_cause: "forgot", memory_steps: 8 });
    const printed = (await forage(["diagnose", out])).stdout.match(/^ *forage run .*/m)[0].trim();
    expect(printed).toBe(before.command);
    expect(before.advice.split("\n")[1]).toBe(printed);
    expect((await type(printed)).stderr).not.toContain("warning");

    const { groups } = await diagnoseJson(out);
    const after = groups.find(({ condition }) => condition.memory === "summary");
    expect(groups).toHaveLength(2);
    expect(after).toMatchObject({
      agent: before.agent,
      episodes: 4,
      file_names: { prompt_file: "my prompt.txt" },
    });
    expect(after.condition).toEqual({ ...before.condition, memory: "summary" });
    expect(before.errors).toBeGreaterThan(50);
    expect(after.errors).toBeLessThan(before.errors / 10);
  });

  test("keeps the preset, what overrides it, the maps, the repeats and the seed", async () => {
    const out = join(scratchDir(), "run");
    const flags = ["--preset", "paper", "--memory", "probe", "--names", "symbolic", "--budget-factor", "2.5"];
    await run(
      out,
      "--agent",
      "baseline:forgetful:4",
      flags,
      "--suite",
      "fresh",
      "--limit",
      "6",
      "--repeats",
      "2",
    );
    await type((await diagnoseJson(out)).groups[0].command);
    const [first, second] = armsIn(out);
    expect(second).toEqual({ ...first, id: second.id, condition: { ...first.condition, memory: "summary" } });
    const { episodes } = await evaluateJson(out);
    const mapsUnder = (memory) =>
      episodes.flatMap(({ condition, map_hash }) => (condition.memory === memory ? [map_hash] : [])).sort();
    expect(mapsUnder("summary")).toEqual(mapsUnder("probe"));
  });

  test("finds an address that may hold a key in FORAGE_BASE_URL, and the folder never has it", async () => {
    const { mock } = await mockAgent(BUMPER);
    const [out, url] = [join(scratchDir(), "run"), `${mock.url}?key=sesame123`];
    const flags = [
      "--protocol",
      "text",
      "--extra-body",
      '{"top_p":0.9}',
      "--suite",
      corridor(),
      "--map",
      "map-1",
    ];
    await run(out, "--agent", "model:compatible/mock", "--base-url", url, flags);
    const [{ advice, command, main_cause }] = (await diagnoseJson(out)).groups;
    expect(main_cause).toBe("wall");
    expect(advice).toContain("FORAGE_BASE_URL");
    await type(command, { FORAGE_BASE_URL: url });
    const [first, second] = armsIn(out);
    expect(second.agent_settings).toEqual({ ...first.agent_settings, reasoning: "high" });
    expect(second.suite).toEqual(first.suite);
    expect(everythingIn(out)).not.toMatch(/sesame|127\.0\.0\.1/);
  });
});

test.each([
  ["its suite is gone", [], (suite) => rmSync(suite)],
  ["a key was left out of its --extra-body", ["--extra-body", '{"api_key":"sesame123"}'], () => {}],
])("a run gets no command when %s, since that would play another condition", async (_, more, spoil) => {
  const { flags } = await mockAgent(BUMPER);
  const [out, suite] = [join(scratchDir(), "run"), corridor()];
  await run(out, flags, "--protocol", "text", "--suite", suite, more);
  spoil(suite);
  const [{ advice, command }] = (await diagnoseJson(out)).groups;
  expect(command).toBeNull();
  expect(advice).toContain("Add --reasoning high to the run's command");
});

test("a run with no timeout gets a command that has none", async () => {
  const { flags } = await mockAgent(BUMPER);
  const out = join(scratchDir(), "run");
  await run(out, flags, "--protocol", "text", "--suite", corridor(), "--timeout", "none");
  expect((await diagnoseJson(out)).groups[0].command).toContain("--timeout none");
});

test("only a plain address on this machine is kept", () => {
  expect(serverOf({ baseUrl: "http://localhost:11434/v1" })).toEqual({
    host: "localhost",
    port: 11434,
    path: "/v1",
  });
  const others = [
    "http://me:pw@127.0.0.1:1/v1",
    "http://127.0.0.1:1/s3cret/v1",
    "http://127.0.0.1:1/v1#k",
    "http://example.invalid/v1",
    "no url",
  ];
  for (const baseUrl of others) expect(serverOf({ baseUrl })).toBe("elsewhere");
});
