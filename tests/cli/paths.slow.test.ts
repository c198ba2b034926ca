import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { corridors, runLogs, trajectories } from "../evaluate/results.js";
import { evaluateRows, forage, ROOT } from "../support/cli.js";
import { scratchDir, suiteFile } from "../support/files.js";

const logsOf = (...agents) =>
  runLogs(
    suiteFile(...corridors(1)),
    agents.map((agent) => ({ agent, actions: "RR" })),
  );
const agentsIn = async (...args) => (await evaluateRows(...args)).map(({ agent }) => agent).sort();

/** A working folder that holds runs/first, and a way to run commands there with an empty log folder. */
function workplace() {
  const [cwd, home] = [scratchDir(), scratchDir()];
  cpSync(join(ROOT, "tests/fixtures/run-1"), join(cwd, "runs/first"), { recursive: true });
  const env = { HOME: home, XDG_DATA_HOME: home, LOCALAPPDATA: home };
  return { cwd, run: (...args) => forage(args, { cwd, env }) };
}

test.each(["evaluate", "report"])("a bare %s points at the run in ./runs", async (command) => {
  const { stderr } = await workplace().run(command);
  expect(stderr).toContain(`name its folder: forage ${command} ${join("runs", "first")}\n`);
});

test("a run's own record is answered with its folder", async () => {
  const { code, stderr } = await workplace().run("evaluate", "runs/first/run.json");
  expect([code, stderr]).toEqual([2, expect.stringContaining("Pass the run's folder: runs/first\n")]);
});

test.each([
  ["report runs/first out.html", "Did you mean --out out.html?"],
  ["report runs/first report.html", "Did you mean --out report.html?"],
  ["report runs/first runs/second", "runs/second does not exist, so nothing was written. Check the path."],
  ["replay runs/first out.gif", "Did you mean --out out.gif?"],
  ["export runs/first out.jsonl --to trajectories", "Did you mean --out out.jsonl?"],
  ["export runs/second --to trajectories --out out.jsonl", "runs/second does not exist"],
])("forage %s writes nothing", async (line, words) => {
  const { cwd, run } = workplace();
  writeFileSync(join(cwd, "report.html"), "kept");
  expect(await run(...line.split(" "))).toEqual({
    code: 2,
    stdout: "",
    stderr: expect.stringContaining(words),
  });
  expect(readdirSync(cwd).sort()).toEqual(["report.html", "runs"]);
  expect(readFileSync(join(cwd, "report.html"), "utf8")).toBe("kept");
});

test("in evaluate a selector picks from its own path only, and no episode twice", async () => {
  const [first, second] = [logsOf("a", "b", "c"), logsOf("d", "e")];
  expect(await agentsIn(`${first}:agent=a`, `${first}:agent=c`, second)).toEqual(["a", "c", "d", "e"]);
  expect(await agentsIn(`${first}:agent=a`, first)).toEqual(["a", "b", "c"]);
  const [file, ...maps] = trajectories({ x: ["RR"], y: ["RR"] });
  expect(await agentsIn(`${file}:agent=y`, ...maps)).toEqual(["y"]);
  expect(await forage(["evaluate", `${first}:agent=d`, second])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("has no such group"),
  });
});

test.skipIf(process.platform === "win32")("a path that exists as typed is no selector", async () => {
  const { cwd } = workplace();
  cpSync(logsOf("a", "b"), join(cwd, "runs:agent=a"), { recursive: true });
  expect(await agentsIn(join(cwd, "runs:agent=a"))).toEqual(["a", "b"]);
});

test("report takes a selector", async () => {
  const out = join(scratchDir(), "page.html");
  await forage(["report", `${logsOf("alpha-bot", "beta-bot")}:agent=beta-bot`, "--out", out]);
  expect(new Set(readFileSync(out, "utf8").match(/(alpha|beta)-bot/g))).toEqual(new Set(["beta-bot"]));
});
