import { BlockList, isIP } from "node:net";
import { Agent, type Dispatcher, ProxyAgent, type Response as UndiciResponse } from "undici";
import { InputError } from "../../common/errors.js";

/** Node's own fetch gives up after five minutes, and a model may reason for longer. */
const LONGEST_SILENCE_MS = 20 * 60_000;
const TIMEOUTS = { headersTimeout: LONGEST_SILENCE_MS, bodyTimeout: LONGEST_SILENCE_MS };
const LARGEST_REPLY_MB = 16;
const THIS_MACHINE = ["localhost", "127.0.0.0/8", "::1", "0.0.0.0"];

export interface ProxySetting {
  variable: string;
  url: URL;
}

/** The proxy that the usual variables name for a server, read as curl reads them. Loopback never has one. */
export function proxyFor(server: URL): ProxySetting | undefined {
  const variable = firstSet(`${server.protocol.slice(0, -1)}_proxy`, "all_proxy");
  const exempt = process.env[firstSet("no_proxy") ?? ""]?.toLowerCase().split(/[\s,]+/) ?? [];
  if (!variable || [...THIS_MACHINE, ...exempt].some((entry) => covers(entry, server))) return undefined;
  const text = process.env[variable]!.trim();
  const url = URL.parse(text.includes("://") ? text : `http://${text}`);
  if (url?.protocol === "http:" || url?.protocol === "https:") return { variable, url };
  throw new InputError(
    `${variable} must name an HTTP proxy, such as http://proxy.example:3128. Fix it, or add ${server.hostname} to NO_PROXY.`,
  );
}

function firstSet(...names: string[]): string | undefined {
  return names.flatMap((name) => [name, name.toUpperCase()]).find((name) => process.env[name]?.trim());
}

/** An entry of NO_PROXY is `*`, a domain with those under it, an address or a range. It may name a port. */
function covers(entry: string, { hostname, port, protocol }: URL): boolean {
  const bare = (name: string): string => name.replace(/^\*?\.|[[\]]/g, "");
  const host = bare(hostname);
  const [, place = entry, onlyPort] = /^(\[.*\]|[^:]*):(\d+)$/.exec(entry) ?? [];
  if (onlyPort && onlyPort !== (port || (protocol === "https:" ? "443" : "80"))) return false;
  const [name = "", bits] = bare(place).split("/");
  if (name === "*" || host === name || (!isIP(host) && host.endsWith(`.${name}`))) return true;
  const isSameFamily = isIP(name) !== 0 && isIP(name) === isIP(host);
  const [family, width] = isIP(name) === 4 ? (["ipv4", 32] as const) : (["ipv6", 128] as const);
  if (!isSameFamily || !/^\d+$/.test(bits ?? "") || Number(bits) > width) return false;
  const range = new BlockList();
  range.addSubnet(name, Number(bits), family);
  return range.check(host, family);
}

/** By proxy, so that episodes share connections. */
const dispatchers = new Map<string | undefined, Dispatcher>();

export function dispatcherFor(proxy: ProxySetting | undefined): Dispatcher {
  const uri = proxy?.url.href;
  if (!dispatchers.has(uri))
    dispatchers.set(uri, uri ? new ProxyAgent({ uri, ...TIMEOUTS }) : new Agent(TIMEOUTS));
  return dispatchers.get(uri)!;
}

export class ReplyTooLargeError extends Error {
  override message = `The reply is larger than the limit of ${LARGEST_REPLY_MB} MB.`;
}

/** The same reply, which fails once it passes the limit. That counts its bytes as unpacked. */
export function limitedInSize({ body, status, statusText, headers }: UndiciResponse): Response {
  let size = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream) {
      size += chunk.length;
      if (size > LARGEST_REPLY_MB * 2 ** 20) throw new ReplyTooLargeError();
      stream.enqueue(chunk);
    },
  });
  const counted = (body as ReadableStream<Uint8Array> | null)?.pipeThrough(counter);
  return new Response(counted, { status, statusText, headers: [...headers] });
}
