import type { AgentSpec } from "../../agents/registry.js";
import { digest } from "../../common/digest.js";

/** Every key of forage's starts so, and a server can be shared with other programs. */
export const PREFIX = "forage";

/** How often a run and a worker show that they are alive, and how long either is waited for. */
export const HEARTBEAT_MS = 1000;
export const LEASE_MS = 8000;

/** An agent's queue. A job tells its agent only by this digest, so it can never name a program. */
export function queueNameOf({ kind, name }: AgentSpec): string {
  return digest([kind, name]);
}

export const keys = {
  /** Exists while some worker offers the agent. */
  offered: (queue: string): string => `${PREFIX}:${queue}:offered`,
  /** Each live run's limit on the agent's episodes at once. */
  limits: (queue: string): string => `${PREFIX}:${queue}:limits`,
  /** The tickets that a run is waiting for. It expires unless the run renews it. */
  wanted: (run: string): string => `${PREFIX}:run:${run}:wanted`,
  /** What workers have to tell a run. */
  progress: (run: string): string => `${PREFIX}:run:${run}:reports`,
};
