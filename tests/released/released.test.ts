import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { CLI, evaluateJson, ROOT } from "../support/cli.js";
import { fromJsonLines, scratchDir } from "../support/files.js";
import { playRun, RUNS } from "./runs.js";
import { playSession, SESSIONS } from "./sessions.js";

// What a release wrote and said, kept by write-fixtures.ts. A later build may add fields to a row, and change none.
const FIXTURE = join(ROOT, "tests", "fixtures", "release-0.1.0");
const expected = JSON.parse(gunzipSync(readFileSync(join(FIXTURE, "expected.json.gz"))));

/** A user's folder, with the stored files at `path` in it. */
function homeWith(path) {
  const home = scratchDir();
  for (const name of ["maps.jsonl", "advice.txt", path]) {
    cpSync(join(FIXTURE, name), join(home, name), { recursive: true });
  }
  return home;
}

function logsOf(folder) {
  const names = readdirSync(join(folder, "logs"));
  return Object.fromEntries(names.map((name) => [name, readFileSync(join(folder, "logs", name), "utf8")]));
}

const untimed = (rows) => rows.map(({ wall_seconds, ...row }) => row);

test.each(Object.keys(expected.scores))("the stored folder of %s scores the same", async (folder) => {
  const scores = await evaluateJson(join(FIXTURE, folder), "--steps");
  expect(scores).toMatchObject(expected.scores[folder]);
  // A condition that was not used is absent.
  const conditionsOf = ({ episodes }) => episodes.map(({ condition }) => condition);
  expect(conditionsOf(scores)).toEqual(conditionsOf(expected.scores[folder]));
});

describe.each(Object.entries(RUNS))("a stored run of %s", (name, run) => {
  const { whole, rest } = expected.runs[name];

  /** Of arms that send the same, any may stand for the others. */
  function expectRows(stdout, stored) {
    const rows = fromJsonLines(stdout);
    const isPrinted = ({ id }) => !run.hasTwins || rows.some((row) => row.id === id);
    expect(rows.length).toBeGreaterThan(0);
    expect(rows).toMatchObject(stored.filter(isPrinted));
  }

  test("that was finished plays nothing again", async () => {
    const out = `finished/${name}`;
    const home = homeWith(out);
    const { code, stdout, stderr, requests, starts } = await playRun(CLI, home, out, run);

    expect({ code, requests, starts }, stderr).toEqual({ code: 0, requests: [], starts: 0 });
    expect(logsOf(join(home, out))).toEqual(logsOf(join(FIXTURE, out)));
    expectRows(stdout, whole.rows);
  });

  test("that was interrupted goes on where it stopped, with the same requests", async () => {
    const out = `interrupted/${name}`;
    const home = homeWith(out);
    const { code, stdout, stderr, requests, starts } = await playRun(CLI, home, out, run);

    expect({ code, starts }, stderr).toEqual({ code: 0, starts: rest.starts });
    expect(requests).toEqual(run.hasTwins ? rest.requests.slice(0, requests.length || 1) : rest.requests);
    expectRows(stdout, untimed(rest.rows));
    const after = logsOf(join(home, out));
    for (const [file, before] of Object.entries(logsOf(join(FIXTURE, out)))) {
      const wholeLines = before.slice(0, before.lastIndexOf("\n") + 1);
      expect(after[file].slice(0, wholeLines.length), file).toBe(wholeLines);
    }
  });
});

test.each(["model-tools", "assistant"])(
  "a stored run of %s takes a price, and plays nothing again",
  async (name) => {
    const [out, run] = [`finished/${name}`, RUNS[name]];
    const priced = { ...run, flags: `${run.flags} --price 1000000,1000000,0` };
    const { stdout, stderr, requests, starts } = await playRun(CLI, homeWith(out), out, priced);

    expect({ requests, starts }, stderr).toEqual({ requests: [], starts: 0 });
    const stored = expected.runs[name].whole.rows;
    expect(fromJsonLines(stdout)).toMatchObject(
      stored.map((row) => ({ ...row, cost_usd: row.input_tokens })),
    );
  },
);

describe.each(Object.keys(SESSIONS))("the session %s", (name) => {
  const told = expected.sessions[name];

  test("gets the same tools, prompts and replies", async () => {
    expect(await playSession(CLI, homeWith("sessions"), "new", name, [0, 1])).toEqual(told);
  });

  test("goes on from its stored log", async () => {
    const { replies } = await playSession(CLI, homeWith("sessions"), "sessions", name, [1]);
    expect(replies).toEqual(told.replies.slice(1));
  });
});
