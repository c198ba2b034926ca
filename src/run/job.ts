import type { Agent } from "../agents/agent.js";
import { awakeMs } from "../agents/awake-clock.js";
import { EpisodeContext } from "../agents/episode-context.js";
import { loadListPrice } from "../agents/price-table.js";
import { SuspectedSetupError } from "../agents/provider-error.js";
import { type AgentSpec, createAgent } from "../agents/registry.js";
import type { Condition } from "../conditions/condition.js";
import { type Flags, fileNamesOf, settingValue } from "../conditions/condition.js";
import { endedBy, endingOfAttempt, INTERRUPTED, type LoggedEnding, PLAYED_OUT } from "../log/endings.js";
import type { RunRecord, Spending, SuiteRecord } from "../log/records.js";
import type { ForageMap } from "../worlds/map.js";

/** One episode to play, as plain JSON: all that a thread or another machine needs. */
export interface Job extends RunRecord {
  /** Names the log. The same episode and attempt always have the same name. */
  session: string;
  agent: AgentSpec;
  flags: Flags;
  condition: Condition;
  suite: SuiteRecord;
  map: ForageMap;
  seed: string;
  replicate: number;
}

/** Hears of tokens and dollars as they are spent. */
export type SpendListener = (spent: Spending) => void;

/**
 * Plays a job from where its log in `logDir` stands, and closes it with an `end` record.
 * What it throws must stop the whole run.
 */
export async function playJob(
  job: Job,
  logDir: string,
  signal: AbortSignal,
  onSpend?: SpendListener,
): Promise<LoggedEnding> {
  if (signal.aborted) return INTERRUPTED;
  const agent = await createAgent(job.agent, job.flags, job.condition);
  const context = openContext(job, agent, logDir, onSpend);
  try {
    const { episode, header } = context;
    const ending = endingOfAttempt(episode, header, () => agent.review?.(logDir, job.session));
    if (ending.fault && episode.isOpen) return await playOpenEpisode(job, agent, context, signal);
    // A fault that came after the last move has left nothing to go on with.
    const result = ending.fault && agent.afterInterruption === "continue" ? PLAYED_OUT : ending;
    if (result !== episode.ending) context.end(result);
    return result;
  } finally {
    context.close();
  }
}

export function openContext(
  job: Job,
  { settings }: Agent,
  logDir: string,
  onSpend?: SpendListener,
): EpisodeContext {
  const { session, agent, condition, suite, map, seed, replicate, planned, attempt } = job;
  const setup = {
    agent: agent.label,
    agent_settings: settings,
    file_names: fileNamesOf(job.flags),
    condition,
    suite,
    maps: [map],
    seed,
    replicate,
    run: { planned, attempt },
  };
  return new EpisodeContext(logDir, session, setup, onSpend);
}

async function playOpenEpisode(
  job: Job,
  agent: Agent,
  context: EpisodeContext,
  signal: AbortSignal,
): Promise<LoggedEnding> {
  const price = settingValue("price", job.flags);
  if (price) context.notePrice(price);
  else context.listPrice = await loadListPrice(agent.billing);
  const started = awakeMs();
  const close = (ending: LoggedEnding): LoggedEnding => {
    // A baseline's rows are the same in every run, so they hold no time.
    if (job.agent.kind !== "baseline")
      context.spend({ wall_seconds: Math.round(awakeMs() - started) / 1000 });
    context.end(ending);
    return ending;
  };
  let ending: LoggedEnding;
  try {
    ending = await agent.play(context, signal);
  } catch (error) {
    if (error instanceof SuspectedSetupError)
      return close({ ...endedBy("refused", error.message), suspects_setup: true });
    try {
      close(INTERRUPTED);
    } catch {
      // The first error says more, and an episode with no `end` counts as interrupted all the same.
    }
    throw error;
  }
  return close(ending);
}
