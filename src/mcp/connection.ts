import type { Server } from "@modelcontextprotocol/server";
import { InputError } from "../common/errors.js";
import { isObject } from "../common/json.js";
import { asText, isAbsent } from "../common/repair.js";
import { quote } from "../common/text.js";
import type { Condition } from "../log/condition.js";
import { newSessionId, parseHandle, unknownEpisode } from "../session/handles.js";
import { requireSameSetup } from "../session/resume.js";
import type { Call, Session } from "../session/session.js";
import type { SessionStore } from "../session/store.js";
import type { ToolResult } from "./call-tool.js";
import type { ToolListing } from "./tool.js";

/** What `--view` adds to a server. */
export interface View {
  /** Offers the page as a resource. */
  offerPage(server: Server): void;
  /** The tools of the game with the page attached, and the page's own. */
  listTools(tools: ToolListing[]): ToolListing[];
  /** Answers a call to any of them. */
  callTool(connection: Connection, call: Call, client?: string): ToolResult;
}

/** What a client is connected to. It holds no state: sessions live in the store. */
export interface Connection {
  store: SessionStore;
  /** Decides which tools are listed. A call is judged by its own session's condition. */
  condition: Condition;
  /** The session of calls that name none. */
  ownSession?: string;
  /** Whether handles of other sessions are treated as unknown, as for an agent in a run. */
  confined?: boolean;
  /** Set for a caller that cannot see, so that no time goes on drawing for it. */
  withoutPictures?: boolean;
  /** The client's name, where the transport knows it and the protocol does not. */
  client?: string;
  /** Called before a session is begun; it may refuse with a `JobError`. */
  beforeNewSession?: () => void;
  /** Set under `--view`. */
  view?: View;
  /** If set, an own session that was begun under other flags is not refused, and this is told of it. */
  onOtherSetup?: (difference: string) => void;
}

/** The condition whose tools are listed. */
export function listedCondition({ store, condition, ownSession, onOtherSetup }: Connection): Condition {
  return (onOtherSetup && ownSession !== undefined ? store.conditionOf(ownSession) : undefined) ?? condition;
}

/** The session that a call's arguments name, or undefined if they name none. */
export function namedSession(
  { store, ownSession, confined }: Connection,
  given: unknown,
): Session | undefined {
  const textOf = (key: string): string | undefined => {
    const value = isObject(given) && !isAbsent(given[key]) ? asText(given[key]) : undefined;
    return typeof value === "string" ? value.trim() : undefined;
  };
  const handle = textOf("episode");
  const ofHandle = handle === undefined ? undefined : parseHandle(handle).session;
  const name = ofHandle ?? textOf("session");
  if (name === undefined || name === ownSession) return undefined;
  const session = confined ? undefined : (store.find(name) ?? promisedSession(store, name));
  if (session) return session;
  if (ofHandle !== undefined) throw unknownEpisode(handle!);
  throw new InputError(
    `There is no session ${quote(name)}. Pass it as an earlier reply gave it, or leave it out.`,
  );
}

const checked = new WeakSet<Session>();

export function ownSession(
  { store, ownSession: name, beforeNewSession, onOtherSetup }: Connection,
  client: string | undefined,
): Session | undefined {
  if (name === undefined) return undefined;
  if (beforeNewSession && !store.has(name)) beforeNewSession();
  const session = store.open(name, client);
  if (store.setup && !checked.has(session)) {
    try {
      requireSameSetup(session.history.header, store.setup);
    } catch (error) {
      if (!(onOtherSetup && error instanceof InputError)) {
        store.release(name);
        throw error;
      }
      onOtherSetup(error.message);
    }
    checked.add(session);
  }
  return session;
}

export function newSession(connection: Connection, client: string | undefined): Session {
  connection.beforeNewSession?.();
  return connection.store.open(newSessionId(), client);
}

const MAX_PROMISES = 1000;
const promised = new WeakMap<SessionStore, Map<string, string | undefined>>();

/** Names a session whose moves will all be a person's. Clients fetch prompts unasked, so only a call begins it. */
export function promiseSession({ store, beforeNewSession }: Connection, client: string | undefined): string {
  beforeNewSession?.();
  const clients = promised.get(store) ?? new Map<string, string | undefined>();
  const name = `hand-${newSessionId()}`;
  promised.set(store, clients.set(name, client));
  if (clients.size > MAX_PROMISES) clients.delete(clients.keys().next().value!);
  return name;
}

function promisedSession(store: SessionStore, name: string): Session | undefined {
  const clients = promised.get(store);
  return clients?.has(name) ? store.open(name, clients.get(name), "human") : undefined;
}

const strayNames = new WeakMap<SessionStore, string>();

/** Where calls that belong to no session are logged. Its name is never told, and it never has an episode. */
export function straySession({ store }: Connection): Session {
  // One that has left memory is not worth reading back: a new one takes its place.
  if (!store.isInMemory(strayNames.get(store) ?? "")) strayNames.set(store, `stray-${newSessionId()}`);
  return store.open(strayNames.get(store)!);
}
