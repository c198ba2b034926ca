import gifenc from "gifenc";
import { areaOf, Camera, holds } from "../../trace/camera.js";
import type { Point } from "../../worlds/map.js";
import { describeArea, type Replay, type Slice } from "../replay.js";
import { Bitmap, wrapLetters } from "./bitmap.js";
import {
  drawKey,
  drawTaskList,
  drawTimeline,
  KEY_LINE,
  MapPainter,
  TASK_LINE,
  TIMELINE_HEIGHT,
} from "./painter.js";

/** Leaves a frame in place under the next. */
const KEEP_FRAME = 1;

// In pixels.
const MARGIN = 20;
const TOP = 52;
const LINE = 22;
const CAPTION_LINES = 4;
const WORD_LINES = 4;
const CELL = { least: 20, most: 56 };
/** For a world without pictures. */
const PLAIN = { room: 416, width: 980 };

/** An animation from a moment to the end, and how many of those steps it had room for. */
export function renderGif(replay: Replay, first = 0): { bytes: Uint8Array; stepsShown: number } {
  const beats = replay.pace(first, replay.trace.world.picture ? 200 : 400);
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
  return { bytes: encoder.bytes(), stepsShown: beats.length - (first === 0 ? 2 : 1) };
}

/** What stays the same in every frame. */
interface Layout {
  width: number;
  camera: Camera;
  mostCells: number;
  cell: number;
  map: Point;
  tasks: { corner: Point; width: number; lines: number; columns: number };
  /** The top of the caption, below which lie the timeline and the key. */
  foot: number;
  slices: Slice[];
}

// The tasks stand beside the map. In a world with pictures the picture does, and they go below.
function layOut(replay: Replay): Layout {
  const [picture, scene] = [replay.trace.pictureAt(0), replay.trace.hindsightAt(0)];
  const { room, width } = picture
    ? { room: picture.height - 6, width: picture.width + picture.height + 3 * MARGIN }
    : PLAIN;
  const [camera, mostCells] = [new Camera(), Math.floor(room / CELL.least)];
  const { columns, rows } = camera.crop(areaOf(scene, 1), scene.position, [mostCells, mostCells]);
  const cell = Math.min(CELL.most, Math.floor(room / Math.max(columns, rows)));
  const slack = (cells: number): number => 3 + Math.floor((room - cells * cell) / 2);
  const map: Point = picture
    ? [picture.width + 2 * MARGIN + slack(columns), TOP + slack(rows)]
    : [MARGIN + 3, TOP + 3];
  const corner: Point = picture
    ? [MARGIN, TOP + picture.height + 10]
    : [map[0] + columns * cell + MARGIN, TOP];
  const [taskColumns, mostLines] = picture ? [3, 4] : [1, room / TASK_LINE];
  const lines = Math.min(mostLines, Math.ceil(scene.tasks.length / taskColumns));
  return {
    width,
    camera,
    mostCells,
    cell,
    map,
    tasks: { corner, width: width - MARGIN - corner[0], lines, columns: taskColumns },
    foot: Math.max(map[1] + rows * cell, corner[1] + lines * TASK_LINE) + 16,
    slices: replay.slices((width - 2 * MARGIN) / 2),
  };
}

function drawFrame(replay: Replay, at: number, layout: Layout): Bitmap {
  const { width, camera, mostCells, cell, tasks, foot, slices } = layout;
  const room = width - 2 * MARGIN;
  const wordsTop = foot + CAPTION_LINES * LINE + 6;
  const timelineTop = wordsTop + (replay.remarks.length > 0 ? WORD_LINES * LINE : 0) + 8;
  const keyTop = timelineTop + TIMELINE_HEIGHT + 10;
  const pen = new Bitmap(width, keyTop + 2 * KEY_LINE + 12);
  const [picture, moment] = [replay.trace.pictureBefore(at), replay.momentAt(at)];
  const {
    scene,
    caption: { headline, detail, charge },
  } = moment;

  const area = camera.crop(areaOf(scene, 1), scene.position, [mostCells, mostCells]);
  const part = describeArea(scene, area);
  pen.text([MARGIN, 26], replay.title, { colour: "ink", room: part ? room - 200 : room });
  pen.text([width - MARGIN - 180, 26], part, { colour: "faint", size: 7 });
  if (picture) {
    pen.paste([MARGIN, TOP], picture.frame);
    pen.text([MARGIN, TOP - 8], picture.note, { colour: "faint", size: 7 });
  }

  const map = new MapPainter(pen, replay, moment, { area, corner: layout.map, cell });
  map.drawScene();
  for (const error of moment.errors)
    if (holds(area, error.from.position)) pen.disc(map.spotOf(error), Math.max(2, cell * 0.12), error.charge);
  map.drawStep();
  drawTaskList(pen, tasks.corner, { ...tasks, stateWidth: 88 }, scene);

  pen.box([MARGIN, foot], 6, CAPTION_LINES * LINE, charge ?? "rule");
  // The pink of "both" is too pale for letters.
  pen.text([MARGIN + 16, foot + LINE / 2], headline, {
    colour: charge && charge !== "both" ? charge : "ink",
    room: room - 16,
  });
  const colour = charge || at % replay.end === 0 ? "ink" : "faint";
  for (const [index, line] of wrapLetters(detail, room - 16).entries())
    pen.text([MARGIN + 16, foot + (index + 1.5) * LINE], line, { colour });
  for (const [index, line] of replay
    .wordsAt(at, WORD_LINES, (text) => wrapLetters(text, room - 16))
    .entries())
    pen.text([MARGIN + 16, wordsTop + (index + 0.5) * LINE], line, { colour: "faint", room: room - 16 });
  drawTimeline(pen, [MARGIN, timelineTop], room, slices, replay.sliceAt(slices, at));
  drawKey(pen, [MARGIN, keyTop], replay.trace.world);
  return pen;
}
