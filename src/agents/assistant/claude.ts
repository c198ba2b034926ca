import { homedir } from "node:os";
import { join } from "node:path";
import { objectIn } from "../../common/json.js";
import type { Usage } from "../../log/records.js";
import { mcpServersOf, SERVER_NAME } from "../../mcp/config/server-command.js";
import { type OutputSummary, tokens } from "./output-summary.js";
import { type Event, type Program, printModeArgs, SERVER_START_SECONDS } from "./program.js";
import { hasVariable, only, readSettings, type Settings } from "./user-settings.js";

const LOGIN_VARIABLES = /^(ANTHROPIC_(API_KEY|AUTH_TOKEN|BASE_URL)|CLAUDE_CODE_(OAUTH_TOKEN|USE_.*))$/;
/** In the order in which they win over a subscription. */
const KEY_VARIABLES = ["ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_API_KEY"];
const CARRIED = /^(env|model|modelOverrides|effortLevel|apiKeyHelper|(aws|gcp)\w+|forceLogin\w+)$/;
const CLAUDE_MODEL = /claude|^arn:|^[a-z]+(\[\w+\])?$/;
const OWN_TOOLS = "Bash,PowerShell,Read,Write,Edit,Glob,Grep,WebFetch,WebSearch,Agent";

const ISOLATION = {
  CLAUDE_CODE_DISABLE_CLAUDE_MDS: "1",
  CLAUDE_CODE_DISABLE_AUTO_MEMORY: "1",
  DISABLE_AUTOUPDATER: "1",
  ENABLE_TOOL_SEARCH: "false",
  MCP_TIMEOUT: String(SERVER_START_SECONDS * 1000),
};

/** Claude Code keeps its own home, since its login may lie in a keychain under that folder's name. */
export const claude: Program = {
  npmPackage: "@anthropic-ai/claude-code",
  loginAdvice: 'Run "claude auth login", or set ANTHROPIC_API_KEY.',
  billing: (model) => ({ provider: "anthropic", model, mayReport: CLAUDE_MODEL.test(model ?? "default") }),
  toolPrefix: `mcp__${SERVER_NAME}__`,

  async lacksLogin(ask) {
    const { env, apiKeyHelper } = userSettings();
    if (hasVariable(LOGIN_VARIABLES) || apiKeyHelper || Object.keys(only(env, LOGIN_VARIABLES)).length > 0) {
      return false;
    }
    const { stdout } = await ask(["auth", "status"]);
    return objectIn(stdout)?.loggedIn === false;
  },

  // In a terminal it asks before it uses a key. With -p it does not.
  async warnings(ask) {
    const variables = { ...process.env, ...userSettings().env };
    const key = KEY_VARIABLES.find((name) => variables[name]);
    if (key === undefined) return [];
    const { stdout } = await ask(
      ["--setting-sources=", "auth", "status"],
      Object.fromEntries(KEY_VARIABLES.map((name) => [name, undefined])),
    );
    if (!/^(claude\.ai|oauth_token)$/.test(objectIn(stdout)?.authMethod as string)) return [];
    return [
      `claude has both a subscription and ${key}, and will bill the key. Unset ${key} for the subscription to pay.`,
    ];
  },

  async prepare({ scratch, server, model, allowTools }) {
    const carried = userSettings();
    // Variables in the settings win over those of the process.
    const settings = { ...carried, env: { ...carried.env, ...ISOLATION } };
    const flags = [
      ["--output-format", "stream-json", "--verbose"],
      ["--mcp-config", scratch.write("mcp.json", mcpServersOf(server)), "--strict-mcp-config"],
      ["--setting-sources", "", "--settings", scratch.write("settings.json", settings)],
      ["--disable-slash-commands", "--permission-mode", "dontAsk"],
      ["--allowedTools", `mcp__${SERVER_NAME}${allowTools ? `,${OWN_TOOLS}` : ""}`],
      allowTools ? [] : ["--tools", ""],
      model ? ["--model", model] : [],
    ].flat();
    return {
      carried,
      // With CLAUDECODE, it would take itself for part of the session that started forage.
      env: { ...ISOLATION, CLAUDECODE: undefined },
      args: printModeArgs(flags),
    };
  },

  readEvent(event, summary) {
    if (event.subtype === "init") summary.played(event.session_id, event.model);
    else if (event.subtype === "api_retry") summary.failed(event.error, event.error_status);
    else if (event.type === "result") readResult(event, summary);
    else if (event.message) readMessage(event.message, summary);
  },
};

function userSettings(): Settings {
  const home = process.env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude");
  return only(readSettings(join(home, "settings.json")), CARRIED);
}

// A sub-agent's messages come in the same stream, and are read alike.
function readMessage({ id, content, usage }: Event, summary: OutputSummary): void {
  if (usage) summary.responded(tokensOf(usage), id);
  for (const block of Array.isArray(content) ? content : []) {
    if (/tool_use$/.test(block?.type)) summary.called(block.name, block.id);
    else if (block?.is_error) summary.refused(block.tool_use_id);
  }
}

function readResult(event: Event, summary: OutputSummary): void {
  summary.played(event.session_id);
  if (event.usage) summary.totalled(tokensOf(event.usage));
  readBill(event, summary);
  if (event.is_error) summary.failed(event.result ?? event.errors ?? event.subtype, event.api_error_status);
  else summary.recovered();
}

function readBill({ total_cost_usd, modelUsage }: Event, summary: OutputSummary): void {
  let billed = 0;
  for (const [model, used] of Object.entries<Event | null>(modelUsage ?? {})) {
    // It bills a model that it does not know as one of its own, and only newer versions say so.
    if (!used || (used.costBasis ? used.costBasis === "unknown" : !model.includes("claude"))) return;
    billed +=
      used.inputTokens + used.cacheReadInputTokens + used.cacheCreationInputTokens + used.outputTokens;
  }
  summary.billed(total_cost_usd, billed);
}

function tokensOf(usage: Event): Usage {
  const { input_tokens, cache_creation_input_tokens, cache_read_input_tokens: cached, output_tokens } = usage;
  return tokens(
    [input_tokens, cache_creation_input_tokens, cached],
    [cached],
    [output_tokens],
    [cache_creation_input_tokens],
  );
}
