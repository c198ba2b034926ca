// What the terminal, the GIF and the SVG show alike of an episode that is over.
import stringWidth from "string-width";
import wrapAnsi from "wrap-ansi";
import { counted, printable } from "../common/text.js";
import { thousands } from "../evaluate/format/wording.js";
import { endingOf } from "../evaluate/group-endings.js";
import type { Row } from "../evaluate/row.js";
import { type Area, areaOf } from "../trace/camera.js";
import { describeNeeds, GOAL_MARK, type Scene, type SceneTask, tasksByUrgency } from "../trace/scene.js";
import type { ErrorSpot, Stretch, Trace } from "../trace/trace.js";
import {
  type Arrow,
  arrowsOf,
  type Caption,
  type Charge,
  captionOf,
  countsToward,
  ERROR_KINDS,
  type ErrorKind,
  KIND_NAMES,
} from "../trace/verdicts.js";
import { partsOf, type Remark, remarkAt, SILENCE } from "../transcript/said.js";

const ENDINGS = new Map([
  ["success", "Reached the goal"],
  ["budget_exhausted", "Ran out of steps"],
  ["gave_up", "Gave up"],
  ["incomplete", "Unfinished"],
]);
const LONGEST_NEEDS = 80;
const LONGEST_LINE = 200;
/** In milliseconds. Errors linger less when there are many, so that together they take about `allErrors`. */
const PACE = {
  start: 1200,
  step: 160,
  picture: 300,
  error: 1800,
  hurried: 600,
  allErrors: 45_000,
  end: 4000,
};

/** All that is drawn on a map. */
export interface Layers {
  scene: Scene;
  arrows: Arrow[];
  path?: Stretch[];
  errors?: ErrorSpot[];
}

/** Moment N shows step N as it is made: on what the agent knew before it. 0 is the start. */
export interface Moment extends Required<Layers> {
  /** How many steps lie behind it. */
  steps: number;
  caption: Caption;
}

/** A run of steps, as one column of a timeline. Each kind of error has a lane, so colour is not the only sign. */
export type Slice = Record<ErrorKind, { share: number; charge?: Charge }>;

export interface Beat {
  moment: number;
  milliseconds: number;
}

export class Replay {
  readonly title: string;
  /** The moment after the last step. */
  readonly end: number;

  constructor(
    readonly row: Row,
    readonly trace: Trace,
    readonly remarks: readonly Remark[] = [],
  ) {
    this.title = `${row.agent} on ${row.map_id}`;
    this.end = trace.length + 1;
  }

  momentAt(moment: number): Moment {
    const { trace } = this;
    const steps = Math.max(0, moment - 1);
    const [step, scene] = [trace.stepAt(moment), trace.hindsightAt(steps)];
    const start = { headline: "The start", detail: "What is dimmed has not been seen." };
    return {
      steps,
      scene,
      ...trace.trailAt(steps),
      arrows: step ? arrowsOf(trace.world, step, scene) : [],
      caption: step ? captionOf(step) : moment === 0 ? start : captionOfEnd(this.row),
    };
  }

  /** The agent's words at a step, in at most `most` lines, of which each part gets its share. */
  wordsAt(step: number, most: number, wrap: (text: string) => string[]): string[] {
    const parts = partsOf(remarkAt(this.remarks, step) ?? SILENCE);
    return parts.flatMap(({ label, words }) =>
      lastLines(label, words, Math.floor(most / parts.length), wrap),
    );
  }

  /** The moments to show, from `first` to the end. Of too many it takes an even sample, with errors preferred. */
  pace(first: number, mostBeats: number): Beat[] {
    const { trace, end } = this;
    const [wrong, right]: [number[], number[]] = [[], []];
    for (let step = Math.max(1, first); step < end; step++)
      (trace.isErrorAt(step) ? wrong : right).push(step);
    const room = mostBeats - 2;
    const errors = sample(wrong, Math.max(Math.floor(room / 2), room - right.length));
    const linger = Math.max(PACE.hurried, Math.min(PACE.error, PACE.allErrors / errors.length));
    const usual = trace.world.picture ? PACE.picture : PACE.step;
    const beats = [...errors, ...sample(right, room - errors.length)]
      .sort((a, b) => a - b)
      .map((moment) => ({ moment, milliseconds: trace.isErrorAt(moment) ? linger : usual }));
    const start = first === 0 ? [{ moment: 0, milliseconds: PACE.start }] : [];
    return [...start, ...beats, { moment: end, milliseconds: PACE.end }];
  }

  /** A slice for each step, or `most` slices when there are more steps. */
  slices(most: number): Slice[] {
    const { trace } = this;
    const count = Math.min(trace.length, most);
    const slices = Array.from(
      { length: count },
      (): Slice => ({ exploration: { share: 0 }, exploitation: { share: 0 } }),
    );
    for (const step of trace.errors) {
      const [slice, charge] = [slices[this.sliceAt(slices, step)!]!, trace.chargeAt(step)];
      for (const kind of ERROR_KINDS.filter((lane) => countsToward(charge, lane))) {
        slice[kind].share = Math.min(1, slice[kind].share + count / trace.length);
        if (slice[kind].charge !== kind) slice[kind].charge = charge;
      }
    }
    return slices;
  }

  /** The slice that holds a moment's step. The start and the end have none. */
  sliceAt({ length }: readonly Slice[], moment: number): number | undefined {
    return moment > 0 && moment < this.end
      ? Math.floor(((moment - 1) * length) / this.trace.length)
      : undefined;
  }
}

/** Long words keep their end, where the choice is made. */
function lastLines(label: string, words: string, most: number, wrap: (text: string) => string[]): string[] {
  const flat = printable(words.replace(/\s+/g, " "));
  for (let kept = Math.min(flat.length, most * LONGEST_LINE); ; kept = Math.floor(kept * 0.9)) {
    const end = kept < flat.length ? `...${flat.slice(flat.length - kept).replace(/^\S{0,20} /, "")}` : flat;
    const lines = wrap(`${label}: ${end}`);
    if (lines.length <= most || kept === 0) return lines;
  }
}

function sample(steps: number[], most: number): number[] {
  if (steps.length <= most) return steps;
  return Array.from({ length: most }, (_, index) => steps[Math.floor((index * steps.length) / most)]!);
}

function captionOfEnd(row: Row): Caption {
  const ending = ENDINGS.get(endingOf(row)) ?? `Stopped (${endingOf(row)})`;
  const tally = (kind: ErrorKind): string =>
    `${KIND_NAMES[kind]}: ${counted(row[`${kind}_errors`], "error")} in ${counted(row[`${kind}_eligible_steps`], "step")}.`;
  return {
    headline: `${ending} after ${thousands(row.steps)} of ${thousands(row.action_budget)} steps allowed`,
    detail: ERROR_KINDS.map(tally).join(" "),
  };
}

/** Says which part of the map is drawn. Empty for the whole. */
export function describeArea(scene: Scene, { left, top, columns, rows }: Area): string {
  const map = areaOf(scene, 1);
  if (columns === map.columns && rows === map.rows) return "";
  return `x ${left}-${left + columns - 1}, y ${top - rows + 1}-${top} of ${map.columns} x ${map.rows}`;
}

/** The tasks to list in so many lines, with their needs in marks. If not all fit, the urgent ones come first. */
export function listTasks(
  scene: Scene,
  lines: number,
): { shown: { task: SceneTask; label: string; needs: string }[]; rest: string } {
  const { tasks } = scene;
  const marks = new Map(tasks.map(({ name, mark }) => [name, mark]));
  const shown = (tasks.length <= lines ? tasks : tasksByUrgency(scene).slice(0, lines - 1)).map((task) => {
    const inMarks = task.needs.map((group) => group.map((name) => marks.get(name)!));
    const needs = describeNeeds(inMarks, (group) => group.join("+"));
    return {
      task,
      label: task.mark === GOAL_MARK ? `goal: ${task.name}` : task.name,
      needs: needs.length > LONGEST_NEEDS ? `${needs.slice(0, LONGEST_NEEDS)}...` : needs,
    };
  });
  return { shown, rest: shown.length < tasks.length ? `and ${tasks.length - shown.length} more` : "" };
}

/** Shortens text to so many columns of fixed pitch. */
export function cutTo(text: string, columns: number): string {
  if (stringWidth(text) <= columns) return text;
  return `${wrapAnsi(text, columns - 1, { hard: true, wordWrap: false, trim: false }).split("\n")[0]}…`;
}
