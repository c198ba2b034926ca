import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { counted, printable } from "../../../../common/text.js";
import { describeAcceptable, errorKindOf } from "../../../../evaluate/format/wording.js";
import { SaveButton, type Sheet } from "../charts/save-svg.js";
import { GroupName } from "../group-name.js";
import { endingWords, Outcome } from "../outcome.js";
import { useReport } from "../store.js";
import { FirstPerson } from "./first-person.js";
import { MapView } from "./map-view.js";
import type { Reel } from "./reel.js";
import { TaskGraph } from "./task-graph.js";
import { Timeline } from "./timeline.js";
import type { Playback } from "./use-playback.js";

interface Remark {
  title: string;
  text: string;
  isError: boolean;
}

/** One episode at the playback's step. */
export function Panel({ reel, playback }: { reel: Reel; playback: Playback }): VNode {
  const { entry } = reel;
  const { label } = useReport().groups[entry.group]!;
  const panel = useRef<HTMLElement>(null);
  const game = reel.gameAt(playback.step);
  const { title, text, isError } = remarkOn(reel, game.steps);
  const sheet = (): Sheet => ({
    title: `${label} on ${printable(entry.map_id)}, step ${game.steps}`,
    pictures: [...panel.current!.querySelectorAll<SVGSVGElement>(".map, .graph")],
    legend: [{ text: title }, { text }],
  });
  return (
    <article ref={panel} class="card panel" aria-label={label}>
      <header class="heading">
        <div>
          <GroupName group={entry.group} />
          <p class="note" title={printable(entry.id)}>
            <Outcome entry={entry} /> {entry.steps} of {counted(entry.action_budget, "step")},{" "}
            {counted(entry.union_errors, "error")}
          </p>
        </div>
        <SaveButton name={`this step of ${label}`} sheet={sheet} />
      </header>
      <Timeline reel={reel} step={playback.step} length={playback.length} onSeek={playback.seek} />
      <p class={isError ? "verdict error" : "verdict"} aria-live={playback.isPlaying ? "off" : "polite"}>
        <b>{title}</b> {text}
      </p>
      <div class="stage">
        <MapView reel={reel} game={game} />
        <div class="beside">
          {reel.world.name === "voxel" && <FirstPerson game={game} />}
          <TaskGraph reel={reel} game={game} />
        </div>
      </div>
    </article>
  );
}

function remarkOn({ verdicts, events, entry, map }: Reel, step: number): Remark {
  const end = step === verdicts.length ? `The end: ${endingWords(entry)}.` : "";
  const verdict = verdicts[step - 1];
  if (!verdict) {
    return {
      title: "The start.",
      text: `The goal is ${printable(map.goal)}. ${events[0]}${end}`,
      isError: false,
    };
  }
  const { action, error, reason, acceptable } = verdict;
  return {
    title: `Step ${step}, ${action ?? "no direction"}: ${error ? errorKindOf(verdict) : "no"} error.`,
    text: `${reason} ${error ? `${describeAcceptable(acceptable)} ` : ""}${events[step]}${end}`,
    isError: error,
  };
}
