import { isIP } from "node:net";
import { unescape as percentDecoded } from "node:querystring";
import { setTimeout as sleep } from "node:timers/promises";
import { Redis } from "ioredis";
import { causeOf, errorCode, InputError, JobError } from "../../common/errors.js";
import { hiderOf } from "../../common/secrets.js";

const RETRY_MS = 250;
/** A server that was started together with this command may need a moment. */
const FIRST_CONTACT_MS = 4000;

/** The Redis or Valkey that `--queue` names. No message from here holds its password. */
export class QueueServer {
  /** The URL as it may be shown. */
  readonly shown: string;
  private readonly url: URL;

  constructor(given: string) {
    const url = URL.canParse(given) ? new URL(given) : undefined;
    if (
      !url ||
      !/^rediss?:$/.test(url.protocol) ||
      url.hostname === "" ||
      !/^\/?\d*$/.test(url.pathname + url.search + url.hash)
    ) {
      throw new InputError(
        "--queue must be a URL such as redis://127.0.0.1:6379 or rediss://USER:PASSWORD@HOST:PORT/DATABASE. " +
          "In a password, write / ? # and % as %2F %3F %23 and %25.",
      );
    }
    this.url = url;
    this.shown = `${url.protocol}//${url.host}${url.pathname}`;
  }

  /** Fails soon if the server cannot be used. Once made, the connection restores itself, and commands wait for it. */
  async connect(): Promise<Redis> {
    const { protocol, hostname, port, username, password, pathname } = this.url;
    const host = hostname.replace(/^\[(.*)\]$/, "$1");
    const redis = new Redis({
      host,
      port: Number(port || 6379),
      username: percentDecoded(username) || undefined,
      password: percentDecoded(password) || undefined,
      db: Number(pathname.slice(1)),
      tls: protocol === "rediss:" ? { servername: isIP(host) ? undefined : host } : undefined,
      maxRetriesPerRequest: null,
      retryStrategy: () => RETRY_MS,
      keepAlive: 10_000,
    });
    let cause = "it does not answer";
    const isReady = await new Promise<boolean>((resolve) => {
      redis.once("ready", () => resolve(true));
      redis.on("error", (error) => {
        cause = this.explain(error);
        if (errorCode(error) !== "ECONNREFUSED") resolve(false);
      });
      sleep(FIRST_CONTACT_MS, false, { ref: false }).then(resolve);
    });
    if (isReady) return redis;
    redis.disconnect();
    throw new JobError(
      `The queue at ${this.shown} cannot be used: ${cause}. Check the URL, and that its Redis or Valkey is running.`,
    );
  }

  /** An error of the connection or the server, in words that fit after a colon. */
  explain(error: unknown): string {
    if (errorCode(error) === "ECONNREFUSED") return "nothing listens there";
    const cause = causeOf(error).split("\n")[0]!;
    if (/^(WRONGPASS|NOAUTH)/.test(cause)) return "the password is missing or wrong";
    // A server that does not know a command quotes its arguments.
    return hiderOf([percentDecoded(this.url.password)], 1)(cause).replace(/\.$/, "");
  }

  /** Tells when a connection is lost and when it is back. */
  narrate(redis: Redis, tell: (message: string) => void): void {
    let isLost = false;
    redis.on("reconnecting", () => {
      if (!isLost) tell(`warning: The queue at ${this.shown} is out of reach. Trying again.`);
      isLost = true;
    });
    redis.on("ready", () => {
      if (isLost) tell(`The queue at ${this.shown} is back.`);
      isLost = false;
    });
  }
}
