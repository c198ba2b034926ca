import type { Agent, AgentFlags } from "../agents/agent.js";
import { type AgentSpec, createAgent } from "../agents/registry.js";
import { Seat } from "../agents/seat.js";
import type { Condition } from "../log/condition.js";

import {
  type Ending,
  INTERRUPTED,
  PLAYED_OUT,
  type RunRecord,
  type SuiteRecord,
  type Usage,
} from "../log/records.js";
import type { ForageMap } from "../world/map.js";

/** One episode to play, as plain JSON: all that a thread or another machine needs. */
export interface Job extends RunRecord {
  /** Names the log. The same episode and attempt always have the same name. */
  session: string;
  agent: AgentSpec;
  flags: AgentFlags;
  condition: Condition;
  suite: SuiteRecord;
  map: ForageMap;
  seed: string;
  replicate: number;
}

/** Hears of tokens as they are spent. */
export type SpendListener = (usage: Usage) => void;

/**
 * Plays a job from where its log in `logDir` stands, and closes it with an `end` record.
 * What it throws must stop the whole run.
 */
export async function playJob(
  job: Job,
  logDir: string,
  signal: AbortSignal,
  onSpend?: SpendListener,
): Promise<Ending> {
  if (signal.aborted) return INTERRUPTED;
  const agent = await createAgent(job.agent, job.flags, job.condition);
  const seat = takeSeat(job, agent, logDir, onSpend);
  try {
    const { ending, isOpen } = seat.episode;
    if (ending && !ending.fault) return ending;
    const reviewed = agent.review?.(logDir, job.session);
    if (isOpen && !reviewed) return await playOpenEpisode(job, agent, seat, signal);
    seat.end(reviewed ?? { reason: PLAYED_OUT });
    return reviewed ?? { reason: PLAYED_OUT };
  } finally {
    seat.leave();
  }
}

export function takeSeat(job: Job, { settings }: Agent, logDir: string, onSpend?: SpendListener): Seat {
  const { session, agent, condition, suite, map, seed, replicate, planned, attempt } = job;
  const setup = {
    agent: agent.label,
    agent_settings: settings,
    condition,
    suite,
    maps: [map],
    seed,
    replicate,
    run: { planned, attempt },
  };
  return new Seat(logDir, session, setup, onSpend);
}

async function playOpenEpisode(job: Job, agent: Agent, seat: Seat, signal: AbortSignal): Promise<Ending> {
  const started = performance.now();
  const close = (ending: Ending): Ending => {
    // A baseline's rows are the same in every run, so they hold no time.
    if (job.agent.kind !== "baseline")
      seat.spend({ wall_seconds: Math.round(performance.now() - started) / 1000 });
    seat.end(ending);
    return ending;
  };
  let ending: Ending;
  try {
    ending = await agent.play(seat, signal);
  } catch (error) {
    try {
      close(INTERRUPTED);
    } catch {
      // The first error says more, and an episode with no `end` counts as interrupted all the same.
    }
    throw error;
  }
  return close(ending);
}
