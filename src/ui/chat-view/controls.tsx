import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { counted } from "../../common/text.js";
import type { ViewState } from "../../mcp/view/state.js";
import { WORLDS } from "../../worlds/registry.js";
import { askToGiveUp, describeMoves, inWords } from "../playing.js";
import { useWindowEvent } from "../web/window-event.js";
import { once } from "./clicks.js";
import { focusMap, type GameProps, go, hasNextMap } from "./keys.js";

const PAD = { up: "↑", left: "←", down: "↓", right: "→" } as const;
const ARROW_KEYS = Object.keys(PAD) as (keyof typeof PAD)[];

export function Controls(game: GameProps): VNode {
  const { state, remote } = game;
  const { world, status, replayed, episode, episodes, open } = state;
  const isLive = status === "open" && !replayed;
  const [hasKeys, setHasKeys] = useState(document.hasFocus());
  useWindowEvent("focus", () => setHasKeys(true));
  useWindowEvent("blur", () => {
    setHasKeys(false);
    if (remote.question) remote.cancel();
  });
  const next = open[0] ?? episodes + 1;
  return (
    <div id="controls">
      <div id="pad" hidden={status !== "open"}>
        {ARROW_KEYS.map((arrow) => {
          const action = WORLDS[world].arrowKeys[arrow];
          return (
            <button
              key={arrow}
              type="button"
              aria-label={inWords(action ?? arrow)}
              disabled={!isLive || !action}
              onClick={() => go(game, arrow)}
            >
              {PAD[arrow]}
            </button>
          );
        })}
      </div>
      <div id="choices">
        {replayed && (
          <button type="button" onClick={once(() => remote.show(episode))}>
            Back
          </button>
        )}
        {hasNextMap(state) && (
          <button type="button" class="primary" onClick={once(() => remote.next())}>
            {next === episode + 1 ? "Next map" : `Go to map ${next}`}
          </button>
        )}
        {isLive && (
          <button type="button" onClick={once(() => remote.askToGiveUp())}>
            Give up
          </button>
        )}
      </div>
      <p id="hint">
        {hasKeys ? describeKeys(state) : "Click the map to use the keyboard, or use the buttons."}
      </p>
    </div>
  );
}

function describeKeys(state: ViewState): string {
  if (state.replayed) return "Arrows: other errors. Escape: back.";
  if (state.status === "open") return `Arrows, WASD or hjkl: ${describeMoves(WORLDS[state.world])}.`;
  return `${state.mistakes?.count ? "r: replay the errors. " : ""}${hasNextMap(state) ? "n: next map." : ""}`;
}

/** A sandboxed frame may open no dialog, so the question stands on the map, away from the button that asked it. */
export function Question({ state, remote }: GameProps): VNode {
  const question = remote.question!;
  const no = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => {
    no.current!.focus();
    return () => void (document.hasFocus() && focusMap());
  }, []);
  const { latest, player, open } = state;
  const isModels = player === "agent";
  const inherited =
    isModels && latest.step > 0
      ? `, with the model's ${counted(latest.step, "step")} and any errors in them`
      : "";
  const [title, cost, yes] = question.giveUp
    ? [askToGiveUp(open.length), costOfGivingUp(state, inherited), "Yes, give up"]
    : [
        "Take over the model's map?",
        `It will count as yours${inherited}.`,
        `Take over: ${inWords(question.direction)}`,
      ];
  return (
    <div id="question" role="alertdialog" aria-labelledby="asked" aria-describedby="cost">
      <strong id="asked">{title}</strong>
      <p id="cost">{cost}</p>
      <button ref={no} type="button" class="primary" onClick={once(() => remote.cancel())}>
        {isModels ? "Keep watching" : "Play on"}
      </button>
      <button type="button" aria-keyshortcuts="y" onClick={once(() => remote.confirm())}>
        {yes}
      </button>
    </div>
  );
}

function costOfGivingUp({ open, latest }: ViewState, inherited: string): string {
  if (open.length > 1) return "Each that has a move will count as your failure, even if the model made it.";
  return latest.step === 0
    ? "With no move, it counts for nobody."
    : `It will count as your failure${inherited}.`;
}

/** It fades in only if the host is slow. */
export function PendingMoves({ state, remote }: GameProps): VNode | null {
  const { arrowKeys } = WORLDS[state.world];
  const signs = remote.pendingMoves.map((move) => PAD[ARROW_KEYS.find((key) => arrowKeys[key] === move)!]);
  if (signs.length === 0) return null;
  return (
    <p id="pending">
      Sending {signs.join(" ")}
      {signs.length > 1 && <span class="faint"> (Escape drops those that wait)</span>}
    </p>
  );
}
