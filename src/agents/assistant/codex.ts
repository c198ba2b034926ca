import { objectIn } from "../../common/json.js";
import type { Usage } from "../../log/records.js";
import { SERVER_NAME } from "../../mcp/config/server-command.js";
import { CODEX_REFUSAL, Turns } from "../../transcript/program-turns.js";
import { asFlags, lacksLogin, prepareHome, userConfig, userSkills, warnings } from "./codex-home.js";
import { type OutputSummary, tokens } from "./output-summary.js";
import {
  allows,
  type Event,
  type LaunchOptions,
  type Program,
  recordsUnder,
  SERVER_START_SECONDS,
} from "./program.js";
import type { Settings } from "./user-settings.js";

const EXTRAS = "apps plugins hooks memories goals tool_suggest shell_snapshot unbounded_connection_retries";
const TOOL_FEATURES =
  "shell_tool unified_exec view_image image_generation browser_use computer_use multi_agent multi_agent_v2 sleep_tool";

const switchedOff = (features: string): Record<string, boolean> =>
  Object.fromEntries(features.split(" ").map((feature) => [feature, false]));

const ISOLATED = {
  features: switchedOff(EXTRAS),
  skills: { include_instructions: false, bundled: { enabled: false } },
  project_doc_max_bytes: 0,
  check_for_update_on_startup: false,
  approval_policy: "never",
  sandbox_mode: "workspace-write",
};

/** No setting turns off file patches, scripts or sub-agents: each model's entry in the catalog asks for them. */
const NO_MODEL_TOOLS = {
  tool_mode: null,
  multi_agent_version: null,
  experimental_supported_tools: [],
  supports_search_tool: false,
};

/** The tool behind each kind of item, where the two differ in name. */
const TOOL_OF_ITEM = new Map([
  ["command_execution", "exec_command"],
  ["file_change", "apply_patch"],
  ["image_view", "view_image"],
]);

export const codex: Program = {
  npmPackage: "@openai/codex",
  loginAdvice: 'Run "codex login", or set CODEX_API_KEY.',
  billing: (model) => ({ provider: "openai", model }),
  toolPrefix: `mcp__${SERVER_NAME}__`,
  ownTools: [["exec_command", "write_stdin"], "apply_patch", "view_image", "update_plan", "web_search"],
  instructionFiles: ["AGENTS.md", "AGENTS.override.md"],
  skills: { folders: [".agents/skills", ".codex/skills"] },

  lacksLogin,
  warnings,

  async prepare(options) {
    const { scratch, server, model, tools } = options;
    const carried = userConfig();
    const { env, flags: homeFlags } = prepareHome(scratch, { ...carried, ...settingsFor(options) });
    const own = {
      ...server,
      required: true,
      startup_timeout_sec: SERVER_START_SECONDS,
      default_tools_approval_mode: "approve",
      omit_tools_from: ["code_mode", "deferred"],
    };
    const settings = asFlags({
      ...(tools !== "all" && (await bareCatalog(options, env))),
      mcp_servers: { [SERVER_NAME]: own },
    });
    const flags = [
      "--json",
      "--skip-git-repo-check",
      ...homeFlags,
      ...settings,
      ...(model ? ["--model", model] : []),
    ];
    return {
      carried,
      env,
      args: (prompt, conversation) =>
        conversation ? ["exec", "resume", ...flags, conversation, prompt] : ["exec", ...flags, prompt],
    };
  },

  readEvent({ type, thread_id, item, usage, message, error }, summary) {
    if (type === "thread.started") summary.played(thread_id);
    else if (item) readItem(item, summary);
    else if (type === "error" || type === "turn.failed") summary.failed(message ?? error?.message);
    else if (type === "turn.completed") {
      summary.recovered();
      if (usage?.reasoning_output_tokens > 0) summary.hasReasoned = true;
      // The sum runs on through a resumed conversation.
      if (usage) summary.totalled(tokensOf(usage), summary.conversation);
    }
  },

  readError(line, summary) {
    const tool = CODEX_REFUSAL.exec(line)?.[1];
    if (tool === undefined) return;
    summary.called(tool, line);
    summary.calls.refused(line, line);
  },

  tokensOnFile(scratch) {
    // A count may be written twice, and the running sum starts again at an overflow.
    const counts = recordsUnder(scratch.path("home", "sessions")).map(({ payload }) => payload?.info);
    const bySum = new Map(
      counts.map((info) => [JSON.stringify(info?.total_token_usage), info?.last_token_usage]),
    );
    return [...bySum.values()].filter(Boolean).map(tokensOf);
  },

  turnsOnFile(scratch) {
    const turns = new Turns();
    for (const { type, payload } of recordsUnder(scratch.path("home", "sessions")))
      if (type === "response_item" && payload) readResponseItem(payload, turns);
    return turns.all;
  },
};

// What a tool or the user said is written only after the whole of the model's answer.
function readResponseItem(item: Event, turns: Turns): void {
  const textsOf = (parts: unknown): unknown[] =>
    Array.isArray(parts) ? parts.map((part) => part?.text) : [];
  if (item.type === "reasoning")
    for (const text of [item.summary, item.content].flatMap(textsOf)) turns.think(text);
  else if (item.role === "assistant") for (const text of textsOf(item.content)) turns.say(text);
  else if (item.type === "function_call") turns.call(item.call_id, item.name, objectIn(item.arguments));
  else if (item.role || /_output$/.test(item.type)) {
    turns.answer(item.call_id, item.output);
    turns.end();
  }
}

function settingsFor({ tools, files, hasSkills, promptFile, reasoning }: LaunchOptions): Settings {
  const base = tools === "all" ? ISOLATED : withOnly(tools);
  return {
    ...base,
    // With no marker of a project's root, it reads nothing above its working folder.
    ...(files && { project_doc_max_bytes: 5_000_000, project_root_markers: [] }),
    ...(hasSkills && {
      features: { ...base.features, omit_skill_descriptions: false },
      skills: { bundled: { enabled: false }, config: userSkills().map((path) => ({ path, enabled: false })) },
    }),
    ...(promptFile && { developer_instructions: promptFile }),
    ...(reasoning && { model_reasoning_effort: reasoning === "off" ? "none" : reasoning }),
  };
}

function withOnly(tools: readonly string[]): Settings {
  const has = (tool: string): boolean => tools.includes(tool);
  return {
    ...ISOLATED,
    features: {
      ...switchedOff(`${EXTRAS} ${TOOL_FEATURES}`),
      shell_tool: has("exec_command"),
      unified_exec: has("exec_command"),
      view_image: has("view_image"),
    },
    tools: {
      update_plan: { enabled: has("update_plan") },
      experimental_request_user_input: { enabled: false },
    },
    web_search: has("web_search") ? "live" : "disabled",
    sandbox_mode: has("exec_command") || has("apply_patch") ? "workspace-write" : "read-only",
  };
}

async function bareCatalog(
  { scratch, ask, tools }: LaunchOptions,
  env: NodeJS.ProcessEnv,
): Promise<Record<string, string>> {
  const { stdout } = await ask(["debug", "models"], env);
  const models = objectIn(stdout)?.models;
  // A version with no catalog still has its transcript checked.
  if (!Array.isArray(models) || models.length === 0) return {};
  const off = { ...NO_MODEL_TOOLS, ...(!allows(tools, "apply_patch") && { apply_patch_tool_type: null }) };
  const catalog = { models: models.map((model) => ({ ...model, ...off })) };
  return { model_catalog_json: scratch.write("models.json", catalog) };
}

// Every item but speech is a tool's doing, so a kind that a later version adds is not overlooked.
function readItem(item: Event, summary: OutputSummary): void {
  const { id, type, server, tool, status, error, result, aggregated_output: output, ...input } = item;
  const rerouted = /^model rerouted: \S+ -> (\S+)/.exec(item.message)?.[1];
  if (rerouted) summary.used(rerouted);
  if (type === "reasoning") summary.hasReasoned = true;
  if (type === "agent_message" || type === "reasoning") summary.answered();
  else if (type !== "error") {
    const mcpName = /mcp_resource/.test(tool) ? tool : `mcp__${server}__${tool}`;
    summary.called(type === "mcp_tool_call" ? mcpName : (TOOL_OF_ITEM.get(type) ?? type), id, input);
    if (error && type === "mcp_tool_call") summary.calls.refused(id, error.message);
    else if (status !== "in_progress") summary.calls.returned(id, output ?? result);
  }
}

function tokensOf({ input_tokens, cached_input_tokens, output_tokens }: Event): Usage {
  return tokens([input_tokens], [cached_input_tokens], [output_tokens]);
}
