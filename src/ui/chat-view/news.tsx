import type { VNode } from "preact";
import { listed } from "../../common/text.js";
import type { ViewState } from "../../mcp/view/state.js";
import type { SceneTask } from "../../trace/scene.js";
import type { Caption, Step } from "../../trace/verdicts.js";
import {
  AIM,
  describeBlocked,
  describeEnding,
  describeOutcome,
  describePlace,
  describeScore,
  describeSuiteEnd,
  explainError,
} from "../playing.js";
import { VerdictNote } from "../web/map.js";
import { type GameProps, toggleRules } from "./keys.js";

const MOST_SPANS_NAMED = 4;

export function Notice({ text }: { text: string | undefined }): VNode | null {
  return text === undefined ? null : (
    <p id="notice" role="alert">
      {text}
    </p>
  );
}

export function WhoPlays({ state, remote }: GameProps): VNode {
  const { episode, current, open, player } = state;
  return (
    <div id="player" class={player}>
      <p>
        {describePlayer(state)}{" "}
        {episode !== current && open.includes(current) && (
          <button type="button" class="link" onClick={() => remote.show(current)}>
            Map {current} is in progress
          </button>
        )}
      </p>
      <button type="button" onClick={toggleRules}>
        Rules
      </button>
    </div>
  );
}

function describePlayer({ player, status, modelSteps }: ViewState): string {
  const isOpen = status === "open";
  if (!player) return isOpen ? "Nobody has moved yet." : "Nobody moved.";
  if (player === "agent")
    return isOpen ? "The model is playing. You are watching." : "The model played this map.";
  const you = isOpen ? "You are playing." : "You played this map.";
  if (modelSteps.length === 0) return you;
  const spans = modelSteps.map(({ first, last }) => (first === last ? `${first}` : `${first}–${last}`));
  const named = spans.length > MOST_SPANS_NAMED ? [...spans.slice(0, MOST_SPANS_NAMED), "more"] : spans;
  const steps = /^\d+$/.test(spans.join()) ? "step" : "steps";
  return `${you} It counts as yours, with the model's ${steps} ${listed(named, "and")} (dotted).`;
}

/** An error's caption, which says so if the step was the model's on a person's map. */
export function captionIn({ modelSteps }: ViewState, mistake: Step): Caption {
  const caption = explainError(mistake);
  const isModels = modelSteps.some(({ first, last }) => first <= mistake.step && mistake.step <= last);
  return isModels ? { ...caption, headline: `${caption.headline}, by the model` } : caption;
}

interface NewsProps {
  state: ViewState;
  mistake: Step | undefined;
  found: SceneTask | undefined;
}

export function News({ state, mistake, found }: NewsProps): VNode {
  const { status, latest, score, replayed, remaining, open, episode, episodes, scene } = state;
  const isLive = status === "open" && !replayed;
  return (
    <div role="status">
      {mistake && <VerdictNote {...captionIn(state, mistake)} />}
      {found && <p>{describePlace(found, scene)}</p>}
      {isLive && !mistake && <p class="bad">{describeBlocked(state)}</p>}
      {isLive && <p>{describeOutcome(latest)}</p>}
      {isLive && latest.step === 0 && (
        <p class="faint">
          {AIM}
          {!state.player && " Make a move, and this map is yours."}
        </p>
      )}
      {status !== "open" && (
        <p>
          <strong class={status === "success" ? "good" : "bad"}>{describeEnding(status, latest.step)}</strong>
          {remaining === 0 && open.length === 0 && ` ${describeSuiteEnd(episode, episodes)}`}
        </p>
      )}
      {(score && latest.step > 0 ? describeScore(score) : []).map(({ label, rate, count }) => (
        <p key={label}>
          {label}: {rate} <span class="faint">({count})</span>
        </p>
      ))}
    </div>
  );
}
