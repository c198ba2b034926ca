// Stores what a release writes and says: `npx tsx tests/released/write-fixtures.ts BUILT_CHECKOUT`.
import assert from "node:assert";
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { ROOT } from "../support/cli.js";
import { fromJsonLines, logsIn } from "../support/files.js";
import { playRun, RUNS, startBuild } from "./runs.js";
import { playSession, SESSIONS } from "./sessions.js";

const checkout = realpathSync(process.argv[2]);
const cli = join(checkout, "dist", "forage.js");
const { version } = JSON.parse(readFileSync(join(checkout, "package.json"), "utf8"));
const target = join(ROOT, "tests", "fixtures", `release-${version}`);
assert(!existsSync(target), `${target} exists, and a fixture is never written again.`);

const home = realpathSync(mkdtempSync(join(tmpdir(), "forage-release-")));
cpSync(join(ROOT, "tests", "fixtures", "map-1.jsonl"), join(home, "maps.jsonl"));
writeFileSync(join(home, "advice.txt"), "Keep notes of where you have been.\n");

/** Copies files into the fixture, without the locks and the paths of this machine. */
function store(name) {
  const files = name.includes(".")
    ? [name]
    : readdirSync(join(home, name), { recursive: true }).map((file) => join(name, file));
  for (const file of files.filter((file) => /\.(jsonl?|ndjson|txt)$/.test(file))) {
    const text = readFileSync(join(home, file), "utf8")
      .replaceAll(home, "/home/user")
      .replaceAll(checkout, "/home/user/forage");
    for (const trace of [tmpdir(), ROOT]) assert(!text.includes(trace), `${file} holds ${trace}`);
    mkdirSync(dirname(join(target, file)), { recursive: true });
    writeFileSync(join(target, file), text);
  }
}

/** A baseline is too quick to stop at a chosen move, so its logs are cut as a kill would leave them. */
function cutShort(folder) {
  const [torn, unplayed] = logsIn(folder);
  truncateSync(torn, Math.floor(readFileSync(torn).length * 0.7));
  rmSync(unplayed);
}

async function scoresOf(folder) {
  const { code, stdout, stderr } = await startBuild(cli, target, [
    "evaluate",
    folder,
    "--steps",
    "--format",
    "json",
  ]).done;
  assert.equal(code, 0, stderr);
  return JSON.parse(stdout);
}

async function finish(out, run) {
  const { code, stdout, stderr, requests, starts } = await playRun(cli, home, out, run);
  assert.equal(code, 0, stderr);
  return { rows: fromJsonLines(stdout), requests, starts };
}

const expected = { runs: {}, sessions: {}, scores: {} };
for (const [name, run] of Object.entries(RUNS)) {
  const [finished, interrupted] = [`finished/${name}`, `interrupted/${name}`];
  const whole = await finish(finished, run);
  store(finished);
  if (run.stop) await playRun(cli, home, interrupted, run, { interrupt: true });
  else {
    cpSync(join(home, finished), join(home, interrupted), { recursive: true });
    cutShort(join(home, interrupted));
  }
  store(interrupted);
  const rest = await finish(interrupted, run);
  if (run.at) assert.deepEqual(rest.requests, whole.requests.slice(run.at), `${name} repeated a request`);
  expected.runs[name] = { whole, rest };
}
for (const name of Object.keys(SESSIONS)) {
  expected.sessions[name] = await playSession(cli, home, "whole", name, [0, 1]);
  await playSession(cli, home, "sessions", name, [0]);
}
for (const name of ["sessions", "maps.jsonl", "advice.txt"]) store(name);
for (const folder of ["finished", "interrupted", "sessions"])
  expected.scores[folder] = await scoresOf(folder);

const text = JSON.stringify(expected).replaceAll(home, "/home/user").replaceAll(target, "/home/user");
writeFileSync(join(target, "expected.json.gz"), gzipSync(text));
rmSync(home, { recursive: true });
