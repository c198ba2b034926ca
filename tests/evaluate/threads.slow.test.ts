import { readdirSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { findLogs } from "../../src/evaluate/find-logs.js";
import { evaluateEach, evaluateLog } from "../../src/evaluate/from-logs.js";
import { unpackEvaluation } from "../../src/evaluate/parallel/packed-evaluations.js";
import { SharedWork } from "../../src/evaluate/parallel/shared-work.js";
import { runFolder } from "../run/support.js";
import { evaluateRows, forage } from "../support/cli.js";
import { fromJsonLines, scratchFile, toJsonLines } from "../support/files.js";

const AGENTS = ["blind_batch:4", "noisy:0.3:0.3", "unreadable:0.2", "random_walk"].flatMap((name) => [
  "--agent",
  `baseline:${name}`,
]);

test("logs and trajectories score on several threads as they do on one, bad ones too", async () => {
  const { run, out } = runFolder();
  await run(AGENTS, "--suite", "standard", "--names", "given,symbolic");
  const [first] = readdirSync(join(out, "logs")).sort();
  writeFileSync(join(out, "logs", `${first.slice(0, 4)}-bad.jsonl`), "{}\n");
  const { files } = findLogs([out]);
  const whole = ({ episodes, ...rest }) => ({
    ...rest,
    episodes: episodes.map(({ play, ...plain }) => ({ ...plain, ...play().save(), score: play().score() })),
  });
  const alone = files.map((file) => whole(evaluateLog(file)));
  expect(evaluateEach(files).map(whole)).toEqual(alone);

  const received = vi.fn(unpackEvaluation);
  const work = new SharedWork({
    input: { reads: "logs" },
    pieceSize: 10,
    here: (file) => evaluateLog(file),
    received,
  });
  for (const file of files) work.add(file);
  await sleep(3000);
  expect(work.results().map(whole)).toEqual(alone);
  expect(received.mock.calls.length > 0).toBe(availableParallelism() > 1);

  const exported = fromJsonLines(
    (await forage(["export", out, "--to", "trajectories", "--out", "-"])).stdout,
  );
  const scored = (records) =>
    evaluateRows(scratchFile("moves.jsonl", toJsonLines(records)), "--maps", "standard");
  const few = exported.slice(0, 1000).map(({ logged, ...record }) => record);
  expect(await scored(Array(20).fill(few).flat())).toEqual(
    Array(20)
      .fill(await scored(few))
      .flat(),
  );
});
