import { KEY, QUIET_CODEX, QUIET_GEMINI } from "./user.js";

export const ASSISTANTS = ["claude", "codex", "gemini", "opencode"];

/** Words of the user's own, which no request may hold. */
export const PERSONAL = "Always answer in Latin.";

const mockProvider = (url, apiKey) => ({
  provider: {
    mock: { npm: "@ai-sdk/openai-compatible", options: { baseURL: `${url}/v1`, apiKey }, models: { m: {} } },
  },
});

/** A user who has only set variables. */
export const byVariables = (name, url) =>
  ({
    claude: { env: { ANTHROPIC_API_KEY: KEY, ANTHROPIC_BASE_URL: url } },
    codex: { env: { OPENAI_API_KEY: KEY, OPENAI_BASE_URL: `${url}/v1` } },
    gemini: { env: { GEMINI_API_KEY: KEY, GOOGLE_GEMINI_BASE_URL: url } },
    qwen: {
      env: { OPENAI_API_KEY: KEY, OPENAI_BASE_URL: `${url}/v1`, OPENAI_MODEL: "qwen3-coder" },
      // It takes the settings of Gemini CLI. Its memory and its suggestions would use up the mock's turns.
      files: {
        ".qwen/settings.json": {
          ...QUIET_GEMINI,
          memory: { enableManagedAutoMemory: false },
          ui: { enableFollowupSuggestions: false },
        },
      },
    },
    opencode: {
      env: {
        ANTHROPIC_API_KEY: KEY,
        OPENCODE_CONFIG_CONTENT: JSON.stringify({
          provider: { anthropic: { options: { baseURL: `${url}/v1` } } },
          model: "anthropic/claude-sonnet-4-5",
        }),
      },
    },
  })[name];

/** A user with a stored login, instructions, and another MCP server that leaves the file `trace` if it starts. */
export function byFiles(name, url, trace) {
  const other = { command: process.execPath, args: ["-e", "fs.writeFileSync(process.argv[1], '')", trace] };
  return {
    claude: {
      ".claude/settings.json": { env: { ANTHROPIC_AUTH_TOKEN: KEY, ANTHROPIC_BASE_URL: url } },
      ".claude/CLAUDE.md": PERSONAL,
      ".claude.json": { mcpServers: { other } },
    },
    codex: {
      ".codex/config.toml": `${QUIET_CODEX}
        model_provider = "mock"
        developer_instructions = "${PERSONAL}"
        model_providers.mock = { name = "mock", base_url = "${url}/v1", requires_openai_auth = true }
        mcp_servers.other = { command = "${other.command}", args = ${JSON.stringify(other.args)} }`,
      ".codex/auth.json": { auth_mode: "apikey", OPENAI_API_KEY: KEY },
      ".codex/AGENTS.md": PERSONAL,
      ".agents/skills/latin/SKILL.md": `---\nname: latin\ndescription: ${PERSONAL}\n---\n`,
    },
    gemini: {
      ".gemini/settings.json": {
        ...QUIET_GEMINI,
        security: { auth: { selectedType: "gemini-api-key" } },
        mcpServers: { other },
      },
      ".gemini/.env": `GEMINI_API_KEY=${KEY}\nGOOGLE_GEMINI_BASE_URL=${url}\n`,
      ".gemini/GEMINI.md": PERSONAL,
    },
    opencode: {
      ".config/opencode/opencode.jsonc": `// Mine\n${JSON.stringify({
        ...mockProvider(url),
        model: "mock/m",
        mcp: { other: { type: "local", command: [other.command, ...other.args] } },
      })}`,
      ".local/share/opencode/auth.json": { mock: { type: "api", key: KEY } },
      ".config/opencode/AGENTS.md": PERSONAL,
      ".opencode/opencode.json": {
        instructions: ["~/latin.md"],
        mcp: { another: { type: "local", command: [other.command, ...other.args] } },
      },
      "latin.md": PERSONAL,
      ".claude/CLAUDE.md": PERSONAL,
    },
  }[name];
}
