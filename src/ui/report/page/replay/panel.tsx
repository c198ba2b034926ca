import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { counted, printable } from "../../../../common/text.js";
import { areaOf, Camera } from "../../../../trace/camera.js";
import type { Scene } from "../../../../trace/scene.js";
import type { Trace } from "../../../../trace/trace.js";
import { arrowsOf, captionOf, type Step } from "../../../../trace/verdicts.js";
import type { Frame } from "../../../../worlds/game.js";
import { describeOutcome } from "../../../playing.js";
import { MapView, VerdictNote } from "../../../web/map.js";
import type { EpisodeEntry } from "../../data.js";
import { SaveButton } from "../charts/save-svg.js";
import type { Sheet } from "../charts/sheet.js";
import { EndingBadge, endingWords, GroupName } from "../labels.js";
import { useReport } from "../store.js";
import type { Playback } from "./playback.js";
import { TaskGraph } from "./task-graph.js";
import { Timeline } from "./timeline.js";
import { Words } from "./words.js";

const TRAIL_STEPS = 24;
const LARGEST_CELL = 52;
/** The side of the window that follows the agent. On a map twice as wide, it does so from the start. */
const CLOSE_UP = 21;

interface PanelProps {
  entry: EpisodeEntry;
  trace: Trace;
  playback: Playback;
  /** What to look for in the agent's words at first. */
  search: string | undefined;
}

/** One episode at the playback's step, which is drawn as `replay` draws it: on what the agent knew when it chose. */
export function Panel({ entry, trace, playback, search }: PanelProps): VNode {
  const { groups, words } = useReport();
  const { label } = groups[entry.group]!;
  const panel = useRef<HTMLElement>(null);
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
  const sheet = (): Sheet => ({
    title: `${label} on ${printable(entry.map_id)}, step ${steps}`,
    scope: [`${caption.headline}. ${caption.detail}`],
    pictures: [...panel.current!.querySelectorAll(".map, .graph")].map((picture) => {
      const svg = picture.cloneNode(true) as SVGSVGElement;
      for (const side of ["width", "height"]) svg.setAttribute(side, "560");
      return { svg };
    }),
    notes: [],
  });
  return (
    <article ref={panel} class="card panel" aria-label={label}>
      <header class="heading">
        <div>
          <GroupName group={entry.group} />
          <p class="note" title={printable(entry.id)}>
            <EndingBadge entry={entry} /> {entry.steps} of {counted(entry.action_budget, "step")},{" "}
            {counted(entry.union_errors, "error")}
          </p>
        </div>
        <SaveButton name={`this step of ${label}`} sheet={sheet} />
      </header>
      <Timeline
        trace={trace}
        step={Math.min(playback.step, playback.length)}
        length={playback.length}
        onSeek={playback.seek}
      />
      <div aria-live={playback.isPlaying ? "off" : "polite"}>
        <VerdictNote {...caption} />
      </div>
      {words.size > 0 && (
        <Words remarks={words.get(entry)!} trace={trace} playback={playback} search={search} />
      )}
      <div class="stage">
        <TrueMap trace={trace} scene={scene} steps={known} step={isOver ? undefined : step} />
        <div class="beside">
          {picture && <FirstPerson picture={picture.frame} />}
          {picture && <p class="note picture-note">{picture.note}</p>}
          <TaskGraph scene={scene} />
        </div>
      </div>
    </article>
  );
}

interface TrueMapProps {
  trace: Trace;
  scene: Scene;
  /** How many steps lie behind the scene. */
  steps: number;
  /** The step that is made on it. */
  step: Step | undefined;
}

/** The true map, with all that the agent had not seen dimmed. */
function TrueMap({ trace, scene, steps, step }: TrueMapProps): VNode {
  const whole = areaOf(scene);
  const side = Math.max(whole.columns, whole.rows) - 2;
  const [follows, setFollows] = useState(side > 2 * CLOSE_UP);
  const [camera] = useState(() => new Camera());
  const area = follows ? camera.crop(whole, scene.position, [CLOSE_UP, CLOSE_UP]) : whole;
  const [startX, startY] = trace.poseAt(0).position;
  const trail = Array.from(
    { length: Math.min(steps, TRAIL_STEPS) + 1 },
    (_, back) => trace.poseAt(steps - back).position,
  );
  return (
    <div>
      <MapView
        role="img"
        aria-label={`The map, with the agent at ${scene.position.join(", ")}`}
        style={{ maxWidth: `${area.columns * LARGEST_CELL}px` }}
        scene={scene}
        area={area}
        errors={trace.trailAt(steps).errors}
        arrows={step ? arrowsOf(trace.world, step, scene) : []}
        underlay={
          <>
            <circle class="start" cx={startX} cy={-startY} r="0.2" />
            <polyline class="trail" points={trail.map(([x, y]) => `${x},${-y}`).join(" ")} />
          </>
        }
      />
      {side > CLOSE_UP && (
        <label class="note follow">
          <input type="checkbox" checked={follows} onChange={() => setFollows(!follows)} /> Follow the agent
          closely
        </label>
      )}
    </div>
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
