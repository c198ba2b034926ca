import { appendFileSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { moveCall, TURN_USAGE } from "../../support/mock-model.js";
import { SOLUTION, table } from "./support.js";

const FIXTURE = new URL("../../fixtures/model-transcript-1.ndjson", import.meta.url);
const linesOf = (path) => readFileSync(path, "utf8").split(/(?<=\n)/);
const twoMovesFirst = ({ step }) => (step === 0 ? { calls: [moveCall("right"), moveCall("right")] } : {});
const withoutIds = ({ messages }) => messages.map(({ role, text }) => ({ role, text }));

/** Both files' lines in the order in which they were written. */
function writesOf(log, transcript) {
  const [header, ...rest] = linesOf(transcript).map((line) => ({ path: transcript, line }));
  const writes = [];
  for (const line of linesOf(log)) {
    // A turn's tokens are logged right after it is written, and so after the results of the turn before.
    if (JSON.parse(line).type === "usage") writes.push(...rest.splice(0, rest.length % 2 ? 2 : 1));
    writes.push({ path: log, line });
    if (JSON.parse(line).key === "opening") writes.push(header);
  }
  return writes;
}

test.each(["tools", "text"])(
  "a death in or after any write doubles and loses nothing (%s)",
  async (protocol) => {
    const script = protocol === "tools" ? twoMovesFirst : [];
    const { play, moves, requests, log, transcriptPath } = await table({ script, flags: { protocol } });
    const { usage } = await play();
    const unbroken = new Map(requests.map((request) => [request.step, withoutIds(request)]));
    const writes = writesOf(log, transcriptPath);
    expect(writes.length).toBeGreaterThan(18);

    for (let done = 3; done < writes.length; done++) {
      for (const torn of ["", writes[done].line.slice(0, 30)]) {
        const left = [...writes.slice(0, done), { ...writes[done], line: torn }];
        for (const file of [log, transcriptPath]) {
          writeFileSync(file, left.map(({ path, line }) => (path === file ? line : "")).join(""));
        }
        const turnsLeft = writes.slice(done).filter(({ line }) => line.startsWith('{"type":"turn"')).length;
        requests.length = 0;

        expect(await play(), `after write ${done}`).toMatchObject({ status: "success", usage });
        expect(moves()).toEqual(SOLUTION);
        expect(requests).toHaveLength(turnsLeft);
        for (const request of requests) expect(withoutIds(request)).toEqual(unbroken.get(request.step));
      }
    }
  },
);

test.each(["tools", "text"])(
  "with its transcript gone, an episode goes on from its log (%s)",
  async (protocol) => {
    const script = [protocol === "tools" ? twoMovesFirst({ step: 0 }) : {}, {}, { status: 503 }];
    const { play, moves, requests, transcriptPath } = await table({
      script,
      flags: { protocol, retries: "0" },
    });
    expect(await play()).toMatchObject({ fault: true });
    rmSync(transcriptPath);

    const { status, usage } = await play();
    expect([status, moves()]).toEqual(["success", SOLUTION]);
    expect(usage.output_tokens).toBe((requests.length - 1) * TURN_USAGE.output);
    const seen = ({ messages }) =>
      messages.filter(({ role }) => role !== "assistant").map(({ text }) => text);
    expect(seen(requests[3])).toEqual(seen(requests[2]));
  },
);

test("a transcript that ends in NUL bytes goes on, with no turn paid for twice", async () => {
  const script = [{}, { status: 500 }];
  const { play, moves, requests, transcriptPath } = await table({ script, flags: { retries: "0" } });
  expect(await play()).toMatchObject({ fault: true });
  appendFileSync(transcriptPath, Buffer.alloc(4096));
  expect(await play()).toMatchObject({ status: "success" });
  expect([moves(), requests.length]).toEqual([SOLUTION, SOLUTION.length + 1]);
  expect(readFileSync(transcriptPath, "utf8")).not.toContain("\0");
});

test("a transcript of the first format opens, and its last turn is played", async () => {
  const script = [{ calls: [{ name: "probe_batch", args: { queries: ["cell 1,0"] } }] }, { status: 503 }];
  const flags = { keepReasoning: true, retries: "0" };
  const { play, moves, calls, requests, transcriptPath } = await table({ script, flags });
  await play();
  writeFileSync(transcriptPath, readFileSync(FIXTURE, "utf8").replace("gsKdLXb2wBbI", calls()[0].key));
  await play();
  expect(moves()).toEqual(SOLUTION);
  expect(requests[2].step).toBe(1);
  expect(requests[2].messages[1]).toMatchObject({ text: "Let me look.", reasoning: ["thought"] });
});

test.each(["tools", "text"])(
  "a transcript that is ahead of its log is cut back to it (%s)",
  async (protocol) => {
    const script = protocol === "tools" ? twoMovesFirst : [];
    const { play, moves, requests, log, transcriptPath } = await table({ script, flags: { protocol } });
    await play();
    const [lines, transcript] = [linesOf(log), readFileSync(transcriptPath)];

    for (let kept = 0; kept < lines.length; kept++) {
      writeFileSync(transcriptPath, transcript);
      writeFileSync(log, lines.slice(0, kept).join(""));
      const stepsLogged = moves().length;
      if (kept === 0) rmSync(log);
      requests.length = 0;

      expect(await play(), `with ${kept} lines`).toMatchObject({ status: "success" });
      expect(moves()).toEqual(SOLUTION);
      expect(requests[0].step).toBe(stepsLogged);
      const told = linesOf(transcriptPath).flatMap((line) => JSON.parse(line).results ?? []);
      expect(told.map(({ text }) => JSON.parse(text).step)).toEqual([1, 2, 3, 4, 5]);
    }
  },
);

test("with its log removed, an episode is played anew, though its transcript holds a failure", async () => {
  const { play, log } = await table({ script: Array(5).fill({ text: "Hmm." }) });
  expect(await play()).toMatchObject({ reason: "no_action" });
  rmSync(log);
  expect(await play()).toMatchObject({ status: "success" });
});

test.each([
  ["CR for its line ends", (text) => text.replaceAll("\n", "\r"), /line 1: .*not valid JSON/],
  ["a newer format", (text) => text.replace("transcript/1", "transcript/2"), /line 1: the format is .*2"/],
  [
    "a broken line",
    (text) => text.replace('"results",', ""),
    /line 3: .*not valid JSON.*move the transcript away/,
  ],
  [
    "a missing line",
    (text) => text.replace(/{"type":"results".*\n/, ""),
    /line 3: a "results" record belongs/,
  ],
  [
    "a missing result",
    (text) => text.replace(/"results":\[.*\]/, '"results":[]'),
    /line 3: .*result for each call/,
  ],
])("a transcript with %s is refused, and left as it is", async (_, change, message) => {
  const { play, transcriptPath } = await table({ script: [{}, {}, { fault: "overflow" }] });
  await play();
  const changed = change(readFileSync(transcriptPath, "utf8"));
  writeFileSync(transcriptPath, changed);
  await expect(play()).rejects.toThrow(message);
  expect(readFileSync(transcriptPath, "utf8")).toBe(changed);
});

test.skipIf(process.platform === "win32")("only its owner can read a transcript", async () => {
  const { play, transcriptPath } = await table();
  await play();
  expect(statSync(transcriptPath).mode & 0o777).toBe(0o600);
});
