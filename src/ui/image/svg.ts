import { groupBy } from "../../common/group-by.js";
import { thousands } from "../../evaluate/format/wording.js";
import type { Point } from "../../worlds/map.js";
import { renderFrame } from "../../worlds/voxel/render/frame.js";
import { areaSeen } from "./area.js";
import { MapPicture } from "./map-picture.js";
import { drawKey, drawTaskList, drawTimeline, KEY_LINE, TASK_LINE, TIMELINE_HEIGHT } from "./panels.js";
import { bearingOf, type Replay, type Step, stepsBefore } from "./replay.js";
import { SvgPen, wrapType } from "./svg-pen.js";
import { sliceAt, sliceSteps } from "./timeline.js";
import { captionOf, captionOfStep, describeArea, titleOf } from "./words.js";

const MOST_LISTED = 50;
const LARGEST_WHOLE_MAP = 40;

// In pixels.
const MARGIN = 20;
const LINE = 19;
const CELL = { least: 24, most: 72 };
const MAP_ROOM = 560;
const TASKS_WIDTH = 380;
const LEAST_WIDTH = 720;

interface Numbered {
  number: number;
  error: Step;
}

/** A still of the whole episode, or of all up to one step. */
export function renderSvg(replay: Replay, moment = replay.end): string {
  const pen = new SvgPen();
  const area = areaSeen(replay, moment, LARGEST_WHOLE_MAP);
  const fitting = Math.floor(MAP_ROOM / Math.max(area.columns, area.rows));
  const cell = Math.max(CELL.least, Math.min(CELL.most, fitting));
  const [mapWidth, mapHeight] = [area.columns * cell + 6, area.rows * cell + 6];
  const width = Math.max(LEAST_WIDTH, mapWidth + TASKS_WIDTH + 3 * MARGIN);
  const room = width - 2 * MARGIN;

  const [headline, detail] = captionOf(replay, moment);
  pen.text([MARGIN, 28], titleOf(replay), { colour: "ink", size: 16, bold: true, room });
  pen.text([MARGIN, 54], headline, { colour: "ink", bold: true, room });
  const part = describeArea(replay, area);
  let top =
    drawParagraph(pen, [MARGIN, 54 + LINE / 2], room, part ? `${detail} Shown: ${part}.` : detail) + 12;
  if (replay.isVoxel) {
    const frame = renderFrame(replay.gameAt(moment));
    pen.paste([MARGIN, top], frame);
    top += frame.height + MARGIN;
  }

  const errors = replay.errors
    .filter(({ step }) => step <= moment)
    .map((error, index) => ({ error, number: index + 1 }));
  // A still of one step is about what led up to it.
  const listed = moment === replay.end ? errors.slice(0, MOST_LISTED) : errors.slice(-MOST_LISTED);
  const picture = new MapPicture(pen, replay, moment, { area, corner: [MARGIN + 3, top + 3], cell });
  picture.drawScene();
  for (const { error } of listed) if (error.step < moment) picture.drawMoves(error, "past");
  const step = replay.stepAt(moment);
  if (step) picture.drawMoves(step, "present");
  picture.drawAgent();
  drawNumbers(pen, picture, listed, Math.min(11, cell * 0.24));

  const tasks = replay.discovery.tasksAfter(stepsBefore(moment));
  const lines = Math.min(tasks.length, Math.max(16, Math.floor(mapHeight / TASK_LINE)));
  const list = { width: room - mapWidth - MARGIN, lines, columns: 1, stateWidth: 68 };
  drawTaskList(pen, [mapWidth + 2 * MARGIN, top], list, tasks);
  top += Math.max(mapHeight, lines * TASK_LINE) + MARGIN;

  const slices = sliceSteps(replay, Math.floor(room / 2));
  drawTimeline(pen, [MARGIN, top], room, slices, sliceAt(replay, slices, moment));
  top += TIMELINE_HEIGHT + 8;
  drawKey(pen, [MARGIN, top], replay);
  top = drawErrorList(pen, top + 2 * KEY_LINE, room, listed);
  if (errors.length > listed.length) {
    const note = `These are ${listed.length} of ${thousands(errors.length)} errors. "forage evaluate --steps" lists them all.`;
    top = drawParagraph(pen, [MARGIN, top + 10], room, note);
  }
  return pen.finish(width, Math.ceil(top + MARGIN - 4), `${titleOf(replay)}. ${headline}. ${detail}`);
}

// The same move from the same cell would put two numbers on one spot, so the first stands for all.
function drawNumbers(pen: SvgPen, picture: MapPicture, listed: Numbered[], radius: number): void {
  const moveOf = ({ error: { from, action } }: Numbered): string =>
    `${from.at} ${action && bearingOf(action, from)}`;
  for (const [first, ...repeats] of groupBy(listed, moveOf)) {
    drawBadge(pen, picture.spotOf(first!.error)!, radius, first!, repeats.length > 0 ? "+" : "");
  }
}

function drawErrorList(pen: SvgPen, from: number, room: number, listed: Numbered[]): number {
  let top = from;
  for (const entry of listed) {
    const [headline, detail] = captionOfStep(entry.error);
    drawBadge(pen, [MARGIN + 11, top + 20], 11, entry);
    pen.text([MARGIN + 32, top + 20], headline, { colour: "ink", bold: true });
    top = drawParagraph(pen, [MARGIN + 32, top + 20 + LINE / 2], room - 32, detail);
  }
  return top;
}

function drawBadge(pen: SvgPen, centre: Point, radius: number, { number, error }: Numbered, sign = ""): void {
  const label = `${number}${sign}`;
  pen.disc(centre, radius + 1, "floor");
  pen.disc(centre, radius, error.kind!);
  const size = radius * Math.min(1.3, 3 / label.length);
  pen.text(centre, label, {
    colour: error.kind === "both" ? "ink" : "floor",
    size,
    bold: true,
    centred: true,
  });
}

/** Returns where it ends. */
function drawParagraph(pen: SvgPen, [left, top]: Point, room: number, text: string): number {
  const lines = wrapType(text, room);
  for (const [index, line] of lines.entries())
    pen.text([left, top + (index + 0.5) * LINE], line, { colour: "faint" });
  return top + lines.length * LINE;
}
