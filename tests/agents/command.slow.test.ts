import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import fc from "fast-check";
import { join as joinForShell } from "shlex";
import { describe, expect, test } from "vitest";
import { splitCommand } from "../../src/agents/process/command-line.js";
import { ROOT } from "../support/cli.js";
import { CONNECT, eventually, FAKE, FAKE_COMMAND, fakeRun, WIN } from "../support/fake-program.js";
import { fromJsonLines, scratchDir, scratchFile } from "../support/files.js";

const PROBE = ["call", "probe_batch", { queries: ["map"] }];

test("the Node example plays an episode", async () => {
  const agent = `command:"${process.execPath}" "${join(ROOT, "examples", "agent.mjs")}"`;
  const { code, row, stderr } = await fakeRun(agent, []).play();
  expect(code, stderr).toBe(0);
  expect(row).toMatchObject({ agent, success: true, steps: 2 });
  expect(row.input_tokens).toBeUndefined();
});

test("a command gets its words unexpanded, in the user's folder, and reports its tokens", async () => {
  const lines = [
    '{"input_tokens":100,"cached_tokens":40}',
    '{"input_token":5}',
    '{"input_tokens":1,"output_tokens":7}',
  ];
  const run = fakeRun(`command:"${process.execPath}" 'my agents/a.mjs' --say="a b" $HOME * >out`, [
    [CONNECT, WIN, ...lines.map((line) => ["report", line])],
  ]);
  mkdirSync(join(run.home, "my agents"));
  writeFileSync(join(run.home, "my agents", "a.mjs"), `import "${pathToFileURL(FAKE)}";`);
  const { row, stderr } = await run.play();

  expect(row).toMatchObject({ success: true, input_tokens: 101, cached_tokens: 40, output_tokens: 7 });
  expect(stderr).toContain('FORAGE_REPORT, line 2: "input_token" is unknown. Did you mean "input_tokens"?');
  expect(run.starts()).toMatchObject([
    { args: ["--say=a b", "$HOME", "*", ">out"], prompt: expect.stringContaining("request_next_batch") },
  ]);
});

test.skipIf(process.platform === "win32")("any words survive being quoted and split", () => {
  const words = fc.array(fc.string({ minLength: 1 }), { minLength: 1 });
  fc.assert(
    fc.property(words, (given) => void expect(splitCommand(joinForShell(given))).toEqual(given)),
    { seed: 1 },
  );
});

test.each([
  ["stopped_early", [CONNECT, ["move", "right"]], []],
  ["context_overflow", [CONNECT, ["report", '{"failure":"context_overflow"}'], ["exit", 1]], []],
  ["turn_limit", [CONNECT, ["move", "right"], ["report", '{"failure":"turn_limit"}']], []],
  ["max_calls", [CONNECT, PROBE, ["call", "move"], PROBE, ["hang"]], ["--max-calls", "3"]],
  ["max_calls", [CONNECT, PROBE, PROBE, WIN], ["--max-calls", "2"]],
  ["timeout", [["hang"]], ["--timeout", "0.3"]],
])("%s is a failure, and is not played again", async (failure, acts, flags) => {
  const run = fakeRun(FAKE_COMMAND, [acts], { flags });
  expect(await run.play()).toMatchObject({ code: 0, rows: [{ success: false, failure }] });
  expect((await run.play()).stderr).toContain("Nothing to do");
  expect(run.survivors()).toEqual([]);
});

test("the opening call is not charged to --max-calls, and a second one is", async () => {
  const open = ["call", "request_next_batch"];
  const rowAfter = async (...calls) =>
    (await fakeRun(FAKE_COMMAND, [[CONNECT, ...calls, WIN]], { flags: ["--max-calls", "1"] }).play()).row;
  expect(await rowAfter(open)).toMatchObject({ success: true });
  expect(await rowAfter(open, open)).toMatchObject({ failure: "max_calls" });
});

test("neither calls nor a crash after the end take a win away", async () => {
  const acts = [CONNECT, PROBE, WIN, PROBE, PROBE, ["exit", 1]];
  const { row } = await fakeRun(FAKE_COMMAND, [acts], { flags: ["--max-calls", "2"] }).play();
  expect(row).toMatchObject({ success: true });
});

test("a crash is a fault: the episode starts again, and the first attempt stays on record", async () => {
  const crash = [CONNECT, ["move", "right"], ["complain", "HTTP 503"], ["exit", 3]];
  const run = fakeRun(FAKE_COMMAND, [crash, [CONNECT, WIN]]);

  const { code, stderr } = await run.play();
  expect(stderr).toContain("exited with status 3. It said: HTTP 503");
  expect(code).toBe(1);
  expect((await run.play()).rows).toMatchObject([
    { fault: "crashed", steps: 1 },
    { success: true, steps: 2, attempt: 2 },
  ]);
});

test("a command that dies of its framework's limit is told how to report that, and not to replay its losses", async () => {
  const dies = [CONNECT, ["complain", "MaxTurnsExceeded: Max turns (10) exceeded"], ["exit", 1]];
  const flags = ["--repeats", "4", "--format", "table"];
  const { stdout, stderr } = await fakeRun(FAKE_COMMAND, [[CONNECT, WIN], dies], { flags }).start().done;
  expect(stdout).toMatch(/would\s+be\s+25.0%/);
  expect(stderr).toContain('append {"failure":"turn_limit"}');
  expect(stderr).not.toContain("The same command resumes");
});

test.skipIf(process.platform === "win32").each([[[]], [[["report", '{"failure":"turn_limit"}']]]])(
  "giving up (%j) on a server that cannot write its log is a fault",
  async (last) => {
    const { row, stderr } = await fakeRun(FAKE_COMMAND, [[["connect", 1], WIN, ...last]]).play();
    expect(row).toMatchObject({ fault: "crashed", steps: 0 });
    expect(stderr).toMatch(/forage's own server failed.*cannot be written/);
  },
);

test.skipIf(process.platform === "win32")("time suspended is not counted", async () => {
  const go = join(scratchDir(), "go");
  const run = fakeRun(FAKE_COMMAND, [[CONNECT, ["awaitFile", go], WIN]], { flags: ["--timeout", "12"] });
  const { child, done } = await run.playUntilItHangs();
  child.kill("SIGSTOP");
  await sleep(12_500);
  child.kill("SIGCONT");
  await sleep(300);
  writeFileSync(go, "");
  expect(fromJsonLines((await done).stdout)).toMatchObject([{ success: true }]);
});

test.skipIf(process.platform === "win32").each([
  ["report", { reason: "turn_limit" }],
  ["reportOnStop", { reason: "interrupted", fault: true }],
])("a failure told by %s, in a run that is stopped, ends as %j", async (act, ending) => {
  const run = fakeRun(FAKE_COMMAND, [[CONNECT, [act, '{"failure":"turn_limit"}'], ["hang"]]]);
  const { child, done } = await run.playUntilItHangs();
  child.kill("SIGINT");
  await done;
  expect(run.records().at(-1)).toMatchObject(ending);
});

test("a command is given the prompt file, and names its models", async () => {
  const flags = ["--prompt-file", scratchFile("advice.txt", "Go right.")];
  const run = fakeRun(FAKE_COMMAND, [[CONNECT, ["report", '{"model":"m-1"}'], WIN]], { flags });
  expect((await run.play()).row).toMatchObject({
    models: ["m-1"],
    file_names: { prompt_file: "advice.txt" },
  });
  expect(run.starts()[0].prompt).toMatch(/no longer open\.\n\nGo right\.$/);
});

test.each([
  ["command:no-such-program", "is not a program that can be run"],
  ['command:python "agent.py', "Check its quotes"],
  ["command: ", "names no program"],
  ["command:agent --key abc123def456", "holds the value of MY_KEY"],
])("%s is refused before the run", async (agent, message) => {
  const { code, stderr } = await fakeRun(agent, [], { env: { MY_KEY: "abc123def456" } }).play();
  expect(stderr).toContain(message);
  expect(stderr).not.toContain("abc123def456");
  expect(code).toBe(2);
});

test("no key reaches a transcript, a log or a message, and an endless line is left out", async () => {
  const secrets = [
    's3cret "quoted" value',
    "line-two-of-a-key",
    "sk-from-a-login-file-0123456789",
    "me:hunter2",
  ];
  const said = `${secrets.slice(0, 3).join(" ")} https://${secrets[3]}@proxy.example`;
  const acts = [
    ["print", { [secrets[0]]: said }],
    ["flood", 5],
    ["complain", said],
    ["exit", 1],
  ];
  const env = { SERVICE_TOKEN: secrets[0], SIGNING_KEY: `-----BEGIN\n${secrets[1]}\n` };
  const run = fakeRun(FAKE_COMMAND, [acts], { env });
  const { stdout, stderr } = await run.play();

  const everything = stdout + stderr + run.transcript() + JSON.stringify(run.records());
  expect(everything).not.toMatch(/s3cret|line-two|login-file|hunter2/);
  expect(stderr).toContain("[hidden] [hidden] [hidden] https://[hidden]@proxy.example");
  expect(run.transcript()).toContain("over the limit of 4 MB");
});

describe.skipIf(process.platform === "win32")("nothing outlives the run", () => {
  // Only Linux lets a process be recognised once its parent has gone.
  test.skipIf(process.platform !== "linux")("when the program ends and leaves a daemon", async () => {
    const run = fakeRun(FAKE_COMMAND, [[CONNECT, ["daemon"], WIN]]);
    expect((await run.play()).row).toMatchObject({ success: true });
    expect(run.diary()).toHaveLength(3);
    expect(run.survivors()).toEqual([]);
  });

  test.each(["SIGINT", "SIGTERM", "SIGKILL"])("on %s", async (signal) => {
    const run = fakeRun(FAKE_COMMAND, [[CONNECT, ["daemon"], ["hang"]]]);
    const { child, done } = await run.playUntilItHangs();
    const scratch = dirname(run.diary()[1].config);
    expect(run.survivors()).toHaveLength(3);

    child.kill(signal);
    await done;
    if (signal === "SIGKILL") await eventually(() => !existsSync(scratch));
    else expect(run.records().at(-1)).toMatchObject({ type: "end", reason: "interrupted", fault: true });
    expect(run.survivors()).toEqual([]);
    expect(existsSync(scratch)).toBe(false);
  });
});
