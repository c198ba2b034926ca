import { setTimeout as sleep } from "node:timers/promises";
import seedrandom from "seedrandom";
import { describe, expect, onTestFinished, test } from "vitest";
import { corridor, mockAgent, runFolder } from "../../run/support.js";
import { forage, startForage } from "../../support/cli.js";
import { fromJsonLines, scratchDir, suiteFile } from "../../support/files.js";
import { eventually } from "../../support/http.js";
import { moveCall } from "../../support/mock-model.js";
import { REDIS, startRedis } from "../../support/redis.js";
import { errorsOf, NON_ANSWERS, recorded } from "./server-errors.js";
import { KEY, mockModel, PROVIDERS } from "./support.js";

const HANG = ["connection", "silence", { fault: "hang" }];
const FAULTS = errorsOf("content_filter", "rate_limit", "server_error", "refused");
/** Before any answer, these stop the run. */
const SUSPECTS = errorsOf("forbidden", "not_found", "bad_request").map(([, name, entry]) => [
  "refused",
  name,
  entry,
]);

/** On these the mock's player makes no error. On quick-04 it makes one. */
const MAPS = [
  "--suite",
  "quick",
  ...[1, 3, 5, 6, 7, 8, 9].flatMap((number) => ["--map", `quick-0${number}`]),
];

/** A suite of corridors, each of which a request shows by its goal: G4 is four cells long. */
const corridors = (...lengths) => [
  "--suite",
  suiteFile(
    ...lengths.map((length) => ({
      ...corridor(length),
      id: `G${length}`,
      goal: `G${length}`,
      tasks: { [`G${length}`]: { at: [length - 1, 0] } },
    })),
  ),
  ...["--names", "given"],
];
const goalOf = ({ messages }) => JSON.parse(messages[0].text).goal;
const outcomes = (rows) => Object.fromEntries(rows.map((row) => [row.map_id, row.fault ?? row.success]));

describe.each(Object.keys(PROVIDERS))("a perfect player behind every passing fault, on %s", (provider) => {
  const { id, keyVariable, path } = PROVIDERS[provider];
  const scoresIn = (rows) =>
    rows.map(
      ({ id, condition, wall_seconds, input_tokens, cached_tokens, output_tokens, cost_usd, ...row }) => row,
    );

  async function rowsOf(script, ...flags) {
    const mock = await mockModel({ script });
    const agent = [
      "--agent",
      `model:${provider}/${id}`,
      "--base-url",
      mock.origin + path,
      "--retries",
      "100",
    ];
    const design = [...MAPS, "--jobs", "3", "--out", scratchDir(), "--format", "jsonl"];
    const { code, stdout, stderr } = await forage(["run", ...agent, ...design, ...flags], {
      env: { [keyVariable]: KEY },
    });
    expect(code, stderr).toBe(0);
    return fromJsonLines(stdout);
  }

  test.each(["tools", "text"])("gets the undisturbed score under --protocol %s", async (protocol) => {
    const undisturbed = await rowsOf([], "--protocol", protocol);
    const perfect = { success: true, exploration_errors: 0, exploitation_errors: 0 };
    expect(undisturbed).toMatchObject(Array(7).fill(perfect));

    const random = seedrandom(`${provider} ${protocol}`);
    const left = [HANG, ...FAULTS, ...NON_ANSWERS[provider], ...SUSPECTS];
    const script = ({ step }) => {
      const index = Math.floor(random() * left.length);
      const isDue = random() < 0.3 && (step > 0 || !SUSPECTS.includes(left[index]));
      return isDue ? left.splice(index, 1)[0]?.[2] : undefined;
    };
    // Short enough to wait out the silence, and ample for this machine as busy as it now is.
    const timeout = Math.ceil(2 + 3 * Math.max(...undisturbed.map((row) => row.wall_seconds)));
    const disturbed = await rowsOf(script, "--protocol", protocol, "--timeout", String(timeout));
    expect(left).toEqual([]);
    expect(scoresIn(disturbed)).toEqual(scoresIn(undisturbed));
  });
});

describe("a fault on the first of two maps keeps the other from nothing", () => {
  const atStep =
    (step) =>
    ([reason, name, entry]) => [reason, name, step, entry];
  test.each([...[...FAULTS, ...NON_ANSWERS.compatible, HANG].map(atStep(0)), ...SUSPECTS.map(atStep(1))])(
    "%s: %s, at step %s",
    async (reason, _, step, entry) => {
      const { flags } = await mockAgent({
        script: (request) => (goalOf(request) === "G3" && request.step === step ? entry : {}),
      });
      const { code, rows } = await runFolder().attempt(
        flags,
        corridors(3, 4),
        entry === HANG[2] ? ["--timeout", "3"] : [],
      );
      expect([code, outcomes(rows)]).toEqual([1, { G3: reason, G4: true }]);
    },
  );
});

describe("what looks like the set-up", () => {
  const missingFor = (goal) => (request) => (goalOf(request) === goal ? { status: 404 } : {});

  test("stops a run whose agent has never answered, though another agent has", async () => {
    const { flags, mock } = await mockAgent({
      script: ({ model }) => (model === "typo" ? { status: 404 } : {}),
    });
    const { code, stderr } = await runFolder().attempt(
      flags,
      "--agent",
      "model:compatible/typo",
      corridors(3, 4),
    );
    expect([code, mock.requests.length]).toEqual([2, 3]);
    expect(stderr).toContain("Check the model's id");
  });

  test("is one episode's fault once the agent has answered, in an earlier run too", async () => {
    const { flags } = await mockAgent({ script: missingFor("G4") });
    const { attempt, run } = runFolder();
    const suite = corridors(3, 4, 5);
    await run(flags, suite, "--limit", "1");
    const { code, rows, stderr } = await attempt(flags, suite);
    expect([code, outcomes(rows)]).toEqual([1, { G3: true, G4: "refused", G5: true }]);
    expect(stderr).toContain("Check the model's id");
  });

  test.skipIf(!REDIS)("is judged the same way when a new worker meets it", async () => {
    const redis = await startRedis();
    onTestFinished(redis.stop);
    const { flags, mock } = await mockAgent({ script: missingFor("G4") });
    const agent = flags.slice(0, 2);
    const queued = [...agent, "--retries", "0", "--queue", redis.url];
    const suite = corridors(3, 4, 5);
    const answered = runFolder();
    await answered.run(flags, suite, "--limit", "1");
    const worker = startForage(["worker", "--queue", redis.url, ...agent, "--base-url", mock.url]);
    await eventually(() => expect(worker.output.stderr).toMatch(/Ready for jobs/));

    expect(outcomes((await answered.attempt(queued, suite)).rows)).toEqual({
      G3: true,
      G4: "refused",
      G5: true,
    });
    const { code, stderr } = await runFolder().attempt(queued, corridors(4));
    expect([code, stderr]).toEqual([2, expect.stringMatching(/On the worker .*Check the model's id/)]);
  });
});

describe("maps that are always refused", () => {
  const filteredFrom = (first, last) => (request) => {
    const length = Number(goalOf(request).slice(1));
    return length >= first && length <= last ? errorsOf("content_filter")[0][2] : {};
  };
  const suite = () => corridors(3, 4, 5, 6, 7, 8, 9, 10);

  test("do not stop an agent that has answered", async () => {
    const { flags } = await mockAgent({ script: filteredFrom(4, 9) });
    expect(outcomes((await runFolder().attempt(flags, suite())).rows).G10).toBe(true);
  });

  test("go last in the next run, so that they cannot stop it again", async () => {
    const { flags } = await mockAgent({ script: filteredFrom(3, 7) });
    const { attempt } = runFolder();
    const maps = suite();
    expect((await attempt(flags, maps)).stderr).toContain("is played no further");
    expect(outcomes((await attempt(flags, maps)).rows)).toMatchObject({ G8: true, G9: true, G10: true });
  });
});

test("a llama.cpp whose shared cache holds one request at a time has every episode won under --jobs 4", async () => {
  const underWay = new Set();
  const { flags } = await mockAgent({
    async script() {
      const request = { isDropped: false };
      underWay.add(request);
      if (underWay.size > 1) for (const each of underWay) each.isDropped = true;
      await sleep(200);
      underWay.delete(request);
      return request.isDropped ? recorded("llama-shared-cache-full")[0] : { calls: [moveCall("right")] };
    },
  });
  const { rows, stderr } = await runFolder().run(
    flags,
    corridors(3, 4, 5, 6),
    "--jobs",
    "4",
    "--retries",
    "1",
  );
  expect(Object.values(outcomes(rows))).toEqual(Array(4).fill(true));
  expect(stderr).toContain("one at a time");
});

test.skipIf(process.platform === "win32")(
  "time for which the run is suspended is not the model's",
  async () => {
    const { flags } = await mockAgent({
      async script(_, index) {
        if (index !== 1) return;
        child.kill("SIGSTOP");
        await sleep(7000);
        child.kill("SIGCONT");
      },
    });
    const args = [
      "run",
      ...flags,
      ...corridors(4),
      "--timeout",
      "3",
      "--out",
      scratchDir(),
      "--format",
      "jsonl",
    ];
    const { child, done } = startForage(args);
    expect(outcomes(fromJsonLines((await done).stdout))).toEqual({ G4: true });
  },
);
