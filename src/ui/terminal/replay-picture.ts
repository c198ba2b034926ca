import { printable } from "../../common/text.js";
import type { Point } from "../../worlds/map.js";
import { AHEAD_X, AHEAD_Y } from "../../worlds/voxel/sight.js";
import type { Area } from "../image/area.js";
import type { Ground, ShownTask, TaskState } from "../image/discovery.js";
import { bearingOf, type Replay, stepsBefore } from "../image/replay.js";
import { LANES, type Slice, sliceAt } from "../image/timeline.js";
import { cutTo, labelOf, listTasks, STATE_WORDS } from "../image/words.js";

/** Characters across a cell: a task's mark of two letters, and a sign. */
export const CELL_WIDTH = 3;
const LANE_LABEL_WIDTH = 13;

// Each has its parameters for 256 colours, the nearest to those of the pictures, and for 16.
const STYLES = {
  exploration: ["1;38;5;32", "1;94"],
  exploitation: ["1;38;5;166", "1;91"],
  both: ["1;38;5;175", "1;95"],
  acceptable: ["1;38;5;36", "1;96"],
  ready: ["30;48;5;227", "30;103"],
  agent: ["1;7", "1;7"],
  bold: ["1", "1"],
  dim: ["2", "2"],
};
type Style = keyof typeof STYLES;
export type Paint = (style: Style | undefined, text: string) => string;

// Everything has a sign as well as a colour, for terminals and eyes without it.
const GROUNDS: Record<Ground, [Style | undefined, string]> = {
  floor: [undefined, "   "],
  wall: [undefined, "███"],
  frontier: ["dim", " ? "],
  unseenFloor: ["dim", "░░░"],
  unseenWall: ["dim", "▒▒▒"],
};
const TASKS: Record<TaskState, [Style, string]> = {
  unseen: ["dim", "░"],
  waiting: ["bold", " "],
  ready: ["ready", "!"],
  active: ["dim", "✓"],
};
/** By a bit for each bearing on which the path leaves a cell. */
const JOINTS = " ╵╶└╷│┌├╴┘─┴┐┤┬┼";
export const ARROWS = "↑→↓←";
const HEADINGS = "▲►▼◄";

/** `depth` is in bits of colour, and 1 for none. */
export function painter(depth: number): Paint {
  return (style, text) =>
    depth === 1 || !style ? text : `\x1b[${STYLES[style][depth >= 8 ? 0 : 1]}m${text}\x1b[0m`;
}

export function mapLines(replay: Replay, moment: number, area: Area, paint: Paint): string[] {
  const signs = signsAt(replay, moment, paint);
  const rows = Array.from({ length: area.rows }, (_, row) => {
    const y = area.bottom + area.rows - 1 - row;
    const cells = Array.from({ length: area.columns }, (_, column) => {
      const x = area.left + column;
      return (
        signs.get(`${x},${y}`) ?? paint(...GROUNDS[replay.discovery.groundAt(x, y, stepsBefore(moment))])
      );
    });
    return `║${cells.join("")}║`;
  });
  const edge = "═".repeat(area.columns * CELL_WIDTH);
  return [`╔${edge}╗`, ...rows, `╚${edge}╝`];
}

/** What is drawn over the ground, by cell. */
function signsAt(replay: Replay, moment: number, paint: Paint): Map<string, string> {
  const steps = stepsBefore(moment);
  const signs = new Map<string, string>();
  for (const [cell, ways] of jointsAfter(replay, steps)) {
    signs.set(cell, paint("dim", `${ways & 8 ? "─" : " "}${JOINTS[ways]}${ways & 2 ? "─" : " "}`));
  }
  const kinds = new Map(
    replay.errors.filter(({ step }) => step < moment).map(({ from, kind }) => [String(from.at), kind]),
  );
  for (const [cell, kind] of kinds) signs.set(cell, paint(kind, " • "));
  const marks = new Map<string, string>();
  for (const task of replay.discovery.tasksAfter(steps).sort((a, b) => Number(a.isGoal) - Number(b.isGoal))) {
    signs.set(String(task.at), markOf(task, paint));
    marks.set(String(task.at), task.mark);
  }
  const put = (at: Point, style: Style, sign: string): void => {
    const mark = marks.get(String(at));
    signs.set(String(at), paint(style, mark ? mark.padStart(2) + sign : ` ${sign} `));
  };
  const pose = replay.poseAt(moment);
  const beside = (bearing: number): Point => [pose.at[0] + AHEAD_X[bearing]!, pose.at[1] + AHEAD_Y[bearing]!];
  const step = replay.stepAt(moment);
  if (step?.kind) {
    for (const bearing of step.acceptable.map((word) => bearingOf(word, pose)))
      put(beside(bearing), "acceptable", ARROWS[bearing]!);
    if (step.action !== null) put(beside(bearingOf(step.action, pose)), step.kind, "×");
  }
  put(pose.at, "agent", replay.isVoxel ? HEADINGS[pose.heading]! : "@");
  return signs;
}

function jointsAfter({ path }: Replay, steps: number): Map<string, number> {
  const joints = new Map<string, number>();
  const join = (from: Point, to: Point): void => {
    const bearing = AHEAD_X.findIndex(
      (dx, way) => from[0] + dx === to[0] && from[1] + AHEAD_Y[way]! === to[1],
    );
    joints.set(String(from), (joints.get(String(from)) ?? 0) | (1 << bearing));
  };
  for (const {
    ends: [one, other],
    crossedAt,
  } of path) {
    if (crossedAt[0]! > steps) continue;
    join(one, other);
    join(other, one);
  }
  return joints;
}

function markOf({ mark, state }: ShownTask, paint: Paint): string {
  const [style, sign] = TASKS[state];
  return paint(style, mark.padStart(2, state === "unseen" ? sign : " ") + sign);
}

export function taskLines(replay: Replay, moment: number, [columns, lines]: Point, paint: Paint): string[] {
  const { shown, rest } = listTasks(replay.discovery.tasksAfter(stepsBefore(moment)), lines);
  const lineOf = (task: ShownTask): string => {
    const words = `${STATE_WORDS[task.state].padEnd(8)}${printable(labelOf(task))}${task.needs && ` (${task.needs})`}`;
    return `${markOf(task, paint)} ${paint(task.state === "unseen" ? "dim" : undefined, cutTo(words, columns - 4))}`;
  };
  return [...shown.map(lineOf), ...(rest ? [`    ${rest}`] : [])];
}

/** How many slices fit a timeline of so many columns. */
export function timelineRoom(columns: number): number {
  return columns - LANE_LABEL_WIDTH;
}

export function timelineLines(
  replay: Replay,
  moment: number,
  slices: readonly Slice[],
  paint: Paint,
): string[] {
  const lanes = LANES.map((lane) => {
    const cells = slices.map(({ [lane]: { kind } }) => (kind ? paint(kind, "█") : paint("dim", "·")));
    return (paint(lane, lane.padEnd(LANE_LABEL_WIDTH)) + cells.join("")).trimEnd();
  });
  const current = sliceAt(replay, slices, moment);
  return [...lanes, current === undefined ? "" : `${" ".repeat(LANE_LABEL_WIDTH + current)}^`];
}

export function keyOf({ isVoxel }: Replay): string {
  const agent = isVoxel ? "▲ agent" : "@ agent  ? unvisited";
  return `${agent}  █ wall  ░▒ unseen  • past error  × error  → acceptable`;
}
