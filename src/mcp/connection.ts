import type { Server } from "@modelcontextprotocol/server";
import type { Condition } from "../conditions/condition.js";
import type { Call } from "../session/session.js";
import type { SessionStore } from "../session/store.js";
import type { ToolListing, ToolResult } from "./tool.js";

/** What `--view` adds to a server. */
export interface View {
  /** Offers the page as a resource. */
  offerPage(server: Server): void;
  /** The tools of the game with the page attached, and the page's own. */
  listTools(tools: ToolListing[]): ToolListing[];
  /** Answers a call to any of them. It is applied and logged before this returns. */
  callTool(connection: Connection, call: Call, client?: string): ToolResult | Promise<ToolResult>;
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
  /** Set for a client within the process, which gets each reply as an object too. */
  isInProcess?: boolean;
  /** The client's name, where the transport knows it and the protocol does not. */
  client?: string;
  /** Called before a session is begun; it may refuse with a `JobError`. */
  beforeNewSession?: () => void;
  /** Hears of a call that could not be logged, or failed in any other way that is not the caller's doing. */
  onFault?: (error: unknown) => void;
  /** Set under `--view`. */
  view?: View;
  /** If set, an own session that was begun under other flags is not refused, and this is told of it. */
  onOtherSetup?: (difference: string) => void;
}

/** The condition whose tools are listed. */
export function listedCondition({ store, condition, ownSession, onOtherSetup }: Connection): Condition {
  return (onOtherSetup && ownSession !== undefined ? store.conditionOf(ownSession) : undefined) ?? condition;
}
