import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { parse as parseToml } from "smol-toml";
import { expect, onTestFinished, test, vi } from "vitest";
import { CLIENTS } from "../../src/mcp/config/clients.js";
import { CLI, evaluateRows, forage } from "../support/cli.js";
import { playerOf, serve } from "../support/client.js";
import { scratchDir, suiteFile } from "../support/files.js";

const AWKWARD = `it's "a" \\ $(touch oops) \`x\` & ünï`;

const inMcpServers = (text) => JSON.parse(text).mcpServers.forage;
const ofList = ([command, ...args]) => ({ command, args });

/** How each client reads what it is given. */
const READERS = {
  "claude-desktop": inMcpServers,
  "claude-code": (line, cwd) => {
    const words = execFileSync("sh", ["-c", `printf '%s\\0' ${line}`], { cwd, encoding: "utf8" }).split("\0");
    expect(words.slice(0, 7)).toEqual(["claude", "mcp", "add", "--scope", "user", "forage", "--"]);
    return ofList(words.slice(7, -1));
  },
  codex: (text) => parseToml(text).mcp_servers.forage,
  gemini: inMcpServers,
  opencode: (text) => ofList(JSON.parse(text).mcp.forage.command),
  cursor: inMcpServers,
  vscode: (text) => JSON.parse(text).servers.forage,
};

async function argsFor(client, ...flags) {
  const { code, stdout, stderr } = await forage(["config", client, ...flags]);
  expect(code, stderr).toBe(0);
  return READERS[client](stdout).args.join(" ");
}

test.for(Object.keys(READERS))("%s gets absolute paths, and text stays text", async (client, { skip }) => {
  skip(client === "claude-code" && process.platform === "win32", "the command is read back with sh");
  const cwd = scratchDir();
  const flags = ["--agent-name", AWKWARD, "--log-dir", "my logs", "--no-view", "--suite", "quick"];
  const { code, stdout, stderr } = await forage(["config", client, ...flags, "--feedback", "step"], { cwd });

  expect(code, stderr).toBe(0);
  expect(READERS[client](stdout, cwd)).toMatchObject({
    command: process.execPath,
    args: [CLI, "serve", "--log-dir", join(cwd, "my logs"), "--agent-name", AWKWARD].concat(
      "--suite quick --feedback step".split(" "),
    ),
  });
  expect(stderr).toMatch(/^(Merge|Add|Run) this/);
  expect(readdirSync(cwd)).toEqual([]);
});

test("the snippet serves the given conditions from another folder", async () => {
  const suite = suiteFile({ rows: [".."], start: [0, 0], goal: "G", tasks: { G: { at: [1, 0] } } });
  const cwd = dirname(suite);
  const flags = ["--suite", basename(suite), "--map", "map-1", "--log-dir", "logs", "--memory", "summary"];
  const { stdout } = await forage(["config", "cursor", ...flags], { cwd });

  const client = new Client({ name: "test-client", version: "1" });
  await client.connect(new StdioClientTransport({ ...inMcpServers(stdout), cwd: scratchDir() }));
  onTestFinished(() => client.close());
  await playerOf(client).next();
  await playerOf(client).walk("right");

  expect(await evaluateRows(join(cwd, "logs"))).toMatchObject([
    { success: true, condition: { memory: "summary" } },
  ]);
});

test("only claude-desktop has defaults of its own, and flags win over them", async () => {
  expect(await argsFor("claude-desktop")).toMatch(/ --view --suite fresh --feedback end$/);
  expect(await argsFor("claude-desktop", "--suite", "hard")).toMatch(/ --view --suite hard --feedback end$/);
  expect(await argsFor("vscode")).not.toMatch(/--view|--suite|--feedback/);
});

test("what the server would refuse is refused here, with nothing on stdout", async () => {
  const { next, logDir } = await serve({ args: ["--session", "trial"] });
  await next();
  writeFileSync(join(logDir, "file"), "");
  for (const [args, message] of [
    [["cursr"], 'Did you mean "cursor"?'],
    [["codex", "--strategy", "bold"], "--strategy cannot be"],
    [["codex", "--suite", "missing.jsonl"], "missing.jsonl"],
    [["codex", "--log-dir", join(logDir, "file")], "is a file"],
    [["codex", "--log-dir", logDir, "--session", "trial", "--memory", "none"], "memory"],
  ]) {
    expect(await forage(["config", ...args])).toEqual({
      code: 2,
      stdout: "",
      stderr: expect.stringContaining(message),
    });
  }
});

test("text that the client would take for a variable is pointed out", async () => {
  const { stderr } = await forage(["config", "gemini", "--agent-name", "$HOME"]);
  expect(stderr).toContain('may take "$HOME" for a variable');
});

test("on Windows, the MSIX build of Claude Desktop has its own place for the config", () => {
  const [local, platform] = [scratchDir(), process.platform];
  Object.defineProperty(process, "platform", { value: "win32" });
  vi.stubEnv("LOCALAPPDATA", local).stubEnv("APPDATA", "roaming");
  onTestFinished(() => {
    Object.defineProperty(process, "platform", { value: platform });
    vi.unstubAllEnvs();
  });
  expect(CLIENTS["claude-desktop"].advice()).toContain(
    join("roaming", "Claude", "claude_desktop_config.json"),
  );
  const packaged = join(local, "Packages", "Claude_pzs8sxrjxfjjc");
  mkdirSync(packaged, { recursive: true });
  expect(CLIENTS["claude-desktop"].advice()).toContain(join(packaged, "LocalCache", "Roaming", "Claude"));
});
