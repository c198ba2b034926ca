import { newSessionId } from "../session/handles.js";
import type { Session } from "../session/session.js";
import type { SessionStore } from "../session/store.js";

import type { Connection } from "./connection.js";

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

export function promisedSession(store: SessionStore, name: string): Session | undefined {
  const clients = promised.get(store);
  return clients?.has(name) ? store.open(name, clients.get(name), "human") : undefined;
}
