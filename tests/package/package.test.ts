import {
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join, parse, relative, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { getMcpConfigForManifest } from "@anthropic-ai/mcpb";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import spawn from "cross-spawn";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { ROOT, startForage } from "../support/cli.js";
import { playerOf } from "../support/client.js";
import { fromJsonLines, logsIn, recordsOf, scratchDir, scratchFile } from "../support/files.js";
import { startMockModel } from "../support/mock-model.js";
import { REDIS, startRedis } from "../support/redis.js";

const MEGABYTE = 1_000_000;
const NOT_SOURCE = ["node_modules", "dist", ".git"];
const tool = (name) => join(ROOT, "node_modules", ".bin", name);

function run(cwd, command, ...args) {
  const { status, error, stdout, stderr } = spawn.sync(command, args, { cwd, encoding: "utf8" });
  expect(status, `${command} ${args.join(" ")}\n${error ?? ""}${stdout}${stderr}`).toBe(0);
  return stdout;
}

// A copy of the working tree, so that what is not yet committed is tested, and the checkout's dist/ is left alone.
const work = mkdtempSync(join(tmpdir(), "forage package "));
const source = join(work, "source");
let packed = null;

beforeAll(() => {
  cpSync(ROOT, source, { recursive: true, filter: (path) => !NOT_SOURCE.includes(relative(ROOT, path)) });
  run(source, "git", "init", "--quiet");
  run(source, "git", "add", "--all");
  const settings = ["user.name=test", "user.email=test@example.com", "commit.gpgsign=false"];
  run(
    source,
    "git",
    ...settings.flatMap((setting) => ["-c", setting]),
    "commit",
    "--quiet",
    "--message",
    "test",
  );
  symlinkSync(join(ROOT, "node_modules"), join(source, "node_modules"), "junction");
  const output = run(source, "npm", "pack", "--json", "--silent", "--pack-destination", work);
  [packed] = JSON.parse(output.slice(output.search(/^\[$/m)));
});
afterAll(() => rmSync(work, { recursive: true, force: true }));

function install(cwd, spec) {
  writeFileSync(join(cwd, "package.json"), '{"private": true, "type": "module"}');
  run(cwd, "npm", "install", "--prefer-offline", "--no-audit", "--no-fund", spec);
}

/** Plays one episode to its end, by always taking the first legal move. */
async function playEpisode(server) {
  const client = new Client({ name: "new-user", version: "1" });
  await client.connect(new StdioClientTransport(server));
  onTestFinished(() => client.close());
  const { next, call } = playerOf(client);
  let [seen] = (await next()).episodes;
  const { episode } = seen;
  while (seen.status === "open") seen = await call("move", { episode, direction: seen.legal_moves[0] });
  return { client, call, episode, last: seen };
}

test("the tarball holds what runs, and nothing else", () => {
  const paths = packed.files.map(({ path }) => path);
  const allowed =
    /^(package\.json|README\.md|LICENSE|episodes\/[\w.-]+|dist\/[\w.-]+\.(c?js|css|html|txt)|dist\/entry\/worker\.js|dist\/types\/.+\.d\.ts)$/;
  expect(paths.filter((path) => !allowed.test(path))).toEqual([]);
  const suites = readdirSync(join(ROOT, "episodes")).map((name) => `episodes/${name}`);
  expect(paths).toEqual(
    expect.arrayContaining(["LICENSE", "dist/view.html", "dist/types/index.d.ts", ...suites]),
  );

  const notices = readFileSync(join(source, "dist", "THIRD-PARTY-NOTICES.txt"), "utf8");
  for (const name of ["zod", "commander", "@modelcontextprotocol/ext-apps", "bullmq", "tinypool", "ai"])
    expect(notices).toContain(`\n${name} `);
  expect(notices).not.toContain("holds no licence text");
});

test.each([
  ["the tarball", () => join(work, packed.filename)],
  ["a git URL", () => `git+${pathToFileURL(source)}`],
])("an install from %s serves, evaluates, reports and runs, and its types compile", async (_, spec) => {
  const cwd = scratchDir();
  install(cwd, spec());
  const command = join(cwd, "node_modules", ".bin", "forage");

  const { episode, last } = await playEpisode({ command, args: ["serve", "--log-dir", "logs"], cwd });
  const rows = fromJsonLines(run(cwd, command, "evaluate", "logs", "--format", "jsonl"));
  expect(rows).toMatchObject([{ id: episode, agent: "new-user", steps: last.step }]);
  run(cwd, command, "report", "logs", "--out", "report.html");
  expect(readFileSync(join(cwd, "report.html"), "utf8")).toContain("new-user");
  const agent = "baseline:frontier_revisit";
  expect(run(cwd, command, "run", "--agent", agent, "--jobs", "2", "--out", "run")).toContain(
    "frontier_revisit",
  );

  // No types of Node, even if some dependency brings them, and the library's own are checked.
  rmSync(join(cwd, "node_modules", "@types"), { recursive: true, force: true });
  cpSync(join(ROOT, "tests", "package", "consumer.ts.txt"), join(cwd, "consumer.ts"));
  const compilerOptions = {
    strict: true,
    module: "nodenext",
    target: "es2022",
    types: [],
    skipLibCheck: false,
  };
  writeFileSync(join(cwd, "tsconfig.json"), JSON.stringify({ compilerOptions, files: ["consumer.ts"] }));
  run(cwd, tool("tsc"));
  expect(JSON.parse(run(cwd, process.execPath, "consumer.js"))).toEqual({ hasMaps: true, steps: [1, 1, 1] });
});

describe("a plain install from the tarball", () => {
  const project = join(work, "project");
  const modules = join(project, "node_modules");
  const cli = join(modules, "forage-mcp", "dist", "forage.js");
  beforeAll(() => {
    mkdirSync(project);
    install(project, join(work, packed.filename));
  });

  async function rowsOfRun(args, env = {}) {
    const flags = ["--limit", "2", "--out", scratchDir(), "--format", "jsonl"];
    const { code, stdout, stderr } = await startForage(["run", ...args, ...flags], { cli, cwd: project, env })
      .done;
    expect(code, stderr).toBe(0);
    return fromJsonLines(stdout);
  }
  const TWO_WINS = [{ success: true }, { success: true }];
  const BASELINE = ["--agent", "baseline:frontier_revisit"];

  test("is at most 45 MB and 45 packages", () => {
    const files = readdirSync(modules, { recursive: true }).map((name) => lstatSync(join(modules, name)));
    const onDisk = files.reduce((sum, { size, blocks }) => sum + Math.max(size, blocks * 512), 0);
    const { packages } = JSON.parse(readFileSync(join(modules, ".package-lock.json"), "utf8"));
    expect(onDisk).toBeLessThanOrEqual(45 * MEGABYTE);
    expect(Object.keys(packages).length).toBeLessThanOrEqual(45);
  });

  test("plays on threads", async () => {
    expect(await rowsOfRun([...BASELINE, "--jobs", "2"])).toMatchObject(TWO_WINS);
  });

  test.each([
    ["compatible/mock", "FORAGE_API_KEY", "/v1"],
    ["openai/gpt-5.1", "OPENAI_API_KEY", "/v1"],
    ["anthropic/claude-sonnet-4-5", "ANTHROPIC_API_KEY", "/v1"],
    ["google/gemini-3-flash", "GOOGLE_GENERATIVE_AI_API_KEY", "/v1beta"],
  ])("plays model:%s", async (model, keyVariable, path) => {
    const mock = await startMockModel();
    onTestFinished(() => mock.close());
    const args = ["--agent", `model:${model}`, "--base-url", `${mock.origin}${path}`];
    expect(await rowsOfRun(args, { [keyVariable]: "a-key-for-no-one" })).toMatchObject(TWO_WINS);
  });

  test.skipIf(!REDIS)("plays through a queue", async () => {
    const redis = await startRedis();
    onTestFinished(() => redis.stop());
    startForage(["worker", "--queue", redis.url, ...BASELINE], { cli, cwd: project });
    expect(await rowsOfRun([...BASELINE, "--queue", redis.url])).toMatchObject(TWO_WINS);
  });
});

test("the desktop bundle is valid, and serves from the root folder with its settings", async () => {
  const [bundle, folder] = [join(work, "forage.mcpb"), join(work, "unpacked")];
  run(source, "npm", "run", "bundle", "--", bundle);
  run(work, tool("mcpb"), "unpack", bundle, folder);
  run(work, tool("mcpb"), "validate", join(folder, "manifest.json"));
  expect(existsSync(join(folder, "node_modules"))).toBe(false);
  expect(statSync(bundle).size).toBeLessThanOrEqual(5 * MEGABYTE);
  const manifest = JSON.parse(readFileSync(join(folder, "manifest.json"), "utf8"));
  // Claude Desktop runs a bundle on its own Electron, which some libraries look for.
  const electron = scratchFile("electron.cjs", 'process.versions.electron = "39.0.0";');

  for (const [userConfig, suite, feedback] of [
    [{}, "fresh", "end"],
    [{ suite: "cooking", feedback: "step" }, "cooking", "step"],
  ]) {
    const { args } = await getMcpConfigForManifest({
      manifest,
      extensionPath: folder,
      systemDirs: {},
      userConfig,
      pathSeparator: sep,
    });
    const home = join(scratchDir(), "home");
    mkdirSync(home);
    const { client, call, episode, last } = await playEpisode({
      command: process.execPath,
      args: ["--require", electron, ...args],
      cwd: parse(folder).root,
      env: { HOME: home, USERPROFILE: home, LOCALAPPDATA: home },
    });
    expect(last.score).toBeDefined();
    expect((await call("view_state", { episode })).totals.map(({ who }) => who)).toEqual([
      "agent",
      "baseline",
    ]);
    expect((await client.readResource({ uri: "ui://forage/view.html" })).contents[0].text).toContain(
      "<script>",
    );
    expect(recordsOf(logsIn(home)[0])[0]).toMatchObject({
      suite: { name: suite },
      condition: { feedback, view: true },
    });
  }
});
