import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { InputError } from "../../common/errors.js";
import { isObject, objectIn } from "../../common/json.js";
import { mapStrings } from "../../common/secrets.js";
import { listed } from "../../common/text.js";
import { tokensIn } from "../../log/cost.js";
import type { Reason } from "../../log/endings.js";
import { opencodeServersOf, SERVER_NAME } from "../../mcp/config/server-command.js";
import type { ScratchFolder } from "../process/scratch-folder.js";
import { type OutputSummary, tokens } from "./output-summary.js";
import { type Event, type LaunchOptions, type Program, SERVER_START_SECONDS, type SetUp } from "./program.js";
import { only, parseSettings, readSettings, type Settings } from "./user-settings.js";

const CARRIED = /^(provider|model|small_model|(en|dis)abled_providers)$/;
const CONFIG_FILES = ["opencode.json", "opencode.jsonc"];
const BAD_FINISHES = new Map<unknown, Reason>([
  ["length", "output_limit"],
  ["content-filter", "content_filter"],
  ["error", "provider_error"],
  ["other", "provider_error"],
  ["unknown", "provider_error"],
]);
const INSTRUCTION_FILES = ["AGENTS.md", "CLAUDE.md"];
const SKILL_FOLDERS = [".opencode/skills", ".opencode/skill", ".agents/skills", ".claude/skills"];
/** One permission covers them. Which of them a model is offered depends on its maker. */
const EDITING = ["edit", "write", "apply_patch"];

/** opencode keeps its login apart from its settings, so only the settings' folder is a scratch one. */
export const opencode: Program = {
  npmPackage: "opencode-ai",
  loginAdvice: 'Run "opencode auth login", or set your provider\'s key variable.',
  billing(name) {
    const [provider, ...model] = name?.split("/") ?? [];
    return { provider, model: model.join("/") || undefined, mayReport: true };
  },
  toolPrefix: `${SERVER_NAME}_`,
  ownTools: ["bash", "read", EDITING, "glob", "grep", "webfetch", "todowrite", "task", "skill"],
  instructionFiles: INSTRUCTION_FILES,
  skills: { folders: SKILL_FOLDERS, tool: "skill" },

  // It passes over a variant that the model does not have.
  async checkSetUp(ask, scratch, { model: named, reasoning }) {
    if (!reasoning) return;
    const config = userConfig();
    const model = named ?? config.model;
    if (!model)
      throw new InputError("--reasoning needs a model here. Use assistant:opencode/PROVIDER/MODEL.");
    const { stdout } = await ask(["models", model.split("/")[0], "--verbose"], isolated(scratch, config));
    const [, entry = ""] = `\n${stdout}`.split(`\n${model}\n`);
    const variants = objectIn(entry.slice(0, entry.indexOf("\n}") + 2))?.variants;
    if (!isObject(variants) || variantOf(reasoning) in variants) return;
    const others = Object.keys(variants);
    throw new InputError(
      `--reasoning cannot be ${reasoning}: opencode has no variant "${variantOf(reasoning)}" of ${model}` +
        `${others.length > 0 ? `, only ${listed(others, "and")}` : ""}. Define it in opencode's settings.`,
    );
  },

  // It lists only the providers that it can use. With none named, it has models that need no login.
  async lacksLogin(ask, scratch, model) {
    const config = userConfig();
    const [provider] = String(model ?? config.model ?? "").split("/");
    if (!provider || config.provider?.[provider]) return false;
    const { stderr } = await ask(["models", provider], isolated(scratch, config));
    return stderr.includes("Provider not found");
  },

  async prepare(options) {
    const { scratch, server, model, tools, hasSkills, reasoning } = options;
    const allowed = tools === "all" ? [] : tools.map((tool) => (EDITING.includes(tool) ? "edit" : tool));
    const carried = userConfig();
    const permission = {
      "*": tools === "all" ? "allow" : "deny",
      ...Object.fromEntries(allowed.map((tool) => [tool, "allow"])),
      ...(hasSkills && { skill: { "*": "allow", "customize-opencode": "deny" } }),
      question: "deny",
      // Otherwise it dies at the third equal move in a turn.
      doom_loop: "allow",
      [`${SERVER_NAME}_*`]: "allow",
    };
    const config = {
      ...carried,
      ...opencodeServersOf(server, SERVER_START_SECONDS * 1000),
      ...instructionsOf(options),
      agent: { [SERVER_NAME]: { mode: "primary", permission } },
    };
    const flags = [
      ["--format", "json", "--agent", SERVER_NAME, "--title", SERVER_NAME],
      // It only prints the reasoning, and asks nothing more of the model.
      ["--thinking"],
      // It tells of a failed request that it will try again only in its log.
      ["--print-logs", "--log-level", "ERROR"],
      reasoning ? ["--variant", variantOf(reasoning)] : [],
      model ? ["--model", model] : [],
    ].flat();
    return {
      carried,
      env: isolated(scratch, config),
      args: (prompt, conversation) => [
        "run",
        ...flags,
        ...(conversation ? ["--session", conversation] : []),
        prompt,
      ],
    };
  },

  readEvent({ type, sessionID, part, error }, summary) {
    summary.played(sessionID);
    if (type === "error") readFailure(error ?? {}, summary);
    else if (type === "tool_use" && part) {
      const { status, input, output, error: why } = part.state ?? {};
      summary.called(part.tool, part.callID, input);
      if (status === "error") summary.calls.refused(part.callID, why);
      else summary.calls.returned(part.callID, output);
    } else if (type === "step_finish" && part) readStep(part, summary);
  },

  readError(line, summary) {
    const refusal = /Provider(ModelNotFound|Auth)Error[^"]*/.exec(line)?.[0];
    if (refusal) summary.failed(refusal);
    else if (line.includes("stream error") && !summary.error)
      summary.failed(line.replace(/^.*?error\.error=/, ""), 503);
  },
};

const variantOf = (reasoning: NonNullable<SetUp["reasoning"]>): string =>
  reasoning === "off" ? "none" : reasoning;

/** Left to find a project's files, it would look in every folder above too, so it is given their paths. */
function instructionsOf({ scratch, files = [], hasSkills, promptFile }: LaunchOptions): Settings {
  const file = INSTRUCTION_FILES.find((name) => files.includes(name));
  const instructions = [
    file && scratch.path("work", file),
    promptFile && scratch.write("prompt.md", promptFile),
  ];
  return {
    instructions: instructions.filter(Boolean),
    ...(hasSkills && { skills: { paths: SKILL_FOLDERS.map((folder) => scratch.path("work", folder)) } }),
  };
}

function isolated(scratch: ScratchFolder, config: Settings): NodeJS.ProcessEnv {
  return {
    XDG_CONFIG_HOME: scratch.dir("config"),
    // Nothing else keeps ~/.opencode out. Another HOME would also hide the logins of cloud providers.
    OPENCODE_TEST_HOME: scratch.dir("home"),
    // Several that make one new database at once lock each other out. An old one may hold a login.
    ...(!hasDatabase() && { OPENCODE_DB: scratch.path("opencode.db") }),
    OPENCODE_CONFIG: undefined,
    OPENCODE_CONFIG_DIR: undefined,
    OPENCODE_PERMISSION: undefined,
    OPENCODE_CONFIG_CONTENT: JSON.stringify({ ...config, share: "disabled", autoupdate: false }),
    OPENCODE_DISABLE_PROJECT_CONFIG: "1",
    OPENCODE_DISABLE_CLAUDE_CODE: "1",
    OPENCODE_DISABLE_EXTERNAL_SKILLS: "1",
  };
}

function hasDatabase(): boolean {
  const { OPENCODE_DB, XDG_DATA_HOME } = process.env;
  const data = XDG_DATA_HOME || join(homedir(), ".local", "share");
  return Boolean(OPENCODE_DB) || existsSync(join(data, "opencode", "opencode.db"));
}

function readFailure({ name, data }: Event, summary: OutputSummary): void {
  // Of an unknown error, its log has said more.
  if (name !== "UnknownError" || !summary.error)
    summary.failed(`${name}: ${data?.message}`, data?.statusCode);
}

function readStep({ id, reason, cost, tokens: used }: Event, summary: OutputSummary): void {
  const { input, output, reasoning, cache } = used ?? {};
  if (used) {
    const usage = tokens(
      [input, cache?.read, cache?.write],
      [cache?.read],
      [output, reasoning],
      [cache?.write],
    );
    summary.totalled(usage, id);
    summary.billed(cost, tokensIn(usage));
  }
  summary.answered();
  if (reasoning > 0) summary.hasReasoned = true;
  const kind = BAD_FINISHES.get(reason);
  if (kind) summary.failedAs({ kind, detail: `The answer's finish was "${reason}".` });
  // After an overflow it sums the conversation up and tries again, without end. That summary is no recovery.
  else if (summary.error?.kind !== "context_overflow") summary.recovered();
}

/** The user's providers and choice of model, from wherever opencode would take them, in its order. */
function userConfig(): Settings {
  const { XDG_CONFIG_HOME, OPENCODE_CONFIG, OPENCODE_CONFIG_DIR, OPENCODE_CONFIG_CONTENT = "" } = process.env;
  const filesIn = (folder: string | undefined, names: string[]): string[] =>
    folder ? names.map((name) => join(folder, name)) : [];
  const files = [
    ...filesIn(join(XDG_CONFIG_HOME || join(homedir(), ".config"), "opencode"), [
      "config.json",
      ...CONFIG_FILES,
    ]),
    OPENCODE_CONFIG ?? "",
    ...filesIn(join(homedir(), ".opencode"), CONFIG_FILES),
    ...filesIn(OPENCODE_CONFIG_DIR, CONFIG_FILES),
  ];
  const layers = files.filter(existsSync).map((file) => anchored(readSettings(file), dirname(file)));
  layers.push(anchored(parseSettings("OPENCODE_CONFIG_CONTENT", OPENCODE_CONFIG_CONTENT), "."));
  return layers.map((layer) => only(layer, CARRIED)).reduce(merged);
}

/** `{file:PATH}` counts from the folder of the file that holds it. */
function anchored(settings: Settings, folder: string): Settings {
  const anchor = (text: string): string =>
    text.replace(/(?<=\{file:)[^~}][^}]*/g, (path) => resolve(folder, path).replaceAll("\\", "/"));
  return mapStrings(settings, anchor) as Settings;
}

function merged(under: Settings, over: Settings): Settings {
  const both = Object.entries(over).map(([name, value]) => [
    name,
    isObject(value) && isObject(under[name]) ? merged(under[name], value) : value,
  ]);
  return { ...under, ...Object.fromEntries(both) };
}
