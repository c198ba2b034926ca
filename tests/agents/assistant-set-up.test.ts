import { readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { copyWorkspace } from "../../src/agents/assistant/set-up.js";
import { ScratchFolder } from "../../src/agents/process/scratch-folder.js";
import { createAgent, parseAgentSpec } from "../../src/agents/registry.js";
import { SETTINGS } from "../../src/conditions/settings.js";
import { parseWorkspace, readWorkspace } from "../../src/conditions/workspace.js";
import { NO_FILES } from "../../src/run/queue/episode-files.js";
import { jobFrom, jobMessageOf } from "../../src/run/queue/job-message.js";
import { resolveSetup } from "../../src/session/setup.js";
import { folderWith, scratchDir, scratchFile } from "../support/files.js";

const { condition, maps } = resolveSetup({});
const agent = parseAgentSpec("assistant:claude");

/** As a job would hold it. */
const withoutPath = ({ name, text }) => ({ name, text });
const workspaceOf = (files) => withoutPath(readWorkspace(folderWith(files), "--workspace"));
const programAt = (path) => SETTINGS.program.load(path, "--program");
const settingsUnder = async (flags) => (await createAgent(agent, flags, condition)).settings;

test("with no set-up, the condition is what it always was", async () => {
  expect(Object.keys(await settingsUnder({ tools: "" })).join()).toBe(
    "assistant,model,allow_tools,nudges,prompt_version,timeout,max_calls",
  );
});

test("every edit of a set-up is another condition, and nothing else is", async () => {
  const edits = [
    {},
    { workspace: workspaceOf({ "CLAUDE.md": "a" }) },
    { workspace: workspaceOf({ "CLAUDE.md": "b" }) },
    { workspace: workspaceOf({ "AGENTS.md": "a" }) },
    { workspace: workspaceOf({ "CLAUDE.md": "a", "deep/er/empty": "" }) },
    { promptFile: { name: "p", text: "a" } },
    { promptFile: { name: "p", text: "b" } },
    { tools: "Read" },
    { tools: "Read,Write" },
    { reasoning: "low" },
    { program: programAt("old/claude") },
    { program: programAt("new/claude") },
  ];
  const all = await Promise.all(edits.map(settingsUnder));
  expect(new Set(all.map((settings) => JSON.stringify(settings))).size).toBe(edits.length);

  const elsewhere = workspaceOf({ "CLAUDE.md": "a", ".git/HEAD": "x", ".DS_Store": "x" });
  expect(await settingsUnder({ workspace: elsewhere })).toEqual(all[1]);
  expect(await settingsUnder({ tools: "Write, Read,Read" })).toEqual(all[8]);
  expect(await settingsUnder({ program: programAt("./old/../old/claude") })).toEqual(all[10]);
});

test.skipIf(process.platform === "win32")(
  "a workspace arrives byte for byte, with links followed",
  async () => {
    const bytes = Buffer.from([0xff, 0xfe, 0, 13, 10]);
    const folder = folderWith({ "AGENTS.md": bytes, "é/b c.txt": "text" });
    symlinkSync("AGENTS.md", join(folder, "CLAUDE.md"));
    symlinkSync(".", join(folder, "loop"));
    writeFileSync(join(folder, "run.sh"), "", { mode: 0o755 });
    const files = parseWorkspace(readWorkspace(folder, "--workspace"), "--workspace");
    expect(files.map(({ path }) => path)).toEqual(["AGENTS.md", "CLAUDE.md", "run.sh", "é/b c.txt"]);
    await ScratchFolder.use(async (scratch) => {
      copyWorkspace(files, scratch);
      expect(readFileSync(scratch.path("work", "CLAUDE.md"))).toEqual(bytes);
      expect(statSync(scratch.path("work", "run.sh")).mode & 0o100).not.toBe(0);
    });
  },
);

test("settings in a workspace are left out, and named", () => {
  const stderr = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  onTestFinished(() => stderr.mockRestore());
  const kept = [".claude/rules/a.md", ".claude/skills/a/run.py", "GEMINI.md"];
  const settings = [
    ".claude/settings.json",
    ".codex/config.toml",
    ".env",
    ".gemini/.env",
    ".mcp.json",
    "opencode.json",
  ];
  const given = workspaceOf(Object.fromEntries([...kept, ...settings].map((name) => [name, "x"])));
  expect(parseWorkspace(given, "").map(({ path }) => path)).toEqual(kept);
  for (const name of settings) expect(stderr.mock.calls.join()).toContain(name);
});

test.each([
  [() => join(scratchDir(), "missing"), /missing cannot be read/],
  [() => scratchFile("CLAUDE.md", "x"), /is not a folder/],
  [scratchDir, /has no files/],
  [() => folderWith({ big: Buffer.alloc(5_000_001) }), /over the limit/],
])("a bad workspace is refused (%#)", (make, message) => {
  expect(() => readWorkspace(make(), "--workspace")).toThrow(message);
});

test("a tool that the assistant lacks is refused", async () => {
  await expect(settingsUnder({ tools: "Read,write" })).rejects.toThrow(
    /"write" for claude. Did you mean "Write"/,
  );
});

async function sent(flags) {
  const suite = { name: "quick", source: "quick", size: 1 };
  const job = { session: "s", agent, flags, condition, suite, map: maps[0], seed: "0" };
  const message = await jobMessageOf("run", { ...job, replicate: 0, planned: 1, attempt: 1 }, NO_FILES);
  return JSON.parse(JSON.stringify(message));
}

test("instructions, a prompt and an effort travel in a job", async () => {
  const flags = {
    workspace: workspaceOf({ "CLAUDE.md": "a" }),
    promptFile: { name: "p", text: "a" },
    reasoning: "low",
  };
  expect((await jobFrom(await sent(flags), agent, {})).job.flags).toEqual(flags);
});

test("a job does not say where its workspace lay", async () => {
  const folder = folderWith({ "CLAUDE.md": "a" });
  const { flags } = await sent({ workspace: readWorkspace(folder, "--workspace") });
  expect(Object.keys(flags.workspace)).toEqual(["name", "text"]);
});

test("a job names no program, and a worker picks its own by the digest", async () => {
  const [older, newer] = ["/opt/older/claude", "/opt/newer/claude"].map(programAt);
  const message = await sent({ program: newer });
  expect(JSON.stringify(message)).not.toContain("newer");
  expect((await jobFrom(message, agent, { program: [older, newer] })).job.flags).toEqual({ program: newer });
  for (const own of [{}, { program: [older] }])
    await expect(jobFrom(message, agent, own)).rejects.toThrow(/differ in "program"/);
  await expect(jobFrom({ ...message, flags: { program: withoutPath(newer) } }, agent, {})).rejects.toThrow(
    /--program may name/,
  );
});

test("tools and skills need the worker's permission", async () => {
  for (const flags of [{ tools: "Read" }, { workspace: workspaceOf({ ".claude/skills/a/SKILL.md": "a" }) }]) {
    await expect(jobFrom(await sent(flags), agent, {})).rejects.toThrow(
      /Start the worker with --allow-tools/,
    );
    expect((await jobFrom(await sent(flags), agent, { allowTools: true })).job.flags).toEqual(flags);
  }
});

test.each(["../out", "/out", "a\\..\\out", ".claude/settings.json", ".git/config", ".GIT/config"])(
  "a job's workspace cannot hold %s",
  async (path) => {
    const workspace = { name: "w", text: JSON.stringify([{ path, base64: "", isExecutable: false }]) };
    const message = { ...(await sent({})), flags: { workspace } };
    await expect(jobFrom(message, agent, { allowTools: true })).rejects.toThrow(/a workspace may not/);
  },
);
