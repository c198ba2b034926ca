import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { wholeSetting } from "../route.js";
import type { Reel } from "./reel.js";

export const SPEEDS = [2, 6, 20, 100];
const FRAMES_A_SECOND = 20;

export interface Playback {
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

/** One clock for all the episodes on screen. `asked` is what the address says. */
export function usePlayback(reels: readonly Reel[], asked: { step?: string }): Playback {
  const length = Math.max(...reels.map(({ verdicts }) => verdicts.length));
  const [position, setPosition] = useState(() => wholeSetting(asked.step, length));
  const [wantsToPlay, setPlaying] = useState(false);
  const [speed, setSpeed] = useState(SPEEDS[1]!);
  const step = Math.min(position, length);
  const isPlaying = wantsToPlay && step < length;
  useLayoutEffect(() => setPosition(wholeSetting(asked.step, length)), [asked, length]);
  useEffect(() => {
    if (!isPlaying) return;
    const stride = Math.ceil(speed / FRAMES_A_SECOND);
    const timer = setInterval(() => setPosition((at) => at + stride), (1000 * stride) / speed);
    return () => clearInterval(timer);
  }, [isPlaying, speed]);

  const errorFrom = (direction: number): number | undefined => {
    for (let at = step + direction; at > 0 && at <= length; at += direction) {
      if (reels.some(({ verdicts }) => verdicts[at - 1]?.error)) return at;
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
      if (to !== undefined) setPosition(Math.max(0, Math.min(to, length)));
    },
    toggle() {
      if (step === length) setPosition(0);
      setPlaying(!isPlaying);
    },
  };
}
