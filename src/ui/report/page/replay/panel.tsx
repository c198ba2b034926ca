import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { counted, printable } from "../../../../common/text.js";
import type { Trace } from "../../../../trace/trace.js";
import { captionOf } from "../../../../trace/verdicts.js";
import type { Frame } from "../../../../worlds/game.js";
import { describeOutcome } from "../../../playing.js";
import { VerdictNote } from "../../../web/map.js";
import type { EpisodeEntry } from "../../data.js";
import { SaveButton } from "../charts/save-svg.js";
import { StepCause } from "../diagnosis/step-cause.js";
import { EndingBadge, endingWords, GroupName, Replicate } from "../labels.js";
import { useReport } from "../store.js";
import type { Playback } from "./playback.js";
import { stepSheet } from "./step-sheet.js";
import { TaskGraph } from "./task-graph.js";
import { Timeline } from "./timeline.js";
import { TrueMap } from "./true-map.js";
import { Words } from "./words.js";

interface PanelProps {
  entry: EpisodeEntry;
  trace: Trace;
  playback: Playback;
  /** What to look for in the agent's words at first. */
  search: string | undefined;
}

/** One episode at the playback's step, which is drawn as `replay` draws it: on what the agent knew when it chose. */
export function Panel({ entry, trace, playback, search }: PanelProps): VNode {
  const report = useReport();
  const { groups, words } = report;
  const { label } = groups[entry.group]!;
  const steps = Math.min(playback.step, trace.length);
  const isOver = playback.step > trace.length;
  const known = isOver ? steps : Math.max(0, steps - 1);
  const picture = trace.pictureBefore(isOver ? steps + 1 : steps);
  const [step, scene] = [trace.stepAt(steps), trace.hindsightAt(known)];
  const verdict = step ? captionOf(step) : { headline: "The start", detail: `The goal is ${scene.goal}.` };
  const end = isOver ? `The end: ${endingWords(entry)}.` : "";
  const detail = printable(
    [verdict.detail, describeOutcome(trace.outcomeAt(steps))].filter(Boolean).join(" "),
  );
  const caption = { ...verdict, detail: `${detail} ${end}` };
  const moment = { trace, scene, steps: known, step: isOver ? undefined : step };
  return (
    <article class="card panel" aria-label={label}>
      <header class="heading">
        <div>
          <GroupName group={entry.group} />
          <p class="note" title={printable(entry.id)}>
            <EndingBadge entry={entry} /> {entry.steps} of {counted(entry.action_budget, "step")},{" "}
            {counted(entry.union_errors, "error")} <Replicate entry={entry} />
          </p>
        </div>
        <SaveButton name={`this step of ${label}`} sheet={() => stepSheet(report, entry, moment, caption)} />
      </header>
      <Timeline
        trace={trace}
        step={Math.min(playback.step, playback.length)}
        length={playback.length}
        onSeek={playback.seek}
      />
      <div aria-live={playback.isPlaying ? "off" : "polite"}>
        <VerdictNote {...caption} />
        <StepCause entry={entry} step={steps} />
      </div>
      {words.size > 0 && (
        <Words remarks={words.get(entry)!} trace={trace} playback={playback} search={search} />
      )}
      <div class="stage">
        <TrueMap {...moment} />
        <div class="beside">
          {picture && <FirstPerson picture={picture.frame} />}
          {picture && <p class="note picture-note">{picture.note}</p>}
          <TaskGraph scene={scene} />
        </div>
      </div>
    </article>
  );
}

/** The very picture that the agent was sent, drawn again. */
function FirstPerson({ picture }: { picture: Frame }): VNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    const { width, height, pixels, palette } = picture;
    const image = new ImageData(width, height);
    const { data } = image;
    for (let index = 0; index < pixels.length; index++) {
      for (let channel = 0; channel < 3; channel++)
        data[index * 4 + channel] = palette[pixels[index]! * 3 + channel]!;
      data[index * 4 + 3] = 255;
    }
    Object.assign(canvas.current!, { width, height }).getContext("2d")!.putImageData(image, 0, 0);
  }, [picture]);
  return <canvas ref={canvas} class="first-person" role="img" aria-label="What the agent saw" />;
}
