import { SingleBar } from "cli-progress";
import { say } from "../terminal.js";

/** Without a terminal, a line comes at each tenth of the way, but no more often than this. */
const LEAST_PAUSE_MS = 5_000;
const MOST_PAUSE_MS = 300_000;

interface Progress {
  /** Counts one more episode. */
  advance(): void;
  /** Says something without tearing the bar. */
  tell(message: string): void;
  stop(): void;
}

/** Shows on stderr how far a run is: a bar on a terminal, and a few plain lines anywhere else. */
export function showProgress(total: number): Progress {
  const started = performance.now();
  let done = 0;
  const status = (): string => {
    const secondsLeft = (((performance.now() - started) / done) * (total - done)) / 1000;
    return `${done}/${total} episodes${done > 0 && done < total ? `, about ${duration(secondsLeft)} left` : ""}`;
  };

  if (process.stderr.isTTY && process.env.TERM !== "dumb") {
    // Left alone, the library turns line wrapping off, and a killed run would leave it so.
    const bar = new SingleBar({
      format: "[{bar}] {status}",
      barsize: 30,
      clearOnComplete: true,
      linewrap: true,
    });
    bar.start(total, 0, { status: status() });
    return {
      advance: () => bar.update(++done, { status: status() }),
      tell(message) {
        bar.stop();
        say(message);
        bar.start(total, done, { status: status() });
      },
      stop: () => bar.stop(),
    };
  }

  let last = { time: started, done };
  return {
    advance() {
      done += 1;
      const pause = performance.now() - last.time;
      if (pause < (done - last.done >= total / 10 ? LEAST_PAUSE_MS : MOST_PAUSE_MS)) return;
      last = { time: performance.now(), done };
      say(status());
    },
    tell: say,
    stop: () => {},
  };
}

function duration(seconds: number): string {
  if (seconds < 90) return `${Math.ceil(seconds)} s`;
  return seconds < 90 * 60 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}
