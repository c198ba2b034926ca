import { existsSync } from "node:fs";
import { INTERRUPTED } from "../log/endings.js";
import { logPath } from "../log/location.js";
import { readLog } from "../log/reader.js";
import type { Executor } from "./executor.js";

const MOST_BARREN_FAULTS = 5;

/** Notices an agent whose episodes keep ending in a fault with no step gained, as when its provider is down. */
export class Breaker {
  private readonly streaks = new Map<string, number>();

  constructor(
    private readonly logDir: string,
    private readonly tell: (message: string) => void,
  ) {}

  hasStopped(label: string): boolean {
    return this.streaks.get(label) === MOST_BARREN_FAULTS;
  }

  /** The same executor, with its endings counted. */
  watching(executor: Executor): Executor {
    return {
      ...executor,
      play: async (job, signal, onSpend) => {
        const before = this.stepsIn(job.session);
        const ending = await executor.play(job, signal, onSpend);
        if (ending.reason !== INTERRUPTED.reason)
          this.count(job.agent.label, ending.fault === true && this.stepsIn(job.session) === before);
        return ending;
      },
    };
  }

  private count(label: string, isBarren: boolean): void {
    if (this.hasStopped(label)) return;
    this.streaks.set(label, isBarren ? (this.streaks.get(label) ?? 0) + 1 : 0);
    if (!this.hasStopped(label)) return;
    this.tell(
      `warning: ${label} is played no further: ${MOST_BARREN_FAULTS} episodes in a row ended in a fault, with no step gained.`,
    );
  }

  private stepsIn(session: string): number {
    const path = logPath(this.logDir, session);
    return existsSync(path) ? (readLog(path).history?.episodes[0]?.actions.length ?? 0) : 0;
  }
}
