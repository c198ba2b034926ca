import { groupBy } from "../../common/group-by.js";
import { thousands } from "../../evaluate/format/wording.js";
import { areaSeen } from "../../trace/camera.js";
import type { Pose } from "../../trace/scene.js";
import { arrowsOf, CHARGES, captionOf, type Step } from "../../trace/verdicts.js";
import type { Point } from "../../worlds/map.js";
import { describeArea, type Replay } from "../replay.js";
import {
  drawKey,
  drawTaskList,
  drawTimeline,
  KEY_LINE,
  MapPainter,
  TASK_LINE,
  TIMELINE_HEIGHT,
} from "./painter.js";
import { SvgPen, wrapType } from "./svg-pen.js";

const MOST_LISTED = 50;
const WORD_LINES = { step: 16, listed: 6 };
const LARGEST_WHOLE_MAP = 40;

// In pixels.
const MARGIN = 20;
const LINE = 19;
const CELL = { least: 24, most: 72 };
const MAP_ROOM = 560;
const WORDS_INDENT = 10;
const TASKS_WIDTH = 380;
const LEAST_WIDTH = 720;

interface Numbered {
  number: number;
  error: Step;
  from: Pose;
}

/** A still of the whole episode, or of all up to one step. */
export function renderSvg(replay: Replay, at = replay.end): string {
  const { trace, title } = replay;
  const errors = trace.errors.filter((step) => step <= at);
  // A still of one step is about what led up to it.
  const skipped = at === replay.end ? 0 : Math.max(0, errors.length - MOST_LISTED);
  const listed = errors.slice(skipped, skipped + MOST_LISTED).map((step, index) => ({
    number: skipped + index + 1,
    error: trace.stepAt(step)!,
    from: trace.poseAt(step - 1),
  }));
  const moment = replay.momentAt(at);
  const {
    scene,
    caption: { headline, detail },
  } = moment;

  const pen = new SvgPen();
  const area = areaSeen(scene, LARGEST_WHOLE_MAP);
  const fitting = Math.floor(MAP_ROOM / Math.max(area.columns, area.rows));
  const cell = Math.max(CELL.least, Math.min(CELL.most, fitting));
  const [mapWidth, mapHeight] = [area.columns * cell + 6, area.rows * cell + 6];
  const width = Math.max(LEAST_WIDTH, mapWidth + TASKS_WIDTH + 3 * MARGIN);
  const room = width - 2 * MARGIN;

  pen.text([MARGIN, 28], title, { colour: "ink", size: 16, bold: true, room });
  pen.text([MARGIN, 54], headline, { colour: "ink", bold: true, room });
  const part = describeArea(scene, area);
  let top = drawParagraph(pen, [MARGIN, 54 + LINE / 2], room, part ? `${detail} Shown: ${part}.` : detail);
  top = drawWords(pen, [MARGIN, top], replay.wordsAt(at, WORD_LINES.step, wrapperFor(room))) + 24;
  const picture = trace.pictureBefore(at);
  if (picture) {
    pen.paste([MARGIN, top], picture.frame);
    top += picture.frame.height;
    if (picture.note) top = drawParagraph(pen, [MARGIN, top + 4], room, picture.note);
    top += MARGIN;
  }

  const map = new MapPainter(pen, replay, moment, { area, corner: [MARGIN + 3, top + 3], cell });
  map.drawScene();
  for (const { error, from } of listed)
    if (error.step < at) map.drawArrows(arrowsOf(trace.world, error, from));
  map.drawStep();
  // The same move from the same cell would put two numbers on one spot, so the first stands for all.
  const spotOf = ({ error: { action }, from }: Numbered): Point => map.spotOf({ action, from });
  for (const [first, ...repeats] of groupBy(listed, (entry) => String(spotOf(entry))))
    drawBadge(pen, spotOf(first!), Math.min(11, cell * 0.24), first!, repeats.length > 0 ? "+" : "");

  const lines = Math.min(scene.tasks.length, Math.max(16, Math.floor(mapHeight / TASK_LINE)));
  const list = { width: room - mapWidth - MARGIN, lines, columns: 1, stateWidth: 68 };
  drawTaskList(pen, [mapWidth + 2 * MARGIN, top], list, scene);
  top += Math.max(mapHeight, lines * TASK_LINE) + MARGIN;

  const slices = replay.slices(Math.floor(room / 2));
  drawTimeline(pen, [MARGIN, top], room, slices, replay.sliceAt(slices, at));
  top += TIMELINE_HEIGHT + 8;
  drawKey(pen, [MARGIN, top], trace.world);
  top = drawErrorList(pen, replay, top + 2 * KEY_LINE, room, listed);
  if (errors.length > listed.length) {
    const note = `These are ${listed.length} of ${thousands(errors.length)} errors. "forage evaluate --steps" lists them all.`;
    top = drawParagraph(pen, [MARGIN, top + 10], room, note);
  }
  return pen.finish(width, Math.ceil(top + MARGIN - 4), `${title}. ${headline}. ${detail}`);
}

function drawErrorList(pen: SvgPen, replay: Replay, from: number, room: number, listed: Numbered[]): number {
  let top = from;
  for (const entry of listed) {
    const { headline, detail } = captionOf(entry.error);
    drawBadge(pen, [MARGIN + 11, top + 20], 11, entry);
    pen.text([MARGIN + 32, top + 20], headline, { colour: "ink", bold: true });
    top = drawParagraph(pen, [MARGIN + 32, top + 20 + LINE / 2], room - 32, detail);
    top = drawWords(
      pen,
      [MARGIN + 32, top],
      replay.wordsAt(entry.error.step, WORD_LINES.listed, wrapperFor(room - 32)),
    );
  }
  return top;
}

function drawBadge(pen: SvgPen, centre: Point, radius: number, { number, error }: Numbered, sign = ""): void {
  const label = `${number}${sign}`;
  pen.disc(centre, radius + 1, "floor");
  pen.disc(centre, radius, CHARGES[error.state]);
  const size = radius * Math.min(1.3, 3 / label.length);
  pen.text(centre, label, {
    colour: CHARGES[error.state] === "both" ? "ink" : "floor",
    size,
    bold: true,
    centred: true,
  });
}

function wrapperFor(room: number): (text: string) => string[] {
  return (text) => wrapType(text, room - WORDS_INDENT);
}

/** The agent's words, behind a bar. Returns where they end. */
function drawWords(pen: SvgPen, [left, top]: Point, lines: string[]): number {
  if (lines.length > 0) pen.box([left, top + 2], 2, lines.length * LINE - 2, "path");
  for (const [index, line] of lines.entries())
    pen.text([left + WORDS_INDENT, top + (index + 0.5) * LINE], line, { colour: "ink" });
  return top + lines.length * LINE;
}

/** Returns where it ends. */
function drawParagraph(pen: SvgPen, [left, top]: Point, room: number, text: string): number {
  const lines = wrapType(text, room);
  for (const [index, line] of lines.entries())
    pen.text([left, top + (index + 0.5) * LINE], line, { colour: "faint" });
  return top + lines.length * LINE;
}
