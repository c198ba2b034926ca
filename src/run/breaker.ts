import { existsSync } from "node:fs";
import { digest } from "../common/digest.js";
import { InputError } from "../common/errors.js";
import { INTERRUPTED, type LoggedEnding } from "../log/endings.js";
import type { History } from "../log/history.js";
import { logPath } from "../log/location.js";
import { readLog } from "../log/reader.js";
import type { Executor } from "./executor.js";
import type { RunFolder } from "./folder.js";
import type { Job } from "./job.js";

const MOST_BARREN_FAULTS = 5;
/** Faults that come of what one conversation holds, and so say nothing of the next. */
const OF_ONE_CONVERSATION = ["content_filter", "refused"];

/**
 * Decides when faults are more than their episodes' own: when the set-up is wrong, or a provider is down.
 * It goes by the logs, so it makes no difference where or when an episode was played.
 */
export class Breaker {
  private readonly streaks = new Map<string, number>();
  /** The agents, each under one condition, that a log shows to have answered. */
  private readonly answered = new Set<string>();
  /** The logs that may show more than when they were last read. */
  private readonly unread: Set<string>;
  private readonly underWay = new Set<string>();

  constructor(
    private readonly folder: RunFolder,
    private readonly tell: (message: string) => void,
  ) {
    this.unread = new Set(folder.logs.values());
  }

  hasStopped(label: string): boolean {
    return this.streaks.get(label) === MOST_BARREN_FAULTS;
  }

  /** The same executor, which stops the run over what looks like the set-up, unless the agent has answered. */
  checkingSetup(executor: Executor): Executor {
    return {
      ...executor,
      play: async (job, signal, onSpend) => {
        const path = this.logOf(job);
        this.underWay.add(path);
        const ending = await executor.play(job, signal, onSpend);
        this.underWay.delete(path);
        this.unread.add(path);
        if (ending.suspects_setup && !this.hasAnswered(job)) throw new InputError(ending.detail);
        return ending;
      },
    };
  }

  /** The same, and it notices an agent whose episodes keep ending in a fault with no step gained. */
  watching(executor: Executor): Executor {
    const { play } = this.checkingSetup(executor);
    return {
      ...executor,
      play: async (job, signal, onSpend) => {
        const steps = (): number => historyIn(this.logOf(job))?.episodes[0]?.actions.length ?? 0;
        const before = steps();
        const ending = await play(job, signal, onSpend);
        if (!this.isBesideThePoint(job, ending))
          this.count(job.agent.label, ending.fault === true && steps() === before);
        return ending;
      },
    };
  }

  private isBesideThePoint(job: Job, { reason, suspects_setup }: LoggedEnding): boolean {
    if (reason === INTERRUPTED.reason) return true;
    return OF_ONE_CONVERSATION.includes(reason) && !suspects_setup && this.hasAnswered(job);
  }

  private count(label: string, isBarren: boolean): void {
    if (this.hasStopped(label)) return;
    this.streaks.set(label, isBarren ? (this.streaks.get(label) ?? 0) + 1 : 0);
    if (!this.hasStopped(label)) return;
    this.tell(
      `warning: ${label} is played no further: ${MOST_BARREN_FAULTS} episodes in a row ended in a fault, with no step gained.`,
    );
  }

  private hasAnswered(job: Job): boolean {
    const own = historyIn(this.logOf(job));
    if (!own) return false;
    const arm = armOf(own);
    for (const path of [this.logOf(job), ...this.underWay, ...this.unread]) {
      if (this.answered.has(arm)) break;
      this.unread.delete(path);
      const history = historyIn(path);
      const episode = history?.episodes[0];
      if (episode?.actions.length || episode?.usage.output_tokens) this.answered.add(armOf(history!));
    }
    return this.answered.has(arm);
  }

  private logOf({ session }: Job): string {
    return logPath(this.folder.logDir, session);
  }
}

/** The folder may hold anything, and a file that is no sound log shows nothing. */
function historyIn(path: string): History | undefined {
  try {
    return existsSync(path) ? readLog(path).history : undefined;
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

const armOf = ({ header }: History): string =>
  digest([header.agent, header.agent_settings, header.condition]);
