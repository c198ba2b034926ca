import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { ERROR_KINDS } from "../../../../evaluate/stats/fits.js";
import type { Verdict } from "../../../../metric/verdict.js";
import { countsToward } from "./error-marks.js";
import type { Reel } from "./reel.js";

interface TimelineProps {
  reel: Reel;
  step: number;
  /** Of the longer episode, so that two timelines line up. */
  length: number;
  onSeek(step: number): void;
}

/** A lane for each rate: pale where a step counted toward it, and solid where that step was an error. */
export function Timeline({ reel, step, length, onSeek }: TimelineProps): VNode {
  const lanes = useMemo(
    () =>
      ERROR_KINDS.map((kind, lane) => (
        <g key={kind} class={kind} transform={`translate(0 ${lane * 10})`}>
          <path class="eligible" d={runsOf(reel.verdicts, (verdict) => countsToward(verdict, kind))} />
          <path
            class="erred"
            d={runsOf(reel.verdicts, (verdict) => verdict.error && countsToward(verdict, kind))}
          />
        </g>
      )),
    [reel],
  );
  const sofar = reel.verdicts.slice(0, step);
  return (
    <div class="timeline">
      <div class="lane-names">
        {ERROR_KINDS.map((kind) => {
          const eligible = sofar.filter((verdict) => countsToward(verdict, kind));
          return (
            <span key={kind} class={kind} title={`Errors so far, out of the steps that count toward ${kind}`}>
              {kind}{" "}
              <b>
                {eligible.filter(({ error }) => error).length}/{eligible.length}
              </b>
            </span>
          );
        })}
      </div>
      <div class="track">
        <svg class="lanes" viewBox={`-0.5 0 ${length + 1} 20`} preserveAspectRatio="none" aria-hidden="true">
          {lanes}
          <line class="playhead" x1={step} x2={step} y1="-2" y2="22" />
        </svg>
        <input
          type="range"
          aria-label="Step"
          min={0}
          max={length}
          value={step}
          style={{ paddingInline: `${50 / (length + 1)}%` }}
          onInput={(event) => onSeek(event.currentTarget.valueAsNumber)}
        />
      </div>
    </div>
  );
}

function runsOf(verdicts: readonly Verdict[], test: (verdict: Verdict) => boolean): string {
  let path = "";
  for (let first = 0; first < verdicts.length; first++) {
    if (!test(verdicts[first]!)) continue;
    let end = first;
    while (end < verdicts.length && test(verdicts[end]!)) end += 1;
    path += `M${first + 0.5} 1H${end + 0.5}V9H${first + 0.5}Z`;
    first = end;
  }
  return path;
}
