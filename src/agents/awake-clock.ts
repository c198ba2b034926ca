// No process is told of Ctrl-Z's end or a machine's sleep on every system, so they are known by missed ticks.

const TICK_MS = 100;
const LONGEST_GAP_MS = 500;

let awake = 0;
let lastReading: number | undefined;

/** Like `performance.now()`, less the time for which this process was suspended. Limits on an agent use it. */
export function awakeMs(): number {
  const now = performance.now();
  if (lastReading === undefined) setInterval(awakeMs, TICK_MS).unref();
  const gap = now - (lastReading ?? now);
  lastReading = now;
  awake += gap > LONGEST_GAP_MS ? TICK_MS : gap;
  return awake;
}
