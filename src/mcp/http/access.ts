import { createHash, timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { isIPv4, isIPv6 } from "node:net";
import { hostname } from "node:os";
import {
  localhostAllowedHostnames,
  validateHostHeader,
  validateOriginHeader,
} from "@modelcontextprotocol/server";
import { InputError, JobError } from "../../common/errors.js";
import { counted, quote } from "../../common/text.js";
import { Refusal } from "./refusal.js";

export interface AccessOptions {
  /** The address to listen on. */
  host: string;
  /** Further names by which clients reach the server, as typed. */
  allowedHosts: readonly string[];
  token: string | undefined;
  tokenInPath: boolean;
}

/** Who may use the server. */
export class Access {
  private readonly names: string[];
  private readonly tokenDigest: Buffer | undefined;
  private readonly tokenInPath: boolean;

  /** Refuses a set-up that would let strangers in. */
  constructor({ host, allowedHosts, token, tokenInPath }: AccessOptions) {
    const ownName = hostNameIn("--host", host);
    const isLocal = isLoopback(ownName);
    this.names = [
      ...localhostAllowedHostnames(),
      ownName,
      ...(isLocal ? [] : [hostname()]),
      ...allowedHosts.map((name) => hostNameIn("--allow-host", name)),
    ];
    if (token === undefined) {
      if (!isLocal) throw needsToken(`--host ${host} lets other machines in, so it`);
      if (allowedHosts.length > 0) throw needsToken("--allow-host lets other machines in, so it");
      if (tokenInPath) throw needsToken("--token-in-path");
    } else if (!/^[!-~]+$/.test(token)) {
      throw new InputError("FORAGE_TOKEN cannot travel in a header. Use ASCII characters, with no spaces.");
    }
    this.tokenDigest = token === undefined ? undefined : sha256(token);
    this.tokenInPath = tokenInPath;
  }

  /** Keeps out web pages, which can reach loopback through a name of their own or from their own origin. */
  checkNames({ headers, socket }: IncomingMessage): void {
    // On a wildcard address, the one that the client dialled is a name of this machine too.
    const names = [...this.names, bracketed(socket.localAddress?.replace(/^::ffff:/, "") ?? "localhost")];
    const foreign = (header: string, value: string | undefined): Refusal =>
      new Refusal(
        403,
        `The ${header} ${quote(value ?? "")} is not allowed. If it is yours, start the server with --allow-host NAME.`,
      );
    if (!validateHostHeader(headers.host, names).ok) throw foreign("Host", headers.host);
    if (!validateOriginHeader(headers.origin, names).ok) throw foreign("Origin", headers.origin);
  }

  /** Checks the token, and returns the parts of the path that follow it. */
  admit({ headers }: IncomingMessage, path: readonly string[]): readonly string[] {
    if (this.tokenDigest === undefined) return path;
    if (this.tokenInPath && path.length > 1 && this.isToken(path[0])) return path.slice(1);
    if (this.isToken(/^bearer +(\S+)$/i.exec(headers.authorization ?? "")?.[1])) return path;
    const inPath = this.tokenInPath ? ", or use the path /TOKEN/mcp" : "";
    throw new Refusal(
      401,
      `The token is missing or wrong. Send the header "Authorization: Bearer TOKEN"${inPath}.`,
      {
        headers: { "www-authenticate": 'Bearer realm="forage"' },
      },
    );
  }

  // Digests have one length, so the time taken tells nothing of the token's.
  private isToken(given: string | undefined): boolean {
    return given !== undefined && timingSafeEqual(sha256(given), this.tokenDigest!);
  }
}

/** An address as it stands in a URL. */
export function bracketed(address: string): string {
  return isIPv6(address) ? `[${address}]` : address;
}

/** The name that a Host header would carry. People paste a tunnel's whole URL, so that is read too. */
function hostNameIn(flag: string, given: string): string {
  const url = given.includes("://") ? given : `http://${bracketed(given)}`;
  const name = URL.canParse(url) ? new URL(url).hostname : "";
  if (name !== "" && !name.includes("*")) return name;
  throw new InputError(`${flag} cannot be ${quote(given)}. Use one host's name or address.`);
}

function isLoopback(name: string): boolean {
  return name === "localhost" || name === "[::1]" || (isIPv4(name) && name.startsWith("127."));
}

function needsToken(subject: string): InputError {
  return new InputError(
    `${subject} needs a token. Set FORAGE_TOKEN to a long random secret, and give it to your clients.`,
  );
}

function sha256(text: string): Buffer {
  return createHash("sha256").update(text).digest();
}

const MINUTE = 60_000;

/**
 * For `beforeNewSession`: a token bucket. A minute's allowance may be used at once, and comes back evenly.
 */
export function limitSessionRate(perMinute: number, now = (): number => performance.now()): () => void {
  let allowance = perMinute;
  let countedAt = now();
  return () => {
    const time = now();
    allowance = Math.min(perMinute, allowance + ((time - countedAt) * perMinute) / MINUTE);
    countedAt = time;
    if (allowance < 1) {
      const seconds = Math.ceil(((1 - allowance) * 60) / perMinute);
      throw new JobError(
        `Too many new sessions: this server's limit is ${perMinute} a minute. ` +
          `Go on with a session that you have, or try again in ${counted(seconds, "second")}.`,
      );
    }
    allowance -= 1;
  };
}
