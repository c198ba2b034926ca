import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { isObject, objectIn } from "../../common/json.js";
import type { Usage } from "../../log/records.js";
import { mcpServersOf, SERVER_NAME } from "../../mcp/config/server-command.js";
import { type OutputSummary, tokens } from "./output-summary.js";
import {
  allows,
  type Event,
  type LaunchOptions,
  type Program,
  printModeArgs,
  SERVER_START_SECONDS,
} from "./program.js";
import { hasVariable, only, readSettings, type Settings } from "./user-settings.js";

const LOGIN_VARIABLES = /^(ANTHROPIC_(API_KEY|AUTH_TOKEN|BASE_URL)|CLAUDE_CODE_(OAUTH_TOKEN|USE_.*))$/;
/** In the order in which they win over a subscription. */
const KEY_VARIABLES = ["ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_API_KEY"];
const CARRIED = /^(env|model|modelOverrides|effortLevel|apiKeyHelper|(aws|gcp)\w+|forceLogin\w+)$/;
const CLAUDE_MODEL = /claude|^arn:|^[a-z]+(\[\w+\])?$/;
const OWN_TOOLS = "Bash PowerShell Read Write Edit Glob Grep WebFetch WebSearch Agent".split(" ");

const ISOLATION = {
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
  ownTools: [...OWN_TOOLS, "NotebookEdit", "Skill"],
  instructionFiles: ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md", "AGENTS.md"],
  skills: { folders: [".claude/skills"], tool: "Skill" },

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

  async prepare(options) {
    const { scratch, server, model, tools, files, hasSkills, promptFile, reasoning } = options;
    const carried = userSettings();
    const env = { ...ISOLATION, CLAUDE_CODE_DISABLE_CLAUDE_MDS: files ? "" : "1", ...effortOf(reasoning) };
    // Variables in the settings win over those of the process.
    const settings = { ...carried, ...(files && onlyWorkspace(options)), env: { ...carried.env, ...env } };
    const allowed = tools === "all" ? [...OWN_TOOLS, ...(hasSkills ? ["Skill"] : [])] : tools;
    const flags = [
      ["--output-format", "stream-json", "--verbose"],
      ["--mcp-config", scratch.write("mcp.json", mcpServersOf(server)), "--strict-mcp-config"],
      ["--setting-sources", files ? "project,local" : ""],
      ["--settings", scratch.write("settings.json", settings)],
      hasSkills ? [] : ["--disable-slash-commands"],
      ["--permission-mode", "dontAsk"],
      ["--allowedTools", [`mcp__${SERVER_NAME}`, ...allowed].join(",")],
      tools === "all" ? [] : ["--tools", tools.join(",")],
      promptFile ? ["--append-system-prompt-file", scratch.write("prompt.txt", promptFile)] : [],
      reasoning && reasoning !== "off" ? ["--effort", reasoning] : [],
      model ? ["--model", model] : [],
    ].flat();
    return {
      carried,
      // With CLAUDECODE, it would take itself for part of the session that started forage.
      env: { ...env, CLAUDECODE: undefined },
      args: printModeArgs(flags),
    };
  },

  readEvent(event, summary) {
    if (event.subtype === "init") readInit(event, summary);
    else if (event.subtype === "api_retry") summary.failed(event.error, event.error_status);
    else if (event.type === "result") readResult(event, summary);
    else if (event.message) readMessage(event.message, Boolean(event.parent_tool_use_id), summary);
  },
};

function userSettings(): Settings {
  const home = process.env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude");
  return only(readSettings(join(home, "settings.json")), CARRIED);
}

/** A variable of the user's would win over the flag. */
function effortOf(reasoning: LaunchOptions["reasoning"]): NodeJS.ProcessEnv {
  if (reasoning === undefined) return {};
  return reasoning === "off" ? { MAX_THINKING_TOKENS: "0" } : { CLAUDE_CODE_EFFORT_LEVEL: reasoning };
}

/** It would also read the instructions and skills of every folder above its own, which may be the user's home. */
function onlyWorkspace({ scratch, tools }: LaunchOptions): Settings {
  const above: string[] = [];
  for (let folder = scratch.path(); !above.includes(folder); folder = dirname(folder)) above.push(folder);
  // Its search for skills ends at a repository's root.
  scratch.dir(".git");
  return {
    claudeMdExcludes: above.flatMap((folder) =>
      ["*.md", ".claude/**"].map((pattern) => join(folder, pattern).replaceAll("\\", "/")),
    ),
    disableBundledSkills: true,
    // A skill can name hooks and commands, which would run with no call to show for it.
    disableAllHooks: true,
    disableSkillShellExecution: !allows(tools, "Bash"),
  };
}

function readInit({ session_id, model, tools }: Event, summary: OutputSummary): void {
  summary.played(session_id, model);
  // It lists one tool under its old name.
  if (Array.isArray(tools)) summary.calls.listed(tools.map((name) => (name === "Task" ? "Agent" : name)));
}

// A sub-agent's messages come in the same stream, and are read alike, but it may well be another model.
function readMessage(message: Event, isOfSubAgent: boolean, summary: OutputSummary): void {
  const { id, role, model, content, usage } = message;
  if (usage) summary.responded(tokensOf(usage), id);
  // It words an error as a message from this model.
  if (role !== "user" && model !== "<synthetic>") summary.answered(isOfSubAgent ? undefined : model);
  for (const block of Array.isArray(content) ? content : []) {
    if (/tool_use$/.test(block?.type)) summary.called(block.name, block.id, block.input);
    else if (/thinking$/.test(block?.type)) summary.hasReasoned = true;
    else if (block?.is_error) summary.calls.refused(block.tool_use_id, block.content);
    else if (block?.tool_use_id) summary.calls.returned(block.tool_use_id, block.content);
  }
}

function readResult(event: Event, summary: OutputSummary): void {
  const { session_id, usage, modelUsage, subtype, stop_reason, result, errors } = event;
  summary.played(session_id);
  if (usage) summary.totalled(tokensOf(usage));
  if (isObject(modelUsage)) for (const model of Object.keys(modelUsage)) summary.used(model);
  readBill(event, summary);
  const detail = String(result ?? errors ?? subtype);
  if (stop_reason === "refusal") summary.failedAs({ kind: "content_filter", detail });
  else if (subtype === "error_max_turns") summary.failedAs({ kind: "turn_limit", detail });
  else if (event.is_error) summary.failed(detail, event.api_error_status);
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
