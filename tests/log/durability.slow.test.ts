import {
  appendFileSync,
  existsSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import seedrandom from "seedrandom";
import { expect, test } from "vitest";
import { evaluateLogs } from "../../src/evaluate/from-logs.js";
import { forage } from "../support/cli.js";
import { serve } from "../support/client.js";
import { recordsOf, scratchDir, suiteFile } from "../support/files.js";
import { CORRIDOR, ONE_STEP } from "../support/maps.js";

const isWindows = process.platform === "win32";

function sessionOn(...maps) {
  const logDir = scratchDir();
  const args = ["--suite", suiteFile(...maps), "--session", "s"];
  return {
    logDir,
    args,
    log: join(logDir, "s.jsonl"),
    start: (more = {}) => serve({ logDir, args, ...more }),
  };
}

test("after kill -9 at 100 random moments, no answered call is lost and the session goes on", {
  timeout: 900_000,
}, async () => {
  const { start, logDir } = sessionOn(CORRIDOR);
  const random = seedrandom("kill");
  let logged = 0;
  for (let round = 0; round < 100; round++) {
    const { next, raw, pid } = await start();
    let answered = (await next()).episodes[0].step;
    expect(answered).toBe(logged);
    const playing = (async () => {
      for (;;) {
        const { content } = await raw("move", { direction: answered % 2 ? "left" : "right" });
        answered = JSON.parse(content[0].text).step;
      }
    })().catch((error) => error);
    await sleep(random() * 25);
    process.kill(pid, "SIGKILL");
    expect(await playing).not.toBeInstanceOf(SyntaxError);

    const { episodes, errors } = evaluateLogs([logDir]);
    expect(errors).toEqual([]);
    logged = episodes[0].row.steps;
    expect([answered, answered + 1]).toContain(logged);
  }
  expect(logged).toBeGreaterThan(0);
});

test.skipIf(isWindows)("when the log cannot grow, the call fails and the world has not moved", async () => {
  const { start, log } = sessionOn(CORRIDOR);
  const { next, raw, refusal, walk, rows } = await start({
    launcher: ["sh", "-c", 'ulimit -f 8; exec "$@"', "sh"],
  });
  await next();
  await walk("right");
  const whole = readFileSync(log, "utf8");

  expect(await refusal("move", { direction: "right", padding: "x".repeat(20_000) })).toMatch(
    /cannot be written.*no step was spent/,
  );
  expect(readFileSync(log, "utf8")).toBe(whole);
  expect(await walk("right")).toMatchObject({ step: 2, position: [2, 0] });

  let answered = 2;
  while (!(await raw("move", { direction: "up" })).isError) answered += 1;
  expect(await rows()).toMatchObject([{ steps: answered }]);
});

test("a log folder that cannot be made fails the call, until it can", async () => {
  const blocker = join(scratchDir(), "logs");
  writeFileSync(blocker, "");
  const { refusal, next } = await serve({ logDir: blocker });
  expect(await refusal("request_next_batch")).toMatch(/cannot be written/);
  rmSync(blocker);
  expect((await next()).episodes).toMatchObject([{ step: 0 }]);
});

test.skipIf(isWindows)(
  "a log is its owner's alone, and no move is answered into one that was deleted",
  async () => {
    const { start, log } = sessionOn(CORRIDOR);
    const { next, refusal } = await start();
    await next();
    expect(statSync(log).mode & 0o777).toBe(0o600);
    rmSync(log);
    expect(await refusal("move", { direction: "right" })).toMatch(/removed/);
  },
);

test("a second process is told that the session is in use, until the first has gone", async () => {
  const { start } = sessionOn(CORRIDOR);
  const [first, second] = [await start(), await start()];
  await first.next();
  expect(await second.refusal("move", { direction: "right" })).toMatch(/in use by another process/);
  await first.walk("right");
  await first.client.close();
  expect(await second.walk("right")).toMatchObject({ step: 2 });
});

test("resuming with other flags or another suite is refused, with the difference named", async () => {
  const { start, logDir, args } = sessionOn(CORRIDOR);
  await (await start()).next();
  const resume = (...more) => forage(["serve", "--log-dir", logDir, ...args, ...more]);
  expect(await resume("--memory", "none")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("--memory was probe, and is now none"),
  });
  expect(await resume("--suite", "quick")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("--suite was suite"),
  });
  expect(await resume("--suite", suiteFile(CORRIDOR))).toMatchObject({ code: 0 });
});

test("a torn last write is skipped with a warning, and fixed on resuming", async () => {
  const { start, logDir, log } = sessionOn(ONE_STEP, CORRIDOR);
  const first = await start();
  await first.next();
  await first.walk("right");
  const answeredBytes = statSync(log).size;
  await first.next();
  await first.client.close();
  const whole = readFileSync(log);

  // Wherever the write of a map and its call is cut, the map was never handed out.
  for (let size = answeredBytes + 1; size < whole.length - 1; size += 7) {
    writeFileSync(log, whole.subarray(0, size));
    expect(evaluateLogs([logDir])).toMatchObject({
      episodes: [{}],
      errors: [],
      warnings: [expect.stringMatching(/line 5.*torn/)],
    });
  }
  expect(await forage(["evaluate", logDir])).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("torn"),
  });
  const second = await start();
  expect((await second.next()).episodes).toMatchObject([{ episode: "s.2" }]);
  await second.client.close();

  truncateSync(log, statSync(log).size - 1);
  await (await start()).walk("right");
  expect(recordsOf(log).map(({ seq }) => seq)).toEqual([0, 1, 2, 3, 4, 5, 6]);
});

test("a file that is no log is never written over", async () => {
  const { logDir, args, log } = sessionOn(CORRIDOR);
  appendFileSync(log, "my notes");
  expect((await forage(["serve", "--log-dir", logDir, ...args])).code).toBe(2);
  expect(await (await serve({ logDir })).refusal("move", { direction: "up", episode: "s.1" })).toMatch(
    /cannot be read/,
  );
  expect(readFileSync(log, "utf8")).toBe("my notes");
});

test("a session whose log was gzipped is not begun again", async () => {
  const { start, log } = sessionOn(CORRIDOR);
  writeFileSync(`${log}.gz`, "");
  expect(await (await start()).refusal("request_next_batch")).toMatch(/must be unzipped/);
  expect(existsSync(log)).toBe(false);
});
