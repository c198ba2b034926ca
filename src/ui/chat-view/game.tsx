import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Totals, ViewState } from "../../mcp/view/state.js";
import { describeTask, GOAL_MARK, type Scene, tasksByUrgency } from "../../trace/scene.js";
import {
  bearingOf,
  CHARGES,
  CLOCKWISE,
  captionOf,
  type Step,
  VERDICT_COLOURS,
} from "../../trace/verdicts.js";
import { WORLDS } from "../../worlds/registry.js";
import {
  type ArrowKey,
  arrowKeyOf,
  describeEnding,
  describeOutcome,
  describeScore,
  HOW_TO_PLAY,
} from "../playing.js";
import { Icon, TaskSign, VerdictNote } from "../web/map.js";
import { Board, openWays } from "./board.js";
import type { Remote } from "./remote.js";

const PLAYERS = { human: "You", agent: "The model" };

interface GameProps {
  state: ViewState;
  remote: Remote;
}

export function Game({ state, remote }: GameProps): VNode {
  const { scene, episode, episodes, latest, replayed, picture, mistakes, totals, status } = state;
  const last = mistakes?.latest.at(-1);
  const mistake = replayed ?? (last?.step === latest.step && status === "open" ? last : undefined);
  const world = WORLDS[state.world];
  const go = (arrow: ArrowKey, isHeld = false): void => {
    const action = world.arrowKeys[arrow];
    if (!action) return;
    if (replayed) return void remote.show(episode);
    // A held key neither runs ahead of what is shown nor spends the budget on a wall.
    if (isHeld && (remote.isBusy || !openWays(scene).includes(CLOCKWISE[bearingOf(world, action, scene)]!)))
      return;
    remote.move(action);
  };
  useWindowEvent("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "Escape" && replayed) remote.show(episode);
    const arrow = arrowKeyOf(event.key.toLowerCase().replace("arrow", ""));
    if (!arrow) return;
    event.preventDefault();
    go(arrow, event.repeat);
  });
  return (
    <main>
      <header>
        <h1>
          Goal <span id="goal">{scene.goal}</span>
        </h1>
        <span id="step">{replayed ? `Before step ${replayed.step}` : `Step ${latest.step}`}</span>
        <nav id="maps" aria-label="Maps of this chat">
          <button
            type="button"
            aria-label="Earlier map"
            disabled={episode === 1}
            onClick={() => remote.show(episode - 1)}
          >
            ‹
          </button>
          <span>Map {episode}</span>
          <button
            type="button"
            aria-label="Later map"
            disabled={episode === episodes}
            onClick={() => remote.show(episode + 1)}
          >
            ›
          </button>
        </nav>
      </header>
      <div id="stage" style={mistake && { "--glow": VERDICT_COLOURS[CHARGES[mistake.state]] }}>
        {picture && <img id="picture" alt="What you see ahead" src={`data:image/png;base64,${picture}`} />}
        <Board state={state} go={go} />
      </div>
      <div id="news" role="status">
        <News state={state} mistake={mistake} />
      </div>
      <aside>
        <Controls state={state} remote={remote} go={go} />
        <Tasks scene={scene} />
      </aside>
      <Mistakes state={state} remote={remote} />
      {totals.length > 0 && <Standing totals={totals} />}
    </main>
  );
}

function useWindowEvent<Name extends keyof WindowEventMap>(
  name: Name,
  listener: (event: WindowEventMap[Name]) => void,
): void {
  useLayoutEffect(() => {
    addEventListener(name, listener);
    return () => removeEventListener(name, listener);
  });
}

function Controls({ state, remote, go }: GameProps & { go(arrow: ArrowKey): void }): VNode {
  const { world, status, replayed, open, remaining, episode } = state;
  const isLive = status === "open" && !replayed;
  // A sandboxed frame may open no dialog, so the button itself asks.
  const [isAsking, setAsking] = useState(false);
  const [hasKeys, setHasKeys] = useState(document.hasFocus());
  useWindowEvent("focus", () => setHasKeys(true));
  useWindowEvent("blur", () => setHasKeys(false));
  const giveUp = ({ currentTarget }: { currentTarget: HTMLElement }): void => {
    currentTarget.focus();
    if (isAsking) remote.next(true);
    setAsking(!isAsking);
  };
  const next = (): void => {
    remote.next(false);
    document.getElementById("map")!.focus();
  };
  const question = open.length > 1 ? `End all ${open.length} open maps?` : "Really?";
  return (
    <>
      <div id="controls">
        <div id="pad">
          {(["up", "left", "down", "right"] as const).map((arrow, index) => {
            const action = WORLDS[world].arrowKeys[arrow];
            return (
              <button
                key={arrow}
                type="button"
                aria-label={action?.replace("_", " ") ?? arrow}
                disabled={!isLive || !action}
                onClick={() => go(arrow)}
              >
                {"↑←↓→"[index]}
              </button>
            );
          })}
        </div>
        <div id="choices">
          {status !== "open" && (remaining !== 0 || open.length > 0) && (
            <button id="next" type="button" class="primary" onClick={next}>
              Next map
            </button>
          )}
          {isLive && (
            <button type="button" onClick={giveUp} onBlur={() => setAsking(false)}>
              {isAsking ? question : "Give up"}
            </button>
          )}
          {replayed && (
            <button type="button" onClick={() => remote.show(episode)}>
              Back
            </button>
          )}
        </div>
      </div>
      <p id="hint">
        {hasKeys
          ? "Move with the arrow keys, WASD or hjkl, or by clicking."
          : "Click the map to play by keyboard, or use the buttons."}
      </p>
    </>
  );
}

function News({ state, mistake }: { state: ViewState; mistake: Step | undefined }): VNode {
  const { status, latest, score, replayed, remaining, open } = state;
  if (status === "open" || replayed) {
    return (
      <>
        {mistake ? <VerdictNote {...captionOf(mistake)} /> : <p class="bad">{latest.invalid}</p>}
        {!replayed && <p>{describeOutcome(latest)}</p>}
        {latest.step === 0 && <p class="faint">{HOW_TO_PLAY}</p>}
      </>
    );
  }
  return (
    <>
      <p>
        <strong class={status === "success" ? "good" : "bad"}>{describeEnding(status, latest.step)}</strong>
        {remaining === 0 && open.length === 0 && " That was the last map."}
      </p>
      {(score ? describeScore(score) : []).map(({ label, rate, count }) => (
        <p key={label}>
          {label}: {rate} <span class="faint">({count})</span>
        </p>
      ))}
    </>
  );
}

function Tasks({ scene }: { scene: Scene }): VNode {
  const found = tasksByUrgency(scene).map((task) => ({ ...task, note: describeTask(task) }));
  const goal = {
    name: scene.goal,
    mark: GOAL_MARK,
    state: "unseen" as const,
    note: "the goal: not found yet",
  };
  return (
    <section aria-labelledby="tasks-title">
      <h2 id="tasks-title">Tasks found</h2>
      <ul id="tasks">
        {(found[0]?.name === goal.name ? found : [goal, ...found]).map((task) => (
          <li key={task.name} class={task.state}>
            <Icon>
              <TaskSign {...task} />
            </Icon>
            <span>
              <bdi>{task.name}</bdi>
              <small>{task.note}</small>
            </span>
          </li>
        ))}
      </ul>
    </section>
  );
}

function Mistakes({ state: { mistakes, replayed, episode }, remote }: GameProps): VNode | null {
  if (!mistakes?.count) return null;
  const { count, latest } = mistakes;
  return (
    <section id="review" aria-labelledby="review-title">
      <h2 id="review-title">
        Errors ({count > latest.length && `the last ${latest.length} of `}
        {count}): choose one to see it again
      </h2>
      <ol id="mistakes">
        {latest.toReversed().map(({ step, ...mistake }) => {
          const { headline, detail } = captionOf({ step, ...mistake });
          return (
            <li key={step}>
              <button
                type="button"
                aria-current={step === replayed?.step ? "step" : undefined}
                onClick={() => remote.show(episode, step)}
              >
                {headline}. <span class="faint">{detail}</span>
              </button>
            </li>
          );
        })}
      </ol>
    </section>
  );
}

function Standing({ totals }: { totals: Totals[] }): VNode {
  const rated = totals.map(({ rates }) => (rates ? describeScore(rates) : []));
  return (
    <section id="standing" aria-labelledby="totals-title">
      <h2 id="totals-title">Finished maps in this chat</h2>
      <table>
        <thead>
          <tr>
            <td />
            {["Solved", "Steps", ...rated[0]!.map(({ label }) => label)].map((label) => (
              <th key={label} scope="col">
                {label}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {totals.map(({ who, baseline, episodes, successes, steps }, row) => (
            <tr key={row} class={who === "baseline" ? "faint" : undefined}>
              <th scope="row">{who === "baseline" ? `Baseline ${baseline}, same maps` : PLAYERS[who]}</th>
              <td>
                {successes}/{episodes}
              </td>
              <td>{steps}</td>
              {rated[row]!.map(({ label, rate, count }) => (
                <td key={label} title={count}>
                  {rate}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
