// What it takes to play an arm again that its condition does not hold. None of it may be a secret.
import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import * as v from "valibot";
import { digest } from "../common/digest.js";
import { secretVariableIn } from "../common/secrets.js";
import { writeWhole } from "../common/write-whole.js";
import { AGENT_SETTINGS, type Flags } from "../conditions/condition.js";

const LOOPBACK_HOSTS = ["127.0.0.1", "localhost", "[::1]"] as const;
/** Such as /v1 or /api/v1beta. Any other word in a path might be a key. */
const PLAIN_PATH = /^(\/(api|openai|v\d(alpha|beta)?))*\/?$/;

/** A model's server: the parts of a plain address on this machine, or "elsewhere" for any other `--base-url`. */
export const serverSchema = v.union([
  v.object({
    host: v.optional(v.picklist(LOOPBACK_HOSTS)),
    port: v.pipe(v.number(), v.integer()),
    path: v.pipe(v.string(), v.regex(PLAIN_PATH)),
  }),
  v.literal("elsewhere"),
]);
type Server = v.InferOutput<typeof serverSchema>;

export function serverOf({ baseUrl }: Flags): Server | undefined {
  if (typeof baseUrl !== "string") return undefined;
  if (!URL.canParse(baseUrl)) return "elsewhere";
  const { href, host: authority, hostname, port, pathname: path } = new URL(baseUrl);
  const host = LOOPBACK_HOSTS.find((name) => name === hostname);
  if (!host || !PLAIN_PATH.test(path) || href !== `http://${authority}${path}`) return "elsewhere";
  return { ...(host !== LOOPBACK_HOSTS[0] && { host }), port: Number(port || 80), path };
}

export function addressOf({ host = LOOPBACK_HOSTS[0], port, path }: Exclude<Server, string>): string {
  return `http://${host}:${port}${path}`;
}

/** The flags that an arm's condition leaves out or holds only a digest of, as they could be typed again. */
export function unrecordedFlagsOf(flags: Flags): Record<string, string> | undefined {
  const typed = AGENT_SETTINGS.flatMap(({ name, key, record }) => {
    const given = flags[name];
    if (typeof given === "object") return given.path === undefined ? [] : [[key, given.path]];
    // An address may hold a key, so only `serverOf` tells of it.
    const isKept = record === false && name !== "baseUrl";
    return isKept && typeof given === "string" ? [[key, given]] : [];
  });
  return typed.length > 0 ? Object.fromEntries(typed) : undefined;
}

/** Where a run keeps a file that a flag named. It keeps its name, which tables show. */
export function keptFilePath(folder: string, contentDigest: string, name: string): string {
  return join(folder, "inputs", basename(contentDigest), basename(name));
}

/** Copies the prompts that an arm's flags name, since the originals are often edited for the next arm. */
export async function keepFiles(folder: string, flags: Flags): Promise<void> {
  for (const given of Object.values(flags)) {
    if (typeof given !== "object" || given.path || secretVariableIn(given.text)) continue;
    const path = keptFilePath(folder, digest(given.text), given.name);
    if (!existsSync(path)) await writeWhole(path, [`${given.text}\n`]);
  }
}
