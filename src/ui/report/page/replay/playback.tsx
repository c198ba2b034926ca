import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { thousands } from "../../../../evaluate/format/wording.js";
import type { Trace } from "../../../../trace/trace.js";
import { wholeSetting } from "../route.js";
import { useKeys } from "./keys.js";

const SPEEDS = [2, 6, 20, 100];
const FRAMES_A_SECOND = 20;

export interface Playback {
  /** A step is shown as it is made, so one more than `length` shows what the last led to. */
  step: number;
  length: number;
  isPlaying: boolean;
  /** Steps a second. */
  speed: number;
  previousError: number | undefined;
  nextError: number | undefined;
  /** Goes to a step, if one is given, and stops there. */
  seek(step: number | undefined): void;
  toggle(): void;
  setSpeed(speed: number): void;
}

/** One clock for all the episodes on screen. `asked` is what the address says. With `stops`, the jumps go to those errors alone. */
export function usePlayback(
  traces: readonly Trace[],
  asked: { step?: string },
  stops?: Set<number>,
): Playback {
  const length = Math.max(...traces.map((trace) => trace.length));
  const end = length + 1;
  const [position, setPosition] = useState(() => wholeSetting(asked.step, end));
  const [wantsToPlay, setPlaying] = useState(false);
  const [speed, setSpeed] = useState(SPEEDS[1]!);
  const step = Math.min(position, end);
  const isPlaying = wantsToPlay && step < end;
  useLayoutEffect(() => setPosition(wholeSetting(asked.step, end)), [asked, end]);
  useEffect(() => {
    if (!isPlaying) return;
    const stride = Math.ceil(speed / FRAMES_A_SECOND);
    const timer = setInterval(() => setPosition((at) => at + stride), (1000 * stride) / speed);
    return () => clearInterval(timer);
  }, [isPlaying, speed]);

  const errorFrom = (direction: number): number | undefined => {
    for (let at = step + direction; at > 0 && at <= length; at += direction) {
      if (stops ? stops.has(at) : traces.some((trace) => trace.isErrorAt(at))) return at;
    }
    return undefined;
  };
  return {
    step,
    length,
    isPlaying,
    speed,
    setSpeed,
    previousError: errorFrom(-1),
    nextError: errorFrom(1),
    seek(to) {
      setPlaying(false);
      if (to !== undefined) setPosition(Math.max(0, Math.min(to, end)));
    },
    toggle() {
      if (step === end) setPosition(0);
      setPlaying(!isPlaying);
    },
  };
}

export function Controls({ playback, link }: { playback: Playback; link: string }): VNode {
  const { step, length, isPlaying, speed, previousError, nextError, seek, toggle, setSpeed } = playback;
  useKeys({
    " ": toggle,
    ArrowLeft: () => seek(step - 1),
    ArrowRight: () => seek(step + 1),
    Home: () => seek(0),
    End: () => seek(length + 1),
    p: () => seek(previousError),
    n: () => seek(nextError),
  });
  // Not `disabled`, which would drop the keyboard's place on reaching the last error.
  const jump = (name: string, text: string, to: number | undefined): VNode => (
    <button type="button" aria-label={name} aria-disabled={to === undefined} onClick={() => seek(to)}>
      {text}
    </button>
  );
  return (
    <div class="controls">
      <div class="buttons">
        <button type="button" class="primary" onClick={toggle}>
          {isPlaying ? "Pause" : "Play"}
        </button>
        {jump("Previous step", "←", step > 0 ? step - 1 : undefined)}
        {jump("Next step", "→", step <= length ? step + 1 : undefined)}
        {jump("Previous error", "« Error", previousError)}
        {jump("Next error", "Error »", nextError)}
      </div>
      <div class="buttons">
        <a class="step" href={link} title="A link to this step">
          Step {thousands(Math.min(step, length))} of {thousands(length)}
        </a>
        <select
          aria-label="Speed"
          value={speed}
          onChange={(event) => setSpeed(Number(event.currentTarget.value))}
        >
          {SPEEDS.map((choice) => (
            <option key={choice} value={choice}>
              {choice} steps/s
            </option>
          ))}
        </select>
      </div>
    </div>
  );
}
