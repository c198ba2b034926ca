import wrapAnsi from "wrap-ansi";
import { printable } from "../../common/text.js";
import type { Point } from "../../worlds/map.js";
import { areaAround } from "../image/area.js";
import { type Beat, paceOf } from "../image/pace.js";
import type { Replay } from "../image/replay.js";
import { type Slice, sliceSteps } from "../image/timeline.js";
import { captionOf, cutTo, describeArea, titleOf } from "../image/words.js";
import {
  CELL_WIDTH,
  keyOf,
  mapLines,
  painter,
  taskLines,
  timelineLines,
  timelineRoom,
} from "./replay-picture.js";

const MOST_BEATS = 1000;
const SMALLEST: Point = [40, 16];
const TASKS_WIDTH = 22;
/** The title, the map's two edges, the timeline's three, the caption's three, the key and the keys. */
const OTHER_LINES = 11;
const KEYS = "space: play, pause  ← →: step  n, p: next, previous error  home, end  q: quit";

/** A replay on a terminal. It plays to its end and stops, unless a key takes it over. */
export class ReplayScreen {
  moment: number;
  /** What is left to play, from the present moment. Nothing while paused. */
  private beats: Beat[];
  private timeline: { columns: number; slices: Slice[] } | undefined;

  /** Given a step, it starts there, paused. */
  constructor(
    private readonly replay: Replay,
    step: number | undefined,
  ) {
    this.moment = step ?? 0;
    this.beats = step === undefined ? paceOf(replay, 0, MOST_BEATS) : [];
  }

  /** Milliseconds until `tick`, or undefined while paused. */
  delay(): number | undefined {
    return this.beats[0]?.milliseconds;
  }

  /** Moves on. Returns false at the end, which is left to be printed. */
  tick(): boolean {
    this.beats.shift();
    this.moment = this.beats[0]?.moment ?? this.moment;
    return this.beats.length > 1;
  }

  press(key: string): boolean {
    const { replay, moment } = this;
    if (key === "space")
      this.beats = this.beats.length > 0 ? [] : paceOf(replay, moment % replay.end, MOST_BEATS);
    const jumps = new Map([
      ["left", Math.max(0, moment - 1)],
      ["right", Math.min(replay.end, moment + 1)],
      ["n", replay.errors.find(({ step }) => step > moment)?.step ?? moment],
      ["p", replay.errors.findLast(({ step }) => step < moment)?.step ?? moment],
      ["home", 0],
      ["end", replay.end],
    ]);
    if (jumps.has(key)) this.beats = [];
    this.moment = jumps.get(key) ?? this.beats[0]?.moment ?? moment;
    return key !== "q" && key !== "escape";
  }

  draw({ columns, rows, depth }: Record<"columns" | "rows" | "depth", number>): string[] {
    const wrap = (text: string): string[] => wrapAnsi(text, columns, { hard: true }).split("\n");
    if (columns < SMALLEST[0] || rows < SMALLEST[1])
      return wrap(`A replay needs ${SMALLEST.join(" by ")} characters. Press q to quit.`);
    const { replay, moment } = this;
    const paint = painter(depth);
    const room = rows - OTHER_LINES;
    const area = areaAround(replay, moment, Math.floor((columns - TASKS_WIDTH - 4) / CELL_WIDTH), room);
    const mapWidth = area.columns * CELL_WIDTH + 2;
    const map = mapLines(replay, moment, area, paint);
    const tasks = taskLines(replay, moment, [columns - mapWidth - 2, room + 2], paint);
    if (this.timeline?.columns !== columns)
      this.timeline = { columns, slices: sliceSteps(replay, timelineRoom(columns)) };
    const [headline, detail] = captionOf(replay, moment);
    const [first = "", ...more] = wrap(detail);
    return [
      paint("bold", cutTo(printable(`${titleOf(replay)}  ${describeArea(replay, area)}`), columns)),
      ...Array.from(
        { length: Math.max(map.length, tasks.length) },
        (_, row) => `${map[row] ?? " ".repeat(mapWidth)}  ${tasks[row] ?? ""}`,
      ),
      ...timelineLines(replay, moment, this.timeline.slices, paint),
      paint(replay.stepAt(moment)?.kind ?? "bold", cutTo(printable(headline), columns)),
      first,
      cutTo(more.join(" "), columns),
      ...[keyOf(replay), KEYS].map((line) => paint("dim", cutTo(line, columns))),
    ];
  }
}
