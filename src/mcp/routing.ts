import { InputError } from "../common/errors.js";
import { isObject } from "../common/json.js";
import { asText, isAbsent } from "../common/repair.js";
import { quote } from "../common/text.js";
import { newSessionId, parseHandle, unknownEpisode } from "../session/handles.js";
import type { Call, Session } from "../session/session.js";
import { requireSameSetup } from "../session/setup.js";
import type { SessionStore } from "../session/store.js";
import type { Connection } from "./connection.js";
import { requestNextBatch } from "./tools.js";

const NEEDS_EPISODE = new Set(["move", "submit_action_batch", "probe_batch"]);

interface Route {
  session: Session;
  isStray?: boolean;
  refusal?: InputError;
}

/** The session in which a call is applied and logged. One that names a session wrongly is still logged. */
export function routeOf(connection: Connection, call: Call, client: string | undefined): Route {
  let refusal: InputError | undefined;
  try {
    const named = namedSession(connection, call.arguments);
    if (named) return { session: named };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    refusal = error;
  }
  const own = ownSession(connection, client);
  if (own) return { session: own, refusal };
  if (!refusal && call.tool === requestNextBatch.name) return { session: newSession(connection, client) };
  if (!refusal && NEEDS_EPISODE.has(call.tool)) {
    refusal = new InputError(
      '"episode" is needed here. No step was spent. Pass the handle from request_next_batch.',
    );
  }
  return { session: straySession(connection), isStray: true, refusal };
}

/** The session that a call's arguments name, or undefined if they name none. */
function namedSession({ store, ownSession, confined }: Connection, given: unknown): Session | undefined {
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

function newSession(connection: Connection, client: string | undefined): Session {
  connection.beforeNewSession?.();
  return connection.store.open(newSessionId(), client);
}

const strayNames = new WeakMap<SessionStore, string>();

/** Where calls that belong to no session are logged. Its name is never told, and it never has an episode. */
function straySession({ store }: Connection): Session {
  // One that has left memory is not worth reading back: a new one takes its place.
  if (!store.isInMemory(strayNames.get(store) ?? "")) strayNames.set(store, `stray-${newSessionId()}`);
  return store.open(strayNames.get(store)!);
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
