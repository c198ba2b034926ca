import { printable } from "../../common/text.js";
import { paragraph } from "../../evaluate/format/columns.js";
import { areaSeen } from "../image/area.js";
import { bearingOf, type Replay, type Step } from "../image/replay.js";
import { sliceSteps } from "../image/timeline.js";
import { captionOf, captionOfStep, describeArea, titleOf } from "../image/words.js";
import {
  ARROWS,
  keyOf,
  mapLines,
  type Paint,
  taskLines,
  timelineLines,
  timelineRoom,
} from "./replay-picture.js";

const COLUMNS = 80;
const LARGEST_WHOLE_MAP = 26;

/** The map, every task and the timeline at one moment, as text that stays on the screen. */
export function stillText(replay: Replay, moment: number, paint: Paint): string {
  const area = areaSeen(replay, moment, LARGEST_WHOLE_MAP);
  const [headline, detail] = captionOf(replay, moment);
  const lines = [
    paint("bold", printable(`${titleOf(replay)} (episode ${replay.row.id})`)),
    describeArea(replay, area),
    ...mapLines(replay, moment, area, paint),
    paint("dim", keyOf(replay)),
    "",
    ...taskLines(replay, moment, [Number.POSITIVE_INFINITY, replay.row.task_nodes], paint),
    "",
    ...timelineLines(replay, moment, sliceSteps(replay, timelineRoom(COLUMNS)), paint),
    paint(replay.stepAt(moment)?.kind ?? "bold", printable(headline)),
    ...paragraph(detail),
  ];
  return `${lines.join("\n")}\n`;
}

/** The still, and then a line for each step up to it. */
export function* transcriptOf(replay: Replay, moment: number, paint: Paint): Generator<string> {
  yield stillText(replay, moment, paint);
  const steps = replay.steps.slice(0, moment);
  if (steps.length > 0) yield "\n";
  for (const step of steps) yield `${paint(step.kind, lineOf(step))}\n`;
}

function lineOf(step: Step): string {
  const arrows = step.error ? step.acceptable.map((word) => ` ${ARROWS[bearingOf(word, step.from)]}`) : [];
  const place = `(${step.from.at.join(", ")})`.padEnd(10);
  return `${step.error ? "×" : " "} ${place} ${captionOfStep(step).join(". ")}${arrows.join("")}`;
}
