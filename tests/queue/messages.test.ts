import { readdirSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parseAgentSpec } from "../../src/agents/registry.js";
import { playJob } from "../../src/run/job.js";
import { acceptFiles, NO_FILES, readFiles } from "../../src/run/queue/episode-files.js";
import { jobFrom, jobMessageOf } from "../../src/run/queue/job-message.js";
import { patched, patchesFor } from "../../src/run/queue/progress.js";
import { RemoteJob } from "../../src/run/queue/remote-job.js";
import { resolveSetup } from "../../src/session/setup.js";
import { scratchDir } from "../support/files.js";

const { condition, maps } = resolveSetup({});
const jobFor = (agent, more = {}) => ({
  session: "s",
  agent: parseAgentSpec(agent),
  flags: {},
  condition,
  suite: { name: "quick", source: "/home/someone/quick.jsonl", size: 1 },
  map: maps[0],
  seed: "0",
  replicate: 0,
  planned: 1,
  attempt: 1,
  ...more,
});
const overTheWire = async (job) => JSON.parse(JSON.stringify(await jobMessageOf("run", job, NO_FILES)));

async function played(job) {
  const dir = scratchDir();
  await playJob(job, dir, new AbortController().signal);
  return readFiles(dir, job);
}

test("a job carries no URL, key or path, and the worker's own flags fill them in", async () => {
  const extraBody = '{"api_key":"sesame-123","api_base":"gateway.example"}';
  const job = jobFor("m=model:compatible/mock", {
    flags: { baseUrl: "http://127.0.0.1:1", temperature: "0", extraBody },
  });
  const order = await overTheWire(job);
  expect(order.flags).toEqual({ temperature: "0" });
  expect(JSON.stringify(order)).not.toMatch(/sesame|127.0.0.1|someone/);

  await expect(jobFrom(order, job.agent, {})).rejects.toThrow(/differ in "extra_body"/);
  const own = { baseUrl: "http://127.0.0.1:2", extraBody: extraBody.replace("sesame", "another") };
  expect((await jobFrom(order, job.agent, own)).job.flags).toEqual({ temperature: "0", ...own });
});

test.each([
  [{ flags: { baseUrl: "http://127.0.0.1:1" } }, /--base-url/],
  [{ flags: { promptFile: "notes.txt" } }, /promptFile/],
  [{ flags: { extraBody: '{"api_base":"gateway.example"}' } }, /--extra-body may name a host/],
  [{ flags: { allowTools: true } }, /Start the worker with --allow-tools/],
  [{ agent: { kind: "command", name: "program" } }, /agent/],
  [{ env: { NAME: "value" } }, /env/],
  [{ session: "../out" }, /session/],
  [{ files: { ...NO_FILES, "../out": "text" } }, /out/],
  [{ map: { rows: [] } }, /map|format/],
  [{ format: "forage-job/1" }, /another version/],
])("a worker refuses a job with %j", async (change, why) => {
  const job = jobFor("model:compatible/mock");
  await expect(jobFrom({ ...(await overTheWire(job)), ...change }, job.agent, {})).rejects.toThrow(why);
});

test("a log that is changed, or of another episode, never reaches the folder", async () => {
  const job = jobFor("baseline:random_walk");
  const dir = scratchDir();
  const { log } = await played(job);
  for (const files of [
    { log: log.replace(/"at":\[\d+,\d+\]\}\]/, '"at":[99,99]}]'), transcript: "x\n" },
    await played({ ...job, map: maps[1] }),
    await played({ ...job, session: "other" }),
  ]) {
    expect(() => acceptFiles(dir, job, files)).toThrow(/playing it again|another episode/);
  }
  expect(readdirSync(dir)).toEqual([]);
});

test("of two results for one job, the first counts, and both deliveries' tokens do", async () => {
  const job = jobFor("baseline:random_walk");
  const dir = scratchDir();
  const files = await played(job);
  let spent = 0;
  const remoteJob = new RemoteJob(job, dir, ({ input_tokens }) => {
    spent += input_tokens;
  });
  const hear = (delivery, sent, tokens, outcome = undefined) =>
    remoteJob.hear({
      ticket: remoteJob.ticket,
      worker: delivery,
      delivery,
      ...patchesFor(sent),
      tokens,
      outcome,
    });

  hear("slow", NO_FILES, 5);
  hear("slow", NO_FILES, 5);
  hear("quick", { ...files, transcript: "first\n" }, 20, { type: "ended" });
  hear("slow", { ...files, transcript: "second\n" }, 5, { type: "ended" });
  expect(await remoteJob.result).toMatchObject({ reason: "played_out" });
  expect(readFiles(dir, job)).toEqual({ ...files, transcript: "first\n" });
  expect(spent).toBe(25);
});

test("whatever reports are lost or doubled, the run holds files that the worker had at one moment", () => {
  const text = fc.string({ unit: "grapheme", maxLength: 3 });
  fc.assert(
    fc.property(fc.array(fc.record({ log: text, transcript: text, copies: fc.nat(2) })), (steps) => {
      const moments = [NO_FILES];
      let held = NO_FILES;
      for (const { log, transcript, copies } of steps) {
        const last = moments.at(-1);
        moments.push({ log: last.log + log, transcript: last.transcript + transcript });
        const patches = patchesFor(moments.at(-1), last);
        for (let copy = 0; copy < copies; copy++) held = patched(held, patches) ?? held;
        expect(moments).toContainEqual(held);
      }
      if (steps.every(({ copies }) => copies > 0)) expect(held).toEqual(moments.at(-1));
    }),
    { seed: 1 },
  );
});
