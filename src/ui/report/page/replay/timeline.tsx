import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { Trace } from "../../../../trace/trace.js";
import { countsToward, ERROR_KINDS, type ErrorKind, VERDICT_COLOURS } from "../../../../trace/verdicts.js";

interface TimelineProps {
  trace: Trace;
  step: number;
  /** Of the longer episode, so that two timelines line up. */
  length: number;
  onSeek(step: number): void;
}

/** A lane for each rate: pale where a step counted toward it, and solid where that step was an error. */
export function Timeline({ trace, step, length, onSeek }: TimelineProps): VNode {
  const lanes = useMemo(() => ERROR_KINDS.map((kind) => laneOf(trace, kind)), [trace]);
  const steps = Math.min(step, trace.length);
  return (
    <div class="timeline">
      <div class="lane-names">
        {lanes.map(({ kind, eligible, erred }) => (
          <span key={kind} class={kind} title={`Errors so far, out of the steps that count toward ${kind}`}>
            {kind}{" "}
            <b>
              {erred.counts[steps]}/{eligible.counts[steps]}
            </b>
          </span>
        ))}
      </div>
      <div class="track">
        <svg class="lanes" viewBox={`-0.5 0 ${length + 1} 20`} preserveAspectRatio="none" aria-hidden="true">
          {lanes.map(({ kind, eligible, erred }, lane) => (
            <g
              key={kind}
              fill={VERDICT_COLOURS[kind]}
              stroke={VERDICT_COLOURS[kind]}
              transform={`translate(0 ${lane * 10})`}
            >
              <path class="eligible" d={eligible.path} />
              <path class="erred" d={erred.path} />
            </g>
          ))}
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

/** The steps that pass a test: their outline, and how many there are up to each step. */
interface Runs {
  path: string;
  counts: number[];
}

function laneOf(trace: Trace, kind: ErrorKind): { kind: ErrorKind; eligible: Runs; erred: Runs } {
  const runsOf = (test: (step: number) => boolean): Runs => {
    const runs = { path: "", counts: [0] };
    for (let step = 1, wasIn = false; step <= trace.length + 1; step++) {
      const isIn = step <= trace.length && countsToward(trace.chargeAt(step), kind) && test(step);
      if (isIn !== wasIn) runs.path += isIn ? `M${step - 0.5} 9V1` : `H${step - 0.5}V9Z`;
      runs.counts.push(runs.counts.at(-1)! + Number(isIn));
      wasIn = isIn;
    }
    return runs;
  };
  return { kind, eligible: runsOf(() => true), erred: runsOf((step) => trace.isErrorAt(step)) };
}
