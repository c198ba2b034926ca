import type { VNode } from "preact";
import { COUNTS_TOWARD } from "../../../../evaluate/format/wording.js";
import { ERROR_KINDS, type ErrorKind } from "../../../../evaluate/stats/fits.js";
import type { Verdict } from "../../../../metric/verdict.js";
import { VERDICT_COLOURS } from "../../verdict-colours.js";
import type { Reel } from "./reel.js";

/** Each has its own shape and its own corner of a cell, so colour is never needed. */
const MARKS: Record<ErrorKind, string> = {
  exploration: "m-.42-.3a.12 .12 0 1 0 .24 0a.12 .12 0 1 0-.24 0",
  exploitation: "m.3-.45l.15 .15-.15 .15-.15-.15z",
};

export function countsToward({ state }: Verdict, kind: ErrorKind): boolean {
  return COUNTS_TOWARD[state] === kind || COUNTS_TOWARD[state] === "both";
}

/** The cells from which the errors so far were made. */
export function ErrorMarks({ reel, step }: { reel: Reel; step: number }): VNode {
  const errors = reel.verdicts.slice(0, step).filter(({ error }) => error);
  return (
    <>
      {ERROR_KINDS.map((kind) => {
        const poses = errors
          .filter((error) => countsToward(error, kind))
          .map((error) => reel.poses[error.step - 1]!);
        const cells = new Set(poses.map(({ x, y }) => `M${x} ${-y}`));
        return (
          <path
            key={kind}
            class="mark"
            fill={VERDICT_COLOURS[kind]}
            d={[...cells].map((cell) => cell + MARKS[kind]).join("")}
          />
        );
      })}
    </>
  );
}
