import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, onTestFinished, test } from "vitest";
import { Channel } from "../../src/run/queue/channel.js";
import { QueueServer } from "../../src/run/queue/queue-server.js";
import { evaluateRows, forage, ROOT, startForage } from "../support/cli.js";
import { CONNECT, FAKE_ACP_AGENT, FAKE_COMMAND, installFake, WIN } from "../support/fake-program.js";
import {
  everythingIn,
  folderWith,
  fromJsonLines,
  logsIn,
  recordsOf,
  scratchDir,
  scratchFile,
  suiteFile,
} from "../support/files.js";
import { eventually } from "../support/http.js";
import { startMockModel, TURN_USAGE } from "../support/mock-model.js";
import { freePort, REDIS, startRedis } from "../support/redis.js";

const MODEL = ["--agent", "model:compatible/mock"];
const TURN_TOKENS = TURN_USAGE.input + TURN_USAGE.output;

/** Each takes as many turns as it is long. */
const corridors = (...lengths) =>
  suiteFile(
    ...lengths.map((length) => ({
      rows: [".".repeat(length + 1)],
      start: [0, 0],
      goal: "G",
      tasks: { G: { at: [length, 0] } },
    })),
  );

async function queue(options = undefined) {
  const redis = await startRedis(options);
  onTestFinished(redis.stop);
  return redis;
}

async function mockModel(options = undefined) {
  const mock = await startMockModel(options);
  onTestFinished(mock.close);
  return mock;
}

const hears = ({ output }, words) => eventually(() => expect(output.stderr).toMatch(words));

async function worker(redis, args = [], variables = {}) {
  const env = { ...variables, TMPDIR: scratchDir() };
  const started = startForage(["worker", "--queue", redis.url, ...args], { env });
  await hears(started, /Ready for jobs/);
  return started;
}

const modelWorker = (redis, mock, key = "") =>
  worker(redis, [...MODEL, "--base-url", mock.url], { FORAGE_API_KEY: key });

async function rowsOf(done) {
  const { code, stdout, stderr } = await done;
  expect(code, stderr).toBe(0);
  return fromJsonLines(stdout);
}

const scores = (rows) =>
  rows.map(({ wall_seconds: _, attempt: __, ...row }) => row).sort((a, b) => a.id.localeCompare(b.id));

describe.skipIf(!REDIS)("with a queue's server", () => {
  test("a worker killed, the server wiped and the run killed: each episode once, scored as in a local run", async () => {
    const redis = await queue();
    // Turns are let through by hand, so that each fault finds episodes under way.
    let turnsAllowed = 0;
    const mock = await mockModel({
      async script({ key, step }) {
        if (key === "doomed-worker") return step === 0 ? undefined : { fault: "hang" };
        while (turnsAllowed <= 0) await sleep(20);
        turnsAllowed -= 1;
      },
    });
    onTestFinished(() => {
      turnsAllowed = Number.POSITIVE_INFINITY;
    });
    const allow = async (turns) => {
      turnsAllowed = turns;
      await eventually(() => expect(turnsAllowed).toBe(0));
    };
    const out = scratchDir();
    const design = ["run", ...MODEL, "--suite", corridors(3, 4, 5, 6, 7, 8, 9, 10, 11), "--format", "jsonl"];
    const command = [...design, "--out", out, "--queue", redis.url];

    const victim = await modelWorker(redis, mock, "doomed-worker");
    const first = startForage(command);
    await eventually(() => expect(everythingIn(join(out, "logs"))).toMatch('"steps"'));
    await Promise.all([modelWorker(redis, mock), modelWorker(redis, mock)]);
    victim.child.kill("SIGKILL");
    await allow(12);
    await hears(first, /gone silent/);

    await redis.stop();
    await hears(first, /out of reach/);
    await queue({ port: redis.port });
    await allow(24);

    first.child.kill("SIGKILL");
    await first.done;
    turnsAllowed = Number.POSITIVE_INFINITY;
    const rows = await rowsOf(forage(command));

    const local = await rowsOf(forage([...design, "--out", scratchDir(), "--base-url", mock.url]));
    expect(scores(rows)).toEqual(scores(local));
    expect(scores(await evaluateRows(out))).toEqual(scores(local));
    expect(rows.find(({ map_id }) => map_id === "map-1").attempt).toBeGreaterThanOrEqual(2);
    expect(readdirSync(join(out, "logs")).filter((name) => name.endsWith(".ndjson"))).toHaveLength(9);
  });

  test("each worker gets only its own agents' jobs, a run says what it waits for, and no password is written", async () => {
    const redis = await queue({ password: "open/sesame" });
    const mock = await mockModel();
    const out = scratchDir();
    const design = ["run", "--suite", corridors(2, 3), "--format", "jsonl", "--queue", redis.url];
    const prompt = ["--prompt-file", scratchFile("prompt.txt", "Be brave."), "--extra-body", '{"top_p":0.5}'];
    const run = startForage([
      ...design,
      ...MODEL,
      "--agent",
      "r=baseline:random_walk",
      ...prompt,
      "--out",
      out,
    ]);

    const workers = [await modelWorker(redis, mock)];
    await hears(run, /Waiting for a worker that offers baseline:random_walk/);
    await eventually(() => expect(mock.requests).toHaveLength(5));
    expect(mock.requests[0].body.top_p).toBe(0.5);
    expect(JSON.stringify(mock.requests[0].body)).toMatch("Be brave.");
    workers.push(await worker(redis));
    expect(await rowsOf(run.done)).toHaveLength(4);

    for (const { child } of workers) child.kill("SIGTERM");
    const ends = await Promise.all(workers.map(({ done }) => done));
    if (process.platform !== "win32") {
      for (const end of ends)
        expect(end).toMatchObject({ code: 0, stderr: expect.stringMatching("after 2 episodes") });
    }
    const wrong = await forage(["worker", "--queue", redis.url.replace("open", "shut")]);
    expect(wrong).toMatchObject({ code: 1, stderr: expect.stringMatching("password is missing or wrong") });
    expect(JSON.stringify([everythingIn(out), run.output, ends, wrong])).not.toMatch("sesame");
  });

  test("an ACP agent is the worker's own command", async () => {
    const redis = await queue();
    const move = ["call", { title: "forage_move" }, { tool: "move", args: { direction: "right" } }];
    const acts = { FAKE_ACTS: JSON.stringify([[move]]), FAKE_DIARY: join(scratchDir(), "diary") };
    await worker(redis, ["--agent", FAKE_ACP_AGENT], acts);
    const design = ["--agent", FAKE_ACP_AGENT, "--suite", corridors(2), "--format", "jsonl"];
    const rows = await rowsOf(forage(["run", ...design, "--out", scratchDir(), "--queue", redis.url]));
    expect(rows).toMatchObject([{ success: true, agent_version: "9.8.7" }]);
  });

  test("a command whose worker stops starts again in a new log, and the first stays on record", async () => {
    const redis = await queue();
    const commandWorker = (...acts) =>
      worker(redis, ["--agent", FAKE_COMMAND], {
        FAKE_ACTS: JSON.stringify([acts]),
        FAKE_DIARY: join(scratchDir(), "diary"),
      });
    const first = await commandWorker(CONNECT, ["move", "right"], ["hang"]);
    const out = scratchDir();
    const design = ["--agent", FAKE_COMMAND, "--suite", corridors(2), "--format", "jsonl", "--out", out];
    const run = startForage(["run", ...design, "--queue", redis.url]);
    await eventually(() => expect(everythingIn(join(out, "logs"))).toMatch('"steps"'));
    first.child.kill("SIGTERM");
    await first.done;
    await commandWorker(CONNECT, WIN);

    expect(await rowsOf(run.done)).toMatchObject([
      { steps: 1, fault: expect.any(String) },
      { steps: 2, success: true, attempt: 2 },
    ]);
    expect((await forage(["run", ...design])).stderr).toMatch("Nothing to do");
  });

  test("an assistant's set-ups travel, and the worker runs only programs of its own", async () => {
    const [redis, diary] = [await queue(), join(scratchDir(), "diary")];
    const programs = [scratchDir(), scratchDir()].flatMap((bin) => {
      installFake(bin, "claude");
      return ["--program", join(bin, "claude")];
    });
    const agent = ["--agent", "assistant:claude", ...programs];
    const env = { FAKE_ACTS: JSON.stringify([[CONNECT, WIN]]), FAKE_DIARY: diary };
    await worker(redis, agent, {
      ...env,
      HOME: scratchDir(),
      CLAUDE_CONFIG_DIR: undefined,
      ANTHROPIC_API_KEY: "made-up",
    });
    const design = [
      ...agent,
      "--workspace",
      folderWith({ "CLAUDE.md": "Go right." }),
      "--suite",
      corridors(2),
    ];
    const rows = await rowsOf(
      forage(["run", ...design, "--format", "jsonl", "--out", scratchDir(), "--queue", redis.url]),
    );

    expect(rows).toMatchObject([{ success: true }, { success: true }]);
    expect(rows[0].condition.program).not.toBe(rows[1].condition.program);
    expect(recordsOf(diary).flatMap(({ files = [] }) => files)).toEqual(["CLAUDE.md", "CLAUDE.md"]);
  });

  test("a run sees every one of its waiting jobs, so it sends none twice", async () => {
    const channel = await Channel.open(new QueueServer((await queue()).url), "agent", "run", undefined);
    onTestFinished(() => channel.disconnect());
    const tickets = [..."abcde"];
    for (const ticket of tickets) await channel.send(ticket, {}, false);
    await channel.withdraw(tickets.pop());
    expect(await channel.ticketsInQueue()).toEqual(new Set(tickets));
  });

  test("--jobs holds across workers and runs, and a worker's bad key stops a run", async () => {
    const redis = await queue();
    let [atOnce, most, isKeyGood] = [0, 0, true];
    const mock = await mockModel({
      async script() {
        if (!isKeyGood) return { fault: "bad_key" };
        most = Math.max(most, ++atOnce);
        await eventually(() => expect(most).toBeGreaterThan(1));
        await sleep(100);
        atOnce -= 1;
      },
    });
    const args = [...MODEL, "--base-url", mock.url, "--jobs", "3"];
    await Promise.all([1, 2].map(() => worker(redis, args, { FORAGE_API_KEY: "the-workers-key" })));
    const design = [
      "run",
      ...MODEL,
      "--suite",
      corridors(2, 3, 4, 5),
      "--format",
      "jsonl",
      "--queue",
      redis.url,
    ];
    const run = () => forage([...design, "--jobs", "2", "--out", scratchDir()]);

    for (const rows of await Promise.all([rowsOf(run()), rowsOf(run())])) expect(rows).toHaveLength(4);
    expect(most).toBe(2);

    isKeyGood = false;
    const { code, stderr } = await run();
    expect(code).not.toBe(0);
    expect(stderr).toMatch(/error: On the worker .*FORAGE_API_KEY/);
    expect(stderr).not.toMatch("the-workers-key");
  });

  test("a token budget stops the workers, and the episode goes on elsewhere from the same move", async () => {
    const redis = await queue();
    let hangFrom = 3;
    const mock = await mockModel({
      script: ({ step }) => (step >= hangFrom ? { fault: "hang" } : undefined),
    });
    const first = await modelWorker(redis, mock);
    const out = scratchDir();
    const command = [
      "run",
      ...MODEL,
      "--suite",
      corridors(8),
      "--format",
      "jsonl",
      "--queue",
      redis.url,
      "--out",
      out,
    ];

    const capped = await forage([...command, "--token-budget", String(3 * TURN_TOKENS)]);
    expect(capped).toMatchObject({ code: 1, stderr: expect.stringMatching("321 tokens spent") });
    expect(await evaluateRows(out)).toMatchObject([{ steps: 3, fault: "interrupted" }]);
    // A turn costs a dollar at this price, and the three above are priced too.
    hangFrom = 4;
    const priced = await forage([...command, "--price", "10000,10000,0", "--cost-budget", "4"]);
    expect(priced).toMatchObject({ code: 1, stderr: expect.stringContaining("$4.00 spent") });

    hangFrom = 5;
    const run = startForage(command);
    await eventually(() => expect(mock.requests.at(-1).step).toBe(5));
    first.child.kill("SIGTERM");
    await first.done;
    hangFrom = Number.POSITIVE_INFINITY;
    await modelWorker(redis, mock);
    expect(await rowsOf(run.done)).toMatchObject([
      { success: true, steps: 8, attempt: 2, input_tokens: 800 },
    ]);
    expect(mock.requests.filter(({ step }) => step === 0)).toHaveLength(1);
    expect(logsIn(out)).toHaveLength(1);
  });
});

test("a queue that cannot be used is a clear error that keeps the password to itself", async () => {
  const run = ["run", "--agent", "baseline:random_walk", "--out", scratchDir(), "--queue"];
  const [away, wrong] = await Promise.all([
    forage([...run, `redis://:sesame@127.0.0.1:${await freePort()}`]),
    forage(["worker", "--queue", "redis://:sesame#@127.0.0.1"]),
  ]);
  expect(away).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/127.0.0.1:\d+ cannot be used: nothing listens/),
  });
  expect(wrong).toMatchObject({ code: 2, stderr: expect.stringMatching("--queue must be a URL") });
  expect(away.stderr + wrong.stderr).not.toMatch("sesame");
});

test("a run without --queue loads neither BullMQ nor its client", async () => {
  // Both are bundled, so they are known by a name that each has in its code. V8's coverage lists the loaded files.
  const names = ["moveToActive", "enableOfflineQueue"];
  async function namesLoadedBy(args) {
    const dir = scratchDir();
    await forage(args, { env: { NODE_V8_COVERAGE: dir } });
    const scripts = readdirSync(dir).flatMap(
      (name) => JSON.parse(readFileSync(join(dir, name), "utf8")).result,
    );
    const code = scripts.flatMap(({ url }) =>
      url.startsWith("file:") ? readFileSync(new URL(url), "utf8") : [],
    );
    return names.filter((name) => code.some((text) => text.includes(name)));
  }
  const run = ["run", "--agent", "baseline:random_walk", "--limit", "1", "--out", scratchDir()];
  expect(await namesLoadedBy(run)).toEqual([]);
  expect(await namesLoadedBy([...run, "--queue", "redis://127.0.0.1", "--dry-run"])).toContain(names[1]);
  expect(everythingIn(join(ROOT, "dist")).includes(names[0])).toBe(true);
});
