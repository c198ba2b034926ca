import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { thousands } from "../../../../evaluate/format/wording.js";
import { type Playback, SPEEDS } from "./use-playback.js";

export function Controls({ playback, link }: { playback: Playback; link: string }): VNode {
  const { step, length, isPlaying, speed, previousError, nextError, seek, toggle, setSpeed } = playback;
  useKeys({
    " ": toggle,
    ArrowLeft: () => seek(step - 1),
    ArrowRight: () => seek(step + 1),
    Home: () => seek(0),
    End: () => seek(length),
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
        {jump("Next step", "→", step < length ? step + 1 : undefined)}
        {jump("Previous error", "« Error", previousError)}
        {jump("Next error", "Error »", nextError)}
      </div>
      <div class="buttons">
        <a class="step" href={link} title="A link to this step">
          Step {thousands(step)} of {thousands(length)}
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

function useKeys(actions: Record<string, () => void>): void {
  useLayoutEffect(() => {
    const press = (event: KeyboardEvent): void => {
      const target = event.target as Element;
      // These keep their own use of the key.
      const isTaken = target.matches(event.key === " " ? "select, button, [type=checkbox]" : "select");
      const action = actions[event.key] ?? actions[event.key.toLowerCase()];
      if (!action || isTaken || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      action();
    };
    addEventListener("keydown", press);
    return () => removeEventListener("keydown", press);
  });
}
