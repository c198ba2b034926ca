import type { VNode } from "preact";
import type { Verdict } from "../../../../metric/verdict.js";
import { VERDICT_COLOURS } from "../../verdict-colours.js";
import type { Pose } from "./reel.js";

// Each points up from the middle of a cell, and is turned into place.
const STRAIGHT = "M-.07-.24V-.5H-.22L0-.84 .22-.5H.07V-.24Z";
/** A quarter turn to the right, which ends pointing where the agent would then face. */
const TURN = "M.16-.04V-.14Q.16-.43 .45-.43H.54V-.57L.86-.36 .54-.15V-.29H.45Q.3-.29 .3-.14V-.04Z";
const STRUCK =
  "M-.05-.2V-.36H.05V-.2ZM0-.5l.13 .13 .09-.09-.13-.13 .13-.13-.09-.09-.13 .13-.13-.13-.09 .09 .13 .13-.13 .13 .09 .09Z";

const PLACES: Record<string, { turn: number; path: string; mirrored?: true }> = {
  up: { turn: 0, path: STRAIGHT },
  right: { turn: 90, path: STRAIGHT },
  down: { turn: 180, path: STRAIGHT },
  left: { turn: 270, path: STRAIGHT },
  forward: { turn: 0, path: STRAIGHT },
  turn_right: { turn: 0, path: TURN },
  turn_left: { turn: 0, path: TURN, mirrored: true },
};

/** From where the agent stood: an arrow for each acceptable move, and a cross for the one that it made. */
export function Arrows({ verdict, from }: { verdict: Verdict; from: Pose }): VNode {
  const taken = verdict.action === null ? undefined : PLACES[verdict.action]!;
  const takenTurn = taken?.path === TURN ? (taken.mirrored ? 270 : 90) : taken?.turn;
  return (
    <g transform={`translate(${from.x} ${-from.y}) rotate(${from.heading * 90})`}>
      {taken && <path class="taken" d={STRUCK} transform={`rotate(${takenTurn})`} />}
      {verdict.acceptable.map((move) => {
        const { turn, path, mirrored } = PLACES[move]!;
        return (
          <path
            key={move}
            class="acceptable"
            fill={VERDICT_COLOURS.acceptable}
            data-move={move}
            d={path}
            transform={`rotate(${turn}) scale(${mirrored ? -1 : 1} 1)`}
          />
        );
      })}
    </g>
  );
}
