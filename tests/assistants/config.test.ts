import { stripVTControlCharacters } from "node:util";
import { expect, test } from "vitest";
import { newUser, QUIET_CODEX, QUIET_GEMINI } from "./support/user.js";

const AGENT_NAME = `it's a "test" & more`;

async function snippetFor(user, client) {
  const { code, stdout, stderr } = await user.forage(
    "config",
    client,
    "--suite",
    "hard",
    "--agent-name",
    AGENT_NAME,
  );
  expect(code, stderr).toBe(0);
  return stdout;
}

async function serversOf(user, program, ...flags) {
  const { code, stdout, stderr } = await user.run(program, "mcp", "list", ...flags);
  expect(code, stderr).toBe(0);
  return program === "codex" ? JSON.parse(stdout) : stripVTControlCharacters(stdout + stderr);
}

test("Claude Code takes its command, and connects", async () => {
  const user = newUser();
  expect(await user.run("sh", "-c", await snippetFor(user, "claude-code"))).toMatchObject({ code: 0 });
  expect(await serversOf(user, "claude")).toMatch(/forage: .*--suite hard.* Connected/);
  expect(JSON.parse(user.read(".claude.json")).mcpServers.forage.args).toContain(AGENT_NAME);
});

test("Codex takes its snippet", async () => {
  const user = newUser();
  user.write(".codex/config.toml", QUIET_CODEX + (await snippetFor(user, "codex")));
  expect(await serversOf(user, "codex", "--json")).toMatchObject([
    {
      name: "forage",
      enabled: true,
      transport: { type: "stdio", args: expect.arrayContaining([AGENT_NAME]) },
    },
  ]);
});

test("Gemini CLI takes its snippet, and connects", async () => {
  const user = newUser({ env: { GEMINI_CLI_TRUST_WORKSPACE: "true" } });
  user.write(".gemini/settings.json", { ...QUIET_GEMINI, ...JSON.parse(await snippetFor(user, "gemini")) });
  expect(await serversOf(user, "gemini")).toMatch(/forage: .*--suite hard.* Connected/);
});

test("opencode takes its snippet, and connects", async () => {
  const user = newUser();
  user.write(".config/opencode/opencode.json", await snippetFor(user, "opencode"));
  expect(await serversOf(user, "opencode")).toMatch(/✓ forage connected/);
});
