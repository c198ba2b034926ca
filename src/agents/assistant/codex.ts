import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { parse as parseToml, stringify as toToml } from "smol-toml";
import { isObject, objectIn } from "../../common/json.js";
import type { Usage } from "../../log/records.js";
import { SERVER_NAME } from "../../mcp/config/server-command.js";
import type { ScratchFolder } from "../process/scratch-folder.js";
import { type OutputSummary, tokens } from "./output-summary.js";
import {
  type Event,
  type LaunchOptions,
  type Program,
  recordsUnder,
  SERVER_START_SECONDS,
} from "./program.js";
import { hasVariable, linkFiles, only, readSettings, type Settings } from "./user-settings.js";

const LOGIN_VARIABLES = /^(OPENAI_(API_KEY|BASE_URL)|CODEX_(API_KEY|ACCESS_TOKEN))$/;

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

const WITHOUT_TOOLS = {
  ...ISOLATED,
  features: switchedOff(`${EXTRAS} ${TOOL_FEATURES}`),
  tools: { update_plan: { enabled: false }, experimental_request_user_input: { enabled: false } },
  web_search: "disabled",
  sandbox_mode: "read-only",
};

/** No setting turns off file patches, scripts or sub-agents: each model's entry in the catalog asks for them. */
const NO_MODEL_TOOLS = {
  apply_patch_tool_type: null,
  tool_mode: null,
  multi_agent_version: null,
  experimental_supported_tools: [],
  supports_search_tool: false,
};

const SPEECH = new Set(["agent_message", "reasoning", "error"]);

export const codex: Program = {
  npmPackage: "@openai/codex",
  loginAdvice: 'Run "codex login", or set CODEX_API_KEY.',
  toolPrefix: `mcp__${SERVER_NAME}__`,

  async lacksLogin(scratch) {
    const { model_provider, openai_base_url } = userConfig();
    const hasFile = userHas("auth.json") || userHas(".env");
    if (hasVariable(LOGIN_VARIABLES) || hasFile || model_provider || openai_base_url) return false;
    const { stdout, stderr } = await scratch.ask({ command: "codex", args: ["login", "status"] });
    return /^not logged in/im.test(stdout + stderr);
  },

  async prepare(request) {
    const { scratch, server, model, allowTools } = request;
    const carried = userConfig();
    const { env, flags: homeFlags } = prepareHome(scratch, {
      ...carried,
      ...(allowTools ? ISOLATED : WITHOUT_TOOLS),
    });
    const own = {
      ...server,
      required: true,
      startup_timeout_sec: SERVER_START_SECONDS,
      default_tools_approval_mode: "approve",
      omit_tools_from: ["code_mode", "deferred"],
    };
    const settings = asFlags({
      ...(!allowTools && (await bareCatalog(request, env))),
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
      // The sum runs on through a resumed conversation.
      if (usage) summary.totalled(tokensOf(usage), summary.conversation);
    }
  },

  readError(line, summary) {
    const tool = /unsupported (?:custom tool )?call: (\S+)/.exec(line)?.[1];
    if (tool === undefined) return;
    summary.called(tool, line);
    summary.refused(line);
  },

  tokensOnFile(scratch) {
    // A count may be written twice, and the running sum starts again at an overflow.
    const counts = recordsUnder(scratch.path("home", "sessions")).map(({ payload }) => payload?.info);
    const bySum = new Map(
      counts.map((info) => [JSON.stringify(info?.total_token_usage), info?.last_token_usage]),
    );
    return [...bySum.values()].filter(Boolean).map(tokensOf);
  },
};

async function bareCatalog(
  { scratch, signal }: LaunchOptions,
  env: NodeJS.ProcessEnv,
): Promise<Record<string, string>> {
  const { stdout } = await scratch.ask({ command: "codex", args: ["debug", "models"], env }, signal);
  const models = objectIn(stdout)?.models;
  // A version with no catalog still has its transcript checked.
  if (!Array.isArray(models) || models.length === 0) return {};
  const catalog = { models: models.map((model) => ({ ...model, ...NO_MODEL_TOOLS })) };
  return { model_catalog_json: scratch.write("models.json", catalog) };
}

// Every item but speech is a tool's doing, so a kind that a later version adds is not overlooked.
function readItem({ id, type, server, tool }: Event, summary: OutputSummary): void {
  if (SPEECH.has(type)) return;
  if (type !== "mcp_tool_call") summary.called(type, id);
  else summary.called(/mcp_resource/.test(tool) ? tool : `mcp__${server}__${tool}`, id);
}

function tokensOf({ input_tokens, cached_input_tokens, output_tokens }: Event): Usage {
  return tokens([input_tokens], [cached_input_tokens], [output_tokens]);
}

const CARRIED =
  /^(model(_providers?|_reasoning_effort|_context_window|_catalog_json)?|(openai|chatgpt)_base_url|cli_auth_credentials_store|forced_\w+|analytics|feedback)$/;

function userHome(): string {
  return resolve(process.env.CODEX_HOME || join(homedir(), ".codex"));
}

function userHas(file: string): boolean {
  return existsSync(join(userHome(), file));
}

/** The user's choice of model, provider and login. */
function userConfig(): Settings {
  const all = readSettings(join(userHome(), "config.toml"), parseToml);
  const config = only({ ...all, ...all.profiles?.[all.profile] }, CARRIED);
  if (config.model_catalog_json) config.model_catalog_json = resolve(userHome(), config.model_catalog_json);
  return config;
}

/**
 * Codex always reads the AGENTS.md in its home, so it gets a scratch one with the user's login linked in.
 * There it also forgives a setting that its version does not know, which as a flag it refuses.
 * A login in the system's keyring is filed under the home's path, though, and then only the real one will do.
 */
function prepareHome(scratch: ScratchFolder, config: Settings): { env: NodeJS.ProcessEnv; flags: string[] } {
  const hasLoginFile = userHas("auth.json");
  const hasProvider = Boolean(config.model_provider || config.openai_base_url);
  if (!hasLoginFile && !config.model_provider && /keyring|auto/.test(config.cli_auth_credentials_store)) {
    return { env: {}, flags: ["--ignore-user-config", ...asFlags({ ...config, model_providers: {} })] };
  }
  const home = scratch.dir("home");
  linkFiles(userHome(), home, ["auth.json", ".env"]);
  const key = process.env.CODEX_API_KEY || (hasLoginFile ? undefined : process.env.OPENAI_API_KEY);
  scratch.write(
    "home/config.toml",
    toToml({ ...config, ...(!hasProvider && providerFromVariables(Boolean(key))) }),
  );
  return { env: { CODEX_HOME: home, CODEX_API_KEY: key }, flags: [] };
}

/** Without this, a key that is meant for a proxy could be sent to OpenAI. */
function providerFromVariables(hasKey: boolean): Settings {
  const url = process.env.OPENAI_BASE_URL;
  if (!url || !hasKey) return url ? { openai_base_url: url } : {};
  const provider = { name: "OPENAI_BASE_URL", base_url: url, env_key: "CODEX_API_KEY" };
  return { model_provider: "from_variables", model_providers: { from_variables: provider } };
}

/** Texts, numbers, switches and lists of them read the same in JSON and in TOML. */
function asFlags(settings: Settings, prefix = ""): string[] {
  return Object.entries(settings).flatMap(([name, value]) =>
    isObject(value)
      ? asFlags(value, `${prefix}${name}.`)
      : ["-c", `${prefix}${name}=${JSON.stringify(value)}`],
  );
}
