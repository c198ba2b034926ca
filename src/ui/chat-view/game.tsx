import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { ViewState } from "../../mcp/view/state.js";
import { CHARGES, VERDICT_COLOURS } from "../../trace/verdicts.js";
import { Board } from "./board.js";
import { Controls, PendingMoves, Question } from "./controls.js";
import { type Finder, type GameProps, useKeys } from "./keys.js";
import { Mistakes, Tasks } from "./lists.js";
import { News, Notice, WhoPlays } from "./news.js";
import { Diagnosis, Rules, Standing } from "./results.js";

export function Game(game: GameProps): VNode {
  const { state, remote } = game;
  const { latest, replayed, picture, mistakes, status } = state;
  const last = mistakes?.latest.at(-1);
  const mistake = replayed ?? (last?.step === latest.step && status === "open" ? last : undefined);
  const finder = useFinder(state);
  const found = state.scene.tasks.find(({ name }) => name === finder.name);
  useKeys(game, finder);
  return (
    <main aria-busy={remote.isBusy}>
      <Heading {...game} />
      <WhoPlays {...game} />
      <div id="stage" style={mistake && { "--glow": VERDICT_COLOURS[CHARGES[mistake.state]] }}>
        {picture && <img id="picture" alt="What you see ahead" src={`data:image/png;base64,${picture}`} />}
        <Board {...game} found={found} />
        <PendingMoves {...game} />
        {remote.question && <Question {...game} />}
      </div>
      <div id="news">
        <Notice text={remote.notice} />
        <News state={state} mistake={mistake} found={found} />
        <Diagnosis state={state} />
      </div>
      <Controls {...game} />
      <Tasks scene={state.scene} finder={finder} />
      <Mistakes {...game} />
      <Standing state={state} />
      <Rules state={state} />
    </main>
  );
}

function useFinder({ session, episode, latest, replayed }: ViewState): Finder {
  const moment = `${session}.${episode} ${latest.step} ${replayed?.step}`;
  const [found, setFound] = useState<{ name: string | undefined; moment: string }>();
  return {
    name: found?.moment === moment ? found.name : undefined,
    find: (name) => setFound({ name, moment }),
  };
}

function Heading({ state: { scene, episode, episodes, latest, replayed }, remote }: GameProps): VNode {
  return (
    <header>
      <h1>
        Goal <span id="goal">{scene.goal}</span>
      </h1>
      <span id="step">{replayed ? `Before step ${replayed.step}` : `Step ${latest.step}`}</span>
      <nav id="maps" aria-label="Maps of this session">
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
  );
}
