import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { parse as parseToml, stringify as toToml } from "smol-toml";
import { isObject } from "../../common/json.js";
import { filesUnder } from "../../conditions/workspace.js";
import type { ScratchFolder } from "../process/scratch-folder.js";
import type { Ask } from "./program.js";
import { hasVariable, linkFiles, only, readSettings, type Settings } from "./user-settings.js";

const LOGIN_VARIABLES = /^(OPENAI_(API_KEY|BASE_URL)|CODEX_(API_KEY|ACCESS_TOKEN))$/;
const CARRIED =
  /^(model(_providers?|_reasoning_effort|_context_window|_catalog_json)?|(openai|chatgpt)_base_url|cli_auth_credentials_store|forced_\w+|analytics|feedback)$/;

function userHome(): string {
  return resolve(process.env.CODEX_HOME || join(homedir(), ".codex"));
}

function userHas(file: string): boolean {
  return existsSync(join(userHome(), file));
}

/** The user's choice of model, provider and login. */
export function userConfig(): Settings {
  const all = readSettings(join(userHome(), "config.toml"), parseToml);
  const config = only({ ...all, ...all.profiles?.[all.profile] }, CARRIED);
  if (config.model_catalog_json) config.model_catalog_json = resolve(userHome(), config.model_catalog_json);
  return config;
}

/** It finds the user's skills whatever its home, so each is turned off by its path. */
export function userSkills(): string[] {
  const folders = [join(homedir(), ".agents", "skills"), join(userHome(), "skills")].filter(existsSync);
  const files = folders.flatMap((folder) => [...filesUnder(folder)].map(([path]) => join(folder, path)));
  return files.filter((path) => path.endsWith("SKILL.md")).map((path) => realpathSync(path));
}

export async function lacksLogin(ask: Ask): Promise<boolean> {
  const { model_provider, openai_base_url } = userConfig();
  const hasFile = userHas("auth.json") || userHas(".env");
  if (hasVariable(LOGIN_VARIABLES) || hasFile || model_provider || openai_base_url) return false;
  const { stdout, stderr } = await ask(["login", "status"]);
  return /^not logged in/im.test(stdout + stderr);
}

export async function warnings(): Promise<string[]> {
  const config = userConfig();
  const instructions = ["AGENTS.override.md", "AGENTS.md"].find(userHas);
  return [
    process.env.OPENAI_BASE_URL &&
      hasOwnLogin(config) &&
      `codex has a login or provider of its own, so it ignores OPENAI_BASE_URL. To send that login to a proxy, set openai_base_url in ${join(userHome(), "config.toml")}.`,
    instructions &&
      needsUserHome(config) &&
      `codex may have its login in the keyring, so it keeps its own home, and its model is shown ${join(userHome(), instructions)}. To keep that out, set cli_auth_credentials_store = "file" and log in again.`,
  ].filter((warning) => typeof warning === "string" && warning !== "") as string[];
}

/**
 * Codex always reads the AGENTS.md in its home, so it gets a scratch one with the user's login linked in.
 * There it also forgives a setting that its version does not know, which as a flag it refuses.
 */
export function prepareHome(
  scratch: ScratchFolder,
  config: Settings,
): { env: NodeJS.ProcessEnv; flags: string[] } {
  if (needsUserHome(config)) {
    return { env: {}, flags: ["--ignore-user-config", ...asFlags({ ...config, model_providers: {} })] };
  }
  const home = scratch.dir("home");
  const store = config.cli_auth_credentials_store;
  linkFiles(userHome(), home, /keyring|ephemeral/.test(store) ? [".env"] : ["auth.json", ".env"]);
  const { provider, env } = hasOwnLogin(config) ? { provider: {}, env: {} } : loginFromVariables();
  // Any other store would file a renewed token under this home's path, and the user's own would be spent.
  scratch.write("home/config.toml", toToml({ ...config, ...provider, cli_auth_credentials_store: "file" }));
  return { env: { ...env, CODEX_HOME: home }, flags: [] };
}

/** A login in the system's keyring is filed under the home's path. Saving one there removes `auth.json`. */
function needsUserHome({ cli_auth_credentials_store: store, model_provider }: Settings): boolean {
  const mayBeInKeyring = store === "keyring" || (store === "auto" && !userHas("auth.json"));
  return mayBeInKeyring && (model_provider ?? "openai") === "openai";
}

/** Whether Codex has been given a login or an address by its own means. */
function hasOwnLogin(config: Settings): boolean {
  const { CODEX_API_KEY, CODEX_ACCESS_TOKEN, OPENAI_API_KEY } = process.env;
  const hasKey = CODEX_ACCESS_TOKEN || (CODEX_API_KEY && CODEX_API_KEY !== OPENAI_API_KEY);
  const hasAddress = (config.model_provider ?? "openai") !== "openai" || config.openai_base_url;
  return Boolean(hasKey || hasAddress) || userHas("auth.json") || needsUserHome(config);
}

/**
 * Codex reads neither OPENAI_API_KEY nor OPENAI_BASE_URL. They stand in only as a pair, and only for one that
 * has nothing of its own: that key goes to that address, and no other login does.
 */
function loginFromVariables(): { provider: Settings; env: NodeJS.ProcessEnv } {
  const { OPENAI_API_KEY: key, OPENAI_BASE_URL: url } = process.env;
  const pair = { name: "OPENAI_BASE_URL", base_url: url, ...(key && { env_key: "CODEX_API_KEY" }) };
  return {
    provider: url ? { model_provider: "from_variables", model_providers: { from_variables: pair } } : {},
    env: { CODEX_API_KEY: key },
  };
}

export function asFlags(settings: Settings, prefix = ""): string[] {
  return Object.entries(settings).flatMap(([name, value]) =>
    isObject(value) ? asFlags(value, `${prefix}${name}.`) : ["-c", `${prefix}${name}=${inline(value)}`],
  );
}

/** Texts, numbers and switches read the same in JSON and in TOML. */
function inline(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inline).join(",")}]`;
  if (!isObject(value)) return JSON.stringify(value);
  return `{${Object.entries(value).map(([name, inner]) => `${name}=${inline(inner)}`)}}`;
}
