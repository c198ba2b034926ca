import { existsSync, mkdirSync, readdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parseAgentSpec } from "../../src/agents/registry.js";
import { resolveArms, withoutRepeats } from "../../src/run/arms.js";
import { evaluateJson, forage } from "../support/cli.js";
import { scratchDir } from "../support/files.js";
import { startMockModel } from "../support/mock-model.js";

const MODEL = "model:compatible/mock";
const dryRun = (line) =>
  forage(["run", "--limit", "1", "--dry-run", "--agent", ...line.split(" ")], { cwd: scratchDir() });
const armsOf = (agent, sweep) =>
  resolveArms([{ agents: [parseAgentSpec(agent)], sweep, selection: { limit: 1 }, repeats: 1 }]);

test.each([
  ["assistant:claude --temperature banana --seed 3", ["--temperature", "--seed"]],
  [
    "baseline:frontier_revisit --timeout 5 --strategy balance --names symbolic --seed 3",
    ["--strategy", "--timeout", "--seed"],
  ],
  [`${MODEL} --protocol text --max-batch 4 --frames 1 --nudges 1`, ["--max-batch", "--frames", "--nudges"]],
  [`${MODEL} --agent baseline:random_walk --temperature 0 --world grid,voxel --frames 1 --seed 3`, []],
  ["command:agent --suite fresh --seed 3 --max-calls 9", []],
])("--agent %s warns of %j", async (line, flags) => {
  const { code, stderr } = await dryRun(line);
  expect(code, stderr).toBe(0);
  expect(stderr.match(/(?<=^warning: )\S+/gm) ?? []).toEqual(flags);
});

test.each([
  [MODEL, { protocol: "text", memory: ["none", "probe"], maxBatch: ["1", "32"] }, 1],
  [MODEL, { protocol: "text", memory: ["none", "probe", "summary"] }, 2],
  [MODEL, { protocol: ["text", "tools"], memory: ["none", "probe"], maxBatch: ["1", "32"] }, 5],
  [MODEL, { feedback: ["none", "end", "step"], frames: ["0", "1"] }, 2],
  ["assistant:claude", { protocol: "text", feedback: ["none", "end"], maxBatch: ["1", "32"] }, 4],
])("%s under %j is %i arms", async (agent, sweep, count) => {
  expect(withoutRepeats(await armsOf(agent, sweep), [])).toHaveLength(count);
});

test("of arms that send the same, a folder goes on with those that it has begun", async () => {
  const arms = await armsOf(MODEL, { protocol: "text", maxBatch: ["1", "8", "32"] });
  expect(withoutRepeats(arms, [])).toEqual([arms[0]]);
  expect(withoutRepeats(arms, arms.slice(1))).toEqual(arms.slice(1));
});

test("each --prompt-file is an arm, shown by its name and known by its text", async () => {
  const cwd = scratchDir();
  const mock = await startMockModel();
  const texts = { "bold.md": "Be bold.", "a,b.md": "Be careful.", "copy.md": "Be bold.\r\n" };
  for (const [name, text] of Object.entries(texts)) writeFileSync(join(cwd, name), text);
  const run = (...files) =>
    forage(
      [
        "run",
        "--agent",
        MODEL,
        "--base-url",
        mock.url,
        "--limit",
        "1",
        "--out",
        "run",
        ...files.flatMap((file) => ["--prompt-file", file]),
      ],
      { cwd },
    );

  const { stdout, stderr } = await run(...Object.keys(texts));
  expect(stderr).toContain("Playing 2 episodes");
  expect(stdout.match(/prompt_file=\S+/g).sort()).toEqual(["prompt_file=a,b.md", "prompt_file=bold.md"]);
  const { groups } = await evaluateJson(`${join(cwd, "run")}:prompt_file=bold.md`);
  expect(groups).toMatchObject([{ file_names: { prompt_file: "bold.md" }, episodes: 1 }]);

  renameSync(join(cwd, "bold.md"), join(cwd, "renamed.md"));
  expect((await run("renamed.md")).stderr).toContain("Nothing to do");
  writeFileSync(join(cwd, "bold.md"), "Be bolder.");
  await run("bold.md");
  const table = (await forage(["evaluate", "run"], { cwd })).stdout;
  expect(new Set(table.match(/prompt_file=bold.md@\w{6}/g)).size).toBe(2);
});

test("a leading ~ is the home folder in every path, and - is stdout for every file to write", async () => {
  const [cwd, home] = [scratchDir(), scratchDir()];
  mkdirSync(join(home, "maps"));
  writeFileSync(join(home, "prompt.md"), "Go.");
  const run = async (line) => {
    const { code, stdout, stderr } = await forage(line.split(" "), {
      cwd,
      env: { HOME: home, USERPROFILE: home },
    });
    expect(code, `${line}: ${stderr}`).toBe(0);
    return stdout;
  };
  await run("generate --out ~/maps/a.jsonl");
  await run("run --agent baseline:random_walk --suite quick,~/maps/a.jsonl --limit 1 --out ~/run");
  await run(`run --agent ${MODEL} --prompt-file ~/prompt.md --limit 1 --dry-run`);
  await run("compare ~/run:suite=a ~/run:suite=a");
  await run("export ~/run --to trajectories --out ~/moves.jsonl --maps-out ~/played.jsonl");
  await run("evaluate ~/moves.jsonl --maps ~/played.jsonl");
  expect(await run("config cursor --log-dir ~/logs --suite ~/maps/a.jsonl")).toContain(
    JSON.stringify(join(home, "logs")),
  );
  expect(existsSync(join(home, "run", "run.json"))).toBe(true);

  expect(await run("generate --out -")).toContain("forage-map/1");
  expect(await run("report ~/run --out -")).toMatch(/^<!doctype html>[\s\S]*<\/html>\s*$/i);
  expect(await run("export ~/run --to trajectories --out -")).toContain("forage-trajectory/1");
  expect(await run("export ~/run --to trajectories --out ~/moves.jsonl --maps-out -")).toContain(
    "forage-map/1",
  );
  expect(await run("replay ~/run --out -")).toBe(await run("replay ~/run"));
  const refused = await forage(["run", "--agent", "baseline:random_walk", "--out", "-"], { cwd });
  expect([refused.code, refused.stderr]).toEqual([2, expect.stringContaining("Name a folder")]);
  expect(readdirSync(cwd)).toEqual([]);
});
