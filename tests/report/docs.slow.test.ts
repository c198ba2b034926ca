import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { split } from "shlex";
import { expect, onTestFinished, test } from "vitest";
import { corridors } from "../evaluate/results.js";
import { forage, ROOT } from "../support/cli.js";
import { scratchDir, toJsonLines } from "../support/files.js";
import { startMockModel } from "../support/mock-model.js";

function commandsOn(page) {
  const blocks = readFileSync(join(ROOT, "docs", page), "utf8").matchAll(/```sh\n(.*?)\n```/gs);
  return [...blocks].flatMap(([, block]) =>
    block
      .replaceAll("\\\n", " ")
      .split("\n")
      .map((line) => split(line)),
  );
}

/** Runs a page's commands in one folder. Models become the mock, and play a few steps of one map. */
async function follow(commands) {
  const cwd = scratchDir();
  const benchmark = { version: "v2", split: "test", episode_sha256: "0".repeat(64) };
  writeFileSync(join(cwd, "maps.jsonl.gz"), gzipSync(toJsonLines([{ ...corridors(1)[0], benchmark }])));
  writeFileSync(join(cwd, "authors-prompt.txt"), "Find the goal.");
  const mock = await startMockModel();
  onTestFinished(() => mock.close());
  const outputs = [];
  for (const [program, ...written] of commands) {
    const args = written.map((word) => word.replace(/^model:\w+/, "model:compatible"));
    if (args.some((word) => word.startsWith("model:"))) {
      args.push("--base-url", mock.url, "--limit", "1");
      if (!args.includes("maps.jsonl.gz")) args.push("--budget-factor", "0.2");
    }
    const { code, stdout, stderr } = await forage(args, { cwd });
    expect([program, code], `${written.join(" ")}\n${stderr}`).toEqual(["forage", 0]);
    if (args.includes("--out")) expect(statSync(join(cwd, args[args.indexOf("--out") + 1]))).toBeDefined();
    outputs.push(stdout);
  }
  return outputs.join("");
}

test("every command of Reproduce the paper runs, and sets the right arms against each other", async () => {
  const output = await follow(commandsOn("reproduce.md"));
  expect(output.match(/^[AB]: .*?, \S+=\w+/gm).map((side) => side.split(", ")[1])).toEqual([
    "strategy=base",
    "strategy=exploration",
    "memory=none",
    "memory=summary",
    "names=symbolic",
    "names=given",
    "frames=0",
    "frames=2",
  ]);
  expect(output).toMatch(/^ {2}exploitation=\w+ +1 /m);
});

test("the commands of Diagnosis name the two flaws", async () => {
  expect(await follow(commandsOn("diagnosis.md"))).toMatch(/% +Slip.*% +Forgot/s);
});

test("every command of Results runs", async () => {
  const commands = commandsOn("results.md");
  const nightly = commands.find((words) => words[1] === "run" && words.includes("runs/tonight"));
  const output = await follow([[...nightly.slice(0, -1), "runs/trusted"], ...commands]);
  expect(output).toContain("| Success |");
});
