import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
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
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { ROOT } from "../support/cli.js";
import { playerOf } from "../support/client.js";
import { fromJsonLines, logsIn, recordsOf, scratchDir, scratchFile } from "../support/files.js";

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
    /^(package\.json|README\.md|LICENSE|episodes\/[\w.-]+|dist\/[\w.-]+\.(c?js|css|html|txt)|dist\/types\/.+\.d\.ts)$/;
  expect(paths.filter((path) => !allowed.test(path))).toEqual([]);
  const suites = readdirSync(join(ROOT, "episodes")).map((name) => `episodes/${name}`);
  expect(paths).toEqual(
    expect.arrayContaining(["LICENSE", "dist/view.html", "dist/types/index.d.ts", ...suites]),
  );

  const notices = readFileSync(join(source, "dist", "THIRD-PARTY-NOTICES.txt"), "utf8");
  for (const name of ["zod", "commander", "@modelcontextprotocol/ext-apps"])
    expect(notices).toContain(`\n${name} `);
  expect(notices).not.toContain("holds no licence text");
});

test.each([
  ["the tarball", () => join(work, packed.filename)],
  ["a git URL", () => `git+${pathToFileURL(source)}`],
])("an install from %s serves, evaluates, reports and runs, and its types compile", async (_, spec) => {
  const cwd = scratchDir();
  writeFileSync(join(cwd, "package.json"), '{"private": true, "type": "module"}');
  run(cwd, "npm", "install", "--prefer-offline", "--no-audit", "--no-fund", spec());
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

test("the desktop bundle is valid, and serves from the root folder with its settings", async () => {
  const [bundle, folder] = [join(work, "forage.mcpb"), join(work, "unpacked")];
  run(source, "npm", "run", "bundle", "--", bundle);
  run(work, tool("mcpb"), "unpack", bundle, folder);
  run(work, tool("mcpb"), "validate", join(folder, "manifest.json"));
  expect(existsSync(join(folder, "node_modules"))).toBe(false);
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
