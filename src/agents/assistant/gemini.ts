import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import type { Reason } from "../../log/endings.js";
import { mcpServersOf, SERVER_NAME } from "../../mcp/config/server-command.js";
import { Turns } from "../../transcript/program-turns.js";
import type { ScratchFolder } from "../process/scratch-folder.js";
import { type OutputSummary, tokens } from "./output-summary.js";
import { type Event, type LaunchOptions, type Program, printModeArgs, recordsUnder } from "./program.js";
import { hasVariable, linkFiles, only, readSettings, type Settings } from "./user-settings.js";

const LOGIN_VARIABLES =
  /^(GEMINI_API_KEY|GOOGLE_(API_KEY|GENAI_USE_\w+|GEMINI_BASE_URL)|GEMINI_CLI_(USE_COMPUTE_ADC|SYSTEM_\w+)|CLOUD_SHELL)$/;
const LOGIN_FILES = ["oauth_creds.json", "google_accounts.json", "gemini-credentials.json"];
const SYSTEM_FOLDERS = [
  "/etc/gemini-cli",
  "/Library/Application Support/GeminiCli",
  "C:\\ProgramData\\gemini-cli",
];
const TOOL_PREFIX = `mcp_${SERVER_NAME}_`;
const OWN_TOOLS =
  "read_file write_file replace list_directory glob grep_search run_shell_command web_fetch google_web_search activate_skill";
const BUILT_IN_SKILLS = ["skill-creator", "antigravity-support"];

/** What its `error` events say, once its own retries are spent. An answer with no finish is the provider's. */
const ERROR_EVENTS: [RegExp, Reason][] = [
  [/truncated because it exceeded the token limit|MAX_TOKENS/, "output_limit"],
  [/was blocked due to|\((SAFETY|RECITATION|OTHER)\)/, "content_filter"],
  [/(malformed function|unexpected tool) call/i, "malformed_call"],
  [/empty response|no final response text/i, "no_action"],
  [/max(imum)? session turns/i, "turn_limit"],
];

/** Gemini 2.5 takes a budget of tokens, and later models a level, of which none is "off". */
const THINKING = {
  off: [0, "LOW"],
  low: [1024, "LOW"],
  medium: [8192, "MEDIUM"],
  high: [24_576, "HIGH"],
};

/** Gemini CLI always reads the GEMINI.md in its home, so it gets a scratch one with the user's login linked in. */
export const gemini: Program = {
  npmPackage: "@google/gemini-cli",
  loginAdvice: 'Run "gemini" once and sign in, or set GEMINI_API_KEY.',
  billing: (model) => ({ provider: "google", model }),
  toolPrefix: TOOL_PREFIX,
  ownTools: OWN_TOOLS.split(" "),
  instructionFiles: ["GEMINI.md"],
  skills: { folders: [".gemini/skills", ".agents/skills"], tool: "activate_skill" },

  async lacksLogin() {
    const places = [
      ...[...LOGIN_FILES, ".env"].map((name) => inHome(".gemini", name)),
      inHome(".env"),
      ...SYSTEM_FOLDERS,
    ];
    return (
      !hasVariable(LOGIN_VARIABLES) &&
      !userSettings().security?.auth?.selectedType &&
      !places.some(existsSync)
    );
  },

  async prepare({ scratch, server, model, tools, hasSkills, promptFile, reasoning }) {
    const user = userSettings();
    const carried = only(user, /^(privacy|billing|modelConfigs)$/);
    // Given a base URL and no choice of login, it picks one that it then refuses. The choice is made for it
    // only when the key is a variable too: a stored key was not meant for that address.
    const { GOOGLE_GEMINI_BASE_URL, GEMINI_API_KEY } = process.env;
    const needsChoice = GOOGLE_GEMINI_BASE_URL && GEMINI_API_KEY && !hasVariable(/^GOOGLE_GENAI_USE_/);
    scratch.write("home/.gemini/settings.json", {
      ...carried,
      ...mcpServersOf({ ...server, trust: true }),
      security: { auth: { ...(needsChoice && { selectedType: "gemini-api-key" }), ...user.security?.auth } },
      advanced: only(user.advanced, /^excludedEnvVars$/),
      general: { ...only(user.general, /^maxAttempts$/), enableAutoUpdate: false },
      // Otherwise it stops at the fifth equal move.
      model: { ...only(user.model, /^name$/), disableLoopDetection: true },
      ...(tools !== "all" && {
        tools: { core: [`${TOOL_PREFIX}*`, ...tools] },
        experimental: { enableAgents: false },
      }),
      skills: { enabled: hasSkills, disabled: BUILT_IN_SKILLS },
      // It would read the GEMINI.md of each folder up to a repository's root.
      context: { memoryBoundaryMarkers: [] },
      ...(reasoning && { modelConfigs: withThinking(user.modelConfigs, reasoning) }),
    });
    if (promptFile) scratch.write("home/.gemini/GEMINI.md", promptFile);
    linkFiles(inHome(".gemini"), scratch.dir("home", ".gemini"), LOGIN_FILES);
    linkVariables(scratch);
    const flags = [
      ["--output-format", "stream-json", "--allowed-mcp-server-names", SERVER_NAME],
      tools === "all" || tools.length > 0 ? ["--approval-mode", "yolo"] : [],
      model ? ["--model", model] : [],
    ].flat();
    return {
      carried,
      env: {
        GEMINI_CLI_HOME: scratch.dir("home"),
        GEMINI_CLI_TRUST_WORKSPACE: "true",
        GEMINI_SYSTEM_MD: "false",
      },
      args: printModeArgs(flags),
    };
  },

  readEvent(event, summary) {
    if (event.type === "init") summary.played(event.session_id);
    else if (event.type === "message" && event.role === "assistant") summary.answered();
    else if (event.type === "tool_use") summary.called(event.tool_name, event.tool_id, event.parameters);
    else if (event.type === "tool_result" && event.status === "error")
      summary.calls.refused(event.tool_id, event.error);
    else if (event.type === "tool_result") summary.calls.returned(event.tool_id, event.output);
    else if (event.type === "error" && event.severity !== "warning") readFailure(event.message, summary);
    else if (event.type === "result") readResult(event, summary);
  },

  readError(line, summary) {
    const status = /^Attempt \d+ failed(?: with status (\d+))?/.exec(line);
    const missing = /^Error when talking to Gemini API.*(ModelNotFoundError.*)/.exec(line)?.[1];
    if (status) summary.failed(line, Number(status[1] ?? 503));
    else if (missing) summary.failed(missing);
  },

  // It exits with the HTTP status, of which POSIX keeps one byte.
  httpStatusOf: (exitStatus) => [401, 403, 429].find((status) => status % 256 === exitStatus % 256),

  tokensOnFile(scratch) {
    return messagesOnFile(scratch, ({ tokens: used }) => used).map(
      ({ model, tokens: { input, cached, output, thoughts } }) => ({
        ...tokens([input], [cached], [output, thoughts]),
        model: typeof model === "string" ? model : undefined,
      }),
    );
  },

  turnsOnFile(scratch) {
    const turns = new Turns();
    for (const { content, thoughts, toolCalls } of messagesOnFile(scratch, ({ toolCalls: calls }) =>
      Array.isArray(calls),
    )) {
      turns.say(content);
      for (const thought of [thoughts ?? []].flat())
        turns.think(
          [thought?.subject && `**${thought.subject}**`, thought?.description].filter(Boolean).join(" "),
        );
      for (const call of toolCalls) {
        turns.call(call?.id, call?.name, call?.args);
        turns.answer(call?.id, call?.result?.[0]?.functionResponse?.response?.output);
      }
      turns.end();
    }
    return turns.all;
  },
};

// A message is written again each time that it changes.
function messagesOnFile(scratch: ScratchFolder, isWanted: (message: Event) => boolean): Event[] {
  const messages = recordsUnder(scratch.path("home", ".gemini", "tmp")).filter(isWanted);
  return [...new Map(messages.map((message) => [message.id, message])).values()];
}

function inHome(...parts: string[]): string {
  return resolve(join(process.env.GEMINI_CLI_HOME || homedir(), ...parts));
}

/**
 * It takes variables from the first `.env` above its working folder. That must be the user's own or an empty
 * one, since one that lay in the system's temporary folder could send the key elsewhere.
 */
function linkVariables(scratch: ScratchFolder): void {
  linkFiles(inHome(".gemini"), scratch.dir(".gemini"), [".env"]);
  if (existsSync(inHome(".env"))) linkFiles(inHome(), scratch.path(), [".env"]);
  else scratch.write(".env", "");
}

function userSettings(): Settings {
  return readSettings(inHome(".gemini", "settings.json"));
}

function withThinking(
  configs: Settings | undefined,
  reasoning: NonNullable<LaunchOptions["reasoning"]>,
): Settings {
  const [thinkingBudget, thinkingLevel] = THINKING[reasoning];
  const override = (model: string, thinkingConfig: Settings): Settings => ({
    match: { model },
    modelConfig: { generateContentConfig: { thinkingConfig } },
  });
  const own = [override("chat-base-2.5", { thinkingBudget }), override("chat-base-3", { thinkingLevel })];
  return { ...configs, customOverrides: [...(configs?.customOverrides ?? []), ...own] };
}

function readFailure(message: unknown, summary: OutputSummary): void {
  const detail = String(message);
  const kind = ERROR_EVENTS.find(([words]) => words.test(detail))?.[1];
  if (kind) summary.failedAs({ kind, detail });
  else summary.failed(detail);
}

function readResult({ status, error, stats }: Event, summary: OutputSummary): void {
  // It reports success after its limit on turns.
  if (status !== "error" && summary.error?.kind !== "turn_limit") summary.recovered();
  // After an `error` event it gives no reason here, and only stderr tells an unknown model from any other error.
  else if (!summary.error || (error?.message && summary.error.kind !== "not_found"))
    readFailure(error?.message ?? "It gave no reason.", summary);
  if (!stats) return;
  for (const [model, used] of Object.entries<Event>(stats.models ?? {})) {
    if (used?.total_tokens > 0) summary.used(model);
  }
  // Only the total includes the reasoning.
  const output = Math.max(stats.output_tokens ?? 0, stats.total_tokens - stats.input_tokens || 0);
  if (output > stats.output_tokens) summary.hasReasoned = true;
  summary.totalled(tokens([stats.input_tokens], [stats.cached], [output]));
}
