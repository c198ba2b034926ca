import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { parse as parseToml, stringify as toToml } from "smol-toml";
import { isObject } from "../../common/json.js";
import type { ScratchFolder } from "../process/scratch-folder.js";
import { linkFiles, only, readSettings, type Settings } from "./user-settings.js";

const CARRIED =
  /^(model(_providers?|_reasoning_effort|_context_window|_catalog_json)?|(openai|chatgpt)_base_url|cli_auth_credentials_store|forced_\w+|analytics|feedback)$/;

function userHome(): string {
  return resolve(process.env.CODEX_HOME || join(homedir(), ".codex"));
}

export function userHas(file: string): boolean {
  return existsSync(join(userHome(), file));
}

/** The user's choice of model, provider and login. */
export function userConfig(): Settings {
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
export function prepareHome(
  scratch: ScratchFolder,
  config: Settings,
): { env: NodeJS.ProcessEnv; flags: string[] } {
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
export function asFlags(settings: Settings, prefix = ""): string[] {
  return Object.entries(settings).flatMap(([name, value]) =>
    isObject(value)
      ? asFlags(value, `${prefix}${name}.`)
      : ["-c", `${prefix}${name}=${JSON.stringify(value)}`],
  );
}
