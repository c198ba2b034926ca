import { printable } from "../../common/text.js";
import { paragraph } from "../../evaluate/format/columns.js";
import { wordsUnderSteps } from "../../evaluate/format/said-text.js";
import { type Area, areaOf, areaSeen, Camera } from "../../trace/camera.js";
import { type Scene, TASK_STATES } from "../../trace/scene.js";
import { arrowsOf, captionOf, ERROR_KINDS, SIGN_WORDS } from "../../trace/verdicts.js";
import type { Point } from "../../worlds/map.js";
import {
  type Beat,
  cutTo,
  describeArea,
  listTasks,
  type Moment,
  type Replay,
  type Slice,
} from "../replay.js";
import type { Display } from "./full-screen.js";
import { arrowSign, drawMap, type Paint, painter, taskCell, wrap } from "./painter.js";

const CELL_WIDTH = 3;
const LANE_LABEL_WIDTH = 13;
const STILL = { columns: 80, largestWholeMap: 26 };
const MOST_BEATS = 1000;
const SMALLEST: Point = [40, 16];
const TASKS_WIDTH = 22;
/** The title, the map's two edges, the timeline's three, the headline, the key's two and the keys. */
const OTHER_LINES = 10;
const DETAIL_LINES = 3;
const WORD_LINES = { few: 2, many: 6, manyFrom: 32 };
const KEYS = "space: play, pause  ← →: step  n, p: next, previous error  home, end  q: quit";

/** A replay on a terminal. It plays to its end and stops, unless a key takes it over. */
export class ReplayScreen {
  moment: number;
  /** What is left to play, from the present moment. Nothing while paused. */
  private beats: Beat[];
  private readonly camera = new Camera();
  private timeline: { columns: number; slices: Slice[] } | undefined;

  /** Given a step, it starts there, paused. */
  constructor(
    private readonly replay: Replay,
    step: number | undefined,
  ) {
    this.moment = step ?? 0;
    this.beats = step === undefined ? replay.pace(0, MOST_BEATS) : [];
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
      this.beats = this.beats.length > 0 ? [] : replay.pace(moment % replay.end, MOST_BEATS);
    const jumps = new Map([
      ["left", Math.max(0, moment - 1)],
      ["right", Math.min(replay.end, moment + 1)],
      ["n", replay.trace.errors.find((step) => step > moment) ?? moment],
      ["p", replay.trace.errors.findLast((step) => step < moment) ?? moment],
      ["home", 0],
      ["end", replay.end],
    ]);
    if (jumps.has(key)) this.beats = [];
    this.moment = jumps.get(key) ?? this.beats[0]?.moment ?? moment;
    return key !== "q" && key !== "escape";
  }

  draw({ columns, rows, depth }: Display): string[] {
    if (columns < SMALLEST[0] || rows < SMALLEST[1])
      return wrap(`A replay needs ${SMALLEST.join(" by ")} characters. Press q to quit.`, columns);
    const { replay } = this;
    const moment = replay.momentAt(this.moment);
    const { scene, caption } = moment;
    const paint = painter(depth);
    const wordLines =
      replay.remarks.length === 0 ? 0 : rows < WORD_LINES.manyFrom ? WORD_LINES.few : WORD_LINES.many;
    const words = replay.wordsAt(this.moment, wordLines, (text) => wrap(text, columns - 2));
    const room: Point = [
      Math.floor((columns - TASKS_WIDTH - 4) / CELL_WIDTH),
      rows - OTHER_LINES - DETAIL_LINES - wordLines,
    ];
    const area = this.camera.crop(areaOf(scene, 1), scene.position, room);
    const mapWidth = area.columns * CELL_WIDTH + 2;
    const map = framedMap(moment, area, paint);
    const tasks = taskLines(scene, [columns - mapWidth - 2, room[1] + 2], paint);
    if (this.timeline?.columns !== columns)
      this.timeline = { columns, slices: replay.slices(columns - LANE_LABEL_WIDTH) };
    return [
      paint("bold", cutTo(printable(`${replay.title}  ${describeArea(scene, area)}`), columns)),
      ...Array.from(
        { length: Math.max(map.length, tasks.length) },
        (_, row) => `${map[row] ?? " ".repeat(mapWidth)}  ${tasks[row] ?? ""}`,
      ),
      ...timelineLines(replay, this.moment, this.timeline.slices, paint),
      paint(caption.charge ?? "bold", cutTo(printable(caption.headline), columns)),
      ...inLines(caption.detail, [columns, DETAIL_LINES]),
      ...Array.from({ length: wordLines }, (_, row) => (words[row] ? `│ ${words[row]}` : "")),
      ...[...keyOf(scene), KEYS].map((line) => paint("dim", cutTo(line, columns))),
    ];
  }
}

/** The map, every task and the timeline at one moment, as text that stays on the screen. */
export function stillText(replay: Replay, at: number, paint: Paint): string {
  const moment = replay.momentAt(at);
  const { scene, caption } = moment;
  const area = areaSeen(scene, STILL.largestWholeMap);
  const lines = [
    paint("bold", printable(`${replay.title} (episode ${replay.row.id})`)),
    describeArea(scene, area),
    ...framedMap(moment, area, paint),
    ...keyOf(scene).map((line) => paint("dim", line)),
    "",
    ...taskLines(scene, [Infinity, Infinity], paint),
    "",
    ...timelineLines(replay, at, replay.slices(STILL.columns - LANE_LABEL_WIDTH), paint),
    paint(caption.charge ?? "bold", printable(caption.headline)),
    ...paragraph(caption.detail),
    ...wordsUnderSteps(replay.remarks, 0)(at),
  ];
  return `${lines.join("\n")}\n`;
}

/** The still, and then a line for each step up to it. */
export function* transcriptOf(replay: Replay, at: number, paint: Paint): Generator<string> {
  const { trace } = replay;
  const last = Math.min(at, trace.length);
  yield stillText(replay, at, paint) + (last > 0 ? "\n" : "");
  const wordsUnder = wordsUnderSteps(replay.remarks, 13);
  for (let number = 1; number <= last; number++) {
    const [step, from] = [trace.stepAt(number)!, trace.poseAt(number - 1)];
    const { headline, detail, charge } = captionOf(step);
    const arrows = arrowsOf(trace.world, step, from).map((arrow) =>
      arrow.kind === "made" ? "" : ` ${arrowSign(arrow)}`,
    );
    const place = `(${from.position.join(", ")})`.padEnd(10);
    yield `${paint(charge, `${charge ? "×" : " "} ${place} ${headline}. ${detail}${arrows.join("")}`)}\n`;
    for (const line of wordsUnder(number)) yield `${line}\n`;
  }
}

function framedMap(moment: Moment, area: Area, paint: Paint): string[] {
  const edge = "═".repeat(area.columns * CELL_WIDTH);
  return [`╔${edge}╗`, ...drawMap(moment, area, CELL_WIDTH, paint).map((row) => `║${row}║`), `╚${edge}╝`];
}

function taskLines(scene: Scene, [columns, lines]: Point, paint: Paint): string[] {
  const { shown, rest } = listTasks(scene, lines);
  const listed = shown.map(({ task, label, needs }) => {
    const words = `${TASK_STATES[task.state].word.padEnd(8)}${printable(label)}${needs && ` (${needs})`}`;
    return `${paint(...taskCell(task))} ${paint(task.state === "unseen" ? "dim" : undefined, cutTo(words, columns - 4))}`;
  });
  return rest ? [...listed, `    ${rest}`] : listed;
}

function timelineLines(replay: Replay, at: number, slices: readonly Slice[], paint: Paint): string[] {
  const lanes = ERROR_KINDS.map((lane) => {
    const cells = slices.map(({ [lane]: { charge } }) => (charge ? paint(charge, "█") : paint("dim", "·")));
    return (paint(lane, lane.padEnd(LANE_LABEL_WIDTH)) + cells.join("")).trimEnd();
  });
  const current = replay.sliceAt(slices, at);
  return [...lanes, current === undefined ? "" : `${" ".repeat(LANE_LABEL_WIDTH + current)}^`];
}

/** Text in just so many lines. */
function inLines(text: string, [columns, count]: Point): string[] {
  const lines = wrap(text, columns);
  return Array.from({ length: count }, (_, row) =>
    row < count - 1 ? (lines[row] ?? "") : cutTo(lines.slice(row).join(" "), columns),
  );
}

function keyOf({ heading }: Scene): string[] {
  const agent = heading === undefined ? "@ agent  ? unvisited" : `▲ agent  ? ${SIGN_WORDS.unexplored}`;
  return [`${agent}  █ wall  ░▒ unseen`, `• past error  × error  → acceptable  ⇒ ${SIGN_WORDS.wayOut}`];
}
