import gifenc from "gifenc";
import type { Point } from "../../worlds/map.js";
import { renderFrame } from "../../worlds/voxel/render/frame.js";
import { HEIGHT as VIEW_HEIGHT, WIDTH as VIEW_WIDTH } from "../../worlds/voxel/render/screen.js";
import { areaAround } from "./area.js";
import { Bitmap, wrapLetters } from "./bitmap.js";
import { MapPicture } from "./map-picture.js";
import { paceOf } from "./pace.js";
import { drawKey, drawTaskList, drawTimeline, KEY_LINE, TASK_LINE, TIMELINE_HEIGHT } from "./panels.js";
import { type Replay, type Step, stepsBefore } from "./replay.js";
import { type Slice, sliceAt, sliceSteps } from "./timeline.js";
import { captionOf, describeArea, titleOf } from "./words.js";

const MOST_FRAMES = { grid: 400, voxel: 200 };
/** Leaves a frame in place under the next. */
const KEEP_FRAME = 1;

// In pixels.
const MARGIN = 20;
const TOP = 52;
const LINE = 22;
const CELL = { least: 20, most: 56 };
const MAP_ROOM = { grid: 416, voxel: VIEW_HEIGHT - 6 };
const WIDTH = { grid: 980, voxel: VIEW_WIDTH + VIEW_HEIGHT + 3 * MARGIN };

/** An animation from a moment to the end, and how many of those steps it had room for. */
export function renderGif(replay: Replay, first = 0): { bytes: Uint8Array; stepsShown: number } {
  const beats = paceOf(replay, first, MOST_FRAMES[replay.play.world.name]);
  const layout = layOut(replay);
  const encoder = gifenc.GIFEncoder();
  let previous: Uint8Array | undefined;
  for (const { moment, milliseconds } of beats) {
    const { pixels, width, height, palette } = drawFrame(replay, moment, layout);
    // A frame holds only what changed, and is transparent elsewhere.
    const unchanged = palette.length;
    const changes = pixels.slice();
    for (let at = 0; previous && at < pixels.length; at++)
      if (pixels[at] === previous[at]) changes[at] = unchanged;
    encoder.writeFrame(changes, width, height, {
      palette: previous ? undefined : [...palette, palette[0]!],
      colorDepth: Math.ceil(Math.log2(palette.length + 1)),
      delay: milliseconds,
      transparent: previous !== undefined,
      transparentIndex: unchanged,
      dispose: KEEP_FRAME,
    });
    previous = pixels;
  }
  encoder.finish();
  return { bytes: encoder.bytes(), stepsShown: beats.filter(({ moment }) => replay.stepAt(moment)).length };
}

/** What stays the same in every frame. */
interface Layout {
  width: number;
  mostCells: number;
  cell: number;
  map: Point;
  tasks: { corner: Point; width: number; lines: number; columns: number };
  /** The top of the caption, below which lie the timeline and the key. */
  foot: number;
  slices: Slice[];
  /** The first error of each kind by each move from each pose: later ones would be drawn on the same spot. */
  distinctErrors: Step[];
}

// On the grid the tasks stand beside the map. In the voxel world the picture does, and they go below.
function layOut(replay: Replay): Layout {
  const { isVoxel, play, row } = replay;
  const [room, width] = [MAP_ROOM[play.world.name], WIDTH[play.world.name]];
  const mostCells = Math.floor(room / CELL.least);
  const { columns, rows } = areaAround(replay, 0, mostCells, mostCells);
  const cell = Math.min(CELL.most, Math.floor(room / Math.max(columns, rows)));
  const map: Point = isVoxel
    ? [
        VIEW_WIDTH + 2 * MARGIN + 3 + Math.floor((room - columns * cell) / 2),
        TOP + 3 + Math.floor((room - rows * cell) / 2),
      ]
    : [MARGIN + 3, TOP + 3];
  const corner: Point = isVoxel ? [MARGIN, TOP + VIEW_HEIGHT + 10] : [map[0] + columns * cell + MARGIN, TOP];
  const lines = Math.min(
    ...(isVoxel ? [4, Math.ceil(row.task_nodes / 3)] : [room / TASK_LINE, row.task_nodes]),
  );
  const spots = new Map(
    replay.errors
      .toReversed()
      .map((error) => [`${error.from.at} ${error.from.heading} ${error.action} ${error.kind}`, error]),
  );
  return {
    width,
    mostCells,
    cell,
    map,
    tasks: { corner, width: width - MARGIN - corner[0], lines, columns: isVoxel ? 3 : 1 },
    foot: Math.max(map[1] + rows * cell, corner[1] + lines * TASK_LINE) + 16,
    slices: sliceSteps(replay, (width - 2 * MARGIN) / 2),
    distinctErrors: [...spots.values()].sort((a, b) => a.step - b.step),
  };
}

function drawFrame(replay: Replay, moment: number, layout: Layout): Bitmap {
  const { width, mostCells, cell, tasks, foot, slices } = layout;
  const room = width - 2 * MARGIN;
  const timelineTop = foot + 3 * LINE + 14;
  const keyTop = timelineTop + TIMELINE_HEIGHT + 10;
  const pen = new Bitmap(width, keyTop + 2 * KEY_LINE + 12);
  const step = replay.stepAt(moment);

  const area = areaAround(replay, moment, mostCells, mostCells);
  const part = describeArea(replay, area);
  pen.text([MARGIN, 26], titleOf(replay), { colour: "ink", room: part ? room - 200 : room });
  pen.text([width - MARGIN - 180, 26], part, { colour: "faint", size: 7 });
  if (replay.isVoxel) pen.paste([MARGIN, TOP], renderFrame(replay.gameAt(moment)));

  const picture = new MapPicture(pen, replay, moment, { area, corner: layout.map, cell });
  picture.drawScene();
  for (const error of layout.distinctErrors) {
    const spot = error.step < moment && picture.spotOf(error);
    if (spot) pen.disc(spot, Math.max(2, cell * 0.12), error.kind!);
  }
  if (step) picture.drawMoves(step, "present");
  picture.drawAgent();
  drawTaskList(
    pen,
    tasks.corner,
    { ...tasks, stateWidth: 88 },
    replay.discovery.tasksAfter(stepsBefore(moment)),
  );

  const [headline, detail] = captionOf(replay, moment);
  pen.box([MARGIN, foot], 6, 3 * LINE, step?.kind ?? "rule");
  // The pink of "both" is too pale for letters.
  const colour = step?.kind && step.kind !== "both" ? step.kind : "ink";
  pen.text([MARGIN + 16, foot + LINE / 2], headline, { colour, room: room - 16 });
  for (const [index, line] of wrapLetters(detail, room - 16).entries()) {
    pen.text([MARGIN + 16, foot + (index + 1.5) * LINE], line, {
      colour: step && !step.error ? "faint" : "ink",
    });
  }
  drawTimeline(pen, [MARGIN, timelineTop], room, slices, sliceAt(replay, slices, moment));
  drawKey(pen, [MARGIN, keyTop], replay);
  return pen;
}
