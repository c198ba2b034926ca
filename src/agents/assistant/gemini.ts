import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { mcpServersOf, SERVER_NAME } from "../../mcp/config/server-command.js";
import { Turns } from "../../transcript/program-turns.js";
import type { ScratchFolder } from "../process/scratch-folder.js";
import { type OutputSummary, tokens } from "./output-summary.js";
import { type Event, type Program, printModeArgs, recordsUnder } from "./program.js";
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

/** Gemini CLI always reads the GEMINI.md in its home, so it gets a scratch one with the user's login linked in. */
export const gemini: Program = {
  npmPackage: "@google/gemini-cli",
  loginAdvice: 'Run "gemini" once and sign in, or set GEMINI_API_KEY.',
  billing: (model) => ({ provider: "google", model }),
  toolPrefix: TOOL_PREFIX,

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

  async prepare({ scratch, server, model, allowTools }) {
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
      ...(!allowTools && { tools: { core: [`${TOOL_PREFIX}*`] }, experimental: { enableAgents: false } }),
      skills: { enabled: false },
    });
    linkFiles(inHome(".gemini"), scratch.dir("home", ".gemini"), LOGIN_FILES);
    linkVariables(scratch);
    const flags = [
      ["--output-format", "stream-json", "--allowed-mcp-server-names", SERVER_NAME],
      allowTools ? ["--approval-mode", "yolo"] : [],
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
    else if (event.type === "tool_use") summary.called(event.tool_name, event.tool_id);
    else if (event.type === "tool_result" && event.status === "error") summary.refused(event.tool_id);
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

function readResult({ status, error, stats }: Event, summary: OutputSummary): void {
  if (status !== "error") summary.recovered();
  // Only stderr tells an unknown model from any other error.
  else if (summary.error?.kind !== "not_found") summary.failed(error?.message ?? "It gave no reason.");
  if (!stats) return;
  for (const [model, used] of Object.entries<Event>(stats.models ?? {})) {
    if (used?.total_tokens > 0) summary.played(undefined, model);
  }
  // Only the total includes the reasoning.
  const output = Math.max(stats.output_tokens ?? 0, stats.total_tokens - stats.input_tokens || 0);
  summary.totalled(tokens([stats.input_tokens], [stats.cached], [output]));
}
