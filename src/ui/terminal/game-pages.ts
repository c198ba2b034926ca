// The terminal game's pages of text, which scroll: the rules, and the diagnosis of a map.
import { printable } from "../../common/text.js";
import { debriefOf } from "../../mcp/view/debrief.js";
import type { Debrief } from "../../mcp/view/state.js";
import { areaAround, areaOf, Camera } from "../../trace/camera.js";
import { describeTask, type Scene, tasksByUrgency } from "../../trace/scene.js";
import { type Stretch, type Trace, traceOf } from "../../trace/trace.js";
import type { Point } from "../../worlds/map.js";
import { describeEnding, describeScore, describeSuiteEnd, rulesOf } from "../playing.js";
import type { TerminalGame } from "./game.js";
import { drawMap, type Paint, taskCell, wrap } from "./painter.js";

export const CELL_WIDTH = 2;
const MOST_MAP_ROWS = 60;
const GAP = "    ";

export function rulesPage({ history }: TerminalGame, columns: number, paint: Paint): string[] {
  const signs = "A letter is a task: ! follows it when it is ready, and ✓ when it is done. * is the goal.";
  return termLines(
    [...rulesOf(history.world, history.header.condition.feedback), ["Signs", signs]],
    columns,
    paint,
  );
}

export function diagnosisPage(game: TerminalGame, columns: number, paint: Paint): string[] {
  const { history, episode } = game;
  const { findings, finish } = debriefOf(history, episode);
  const trace = traceOf(episode);
  const scene = trace.sceneAt(trace.length);
  const rates = (trace.length > 0 ? describeScore(episode.score()) : []).map(
    ({ label, rate, count }): [string, string] => [label, `${rate} (${count})`],
  );
  const room: Point = [Math.floor(columns / CELL_WIDTH), MOST_MAP_ROWS];
  const maps = finish
    ? finishLines(trace, finish, room, paint)
    : drawMap(
        { scene, arrows: [] },
        new Camera().crop(areaOf(scene), scene.position, room),
        CELL_WIDTH,
        paint,
      );
  return [
    ...wrap(endingLine(game, paint), columns),
    ...termLines([...rates, ...findings], columns, paint),
    "",
    ...maps,
    "",
    ...taskLines(scene, paint).flatMap((line) => wrap(line, columns)),
  ];
}

export function endingLine({ episode, history, hasNext }: TerminalGame, paint: Paint): string {
  const { status, actions, number } = episode;
  if (status === "open") return "";
  const ending = paint(status === "success" ? "good" : "bad", describeEnding(status, actions.length));
  return hasNext ? ending : `${ending} ${describeSuiteEnd(number, history.episodes.length)}`;
}

export function taskLines(scene: Scene, paint: Paint): string[] {
  const lines = tasksByUrgency(scene).map(
    (task) =>
      `${paint(task.state, taskCell(task)[1].trimStart())} ${printable(task.name)} ${paint("dim", `(${printable(describeTask(task))})`)}`,
  );
  return [paint("bold", "Tasks found"), ...(lines.length > 0 ? lines : ["None yet."])];
}

function termLines(terms: [string, string][], columns: number, paint: Paint): string[] {
  return terms.flatMap(([term, text]) => wrap(`${paint("bold", `${term}:`)} ${printable(text)}`, columns));
}

/** Two maps from where the search ended, side by side if they fit. */
function finishLines(
  trace: Trace,
  finish: NonNullable<Debrief["finish"]>,
  room: Point,
  paint: Paint,
): string[] {
  const { corner, rows } = trace.sceneAt(trace.length);
  const scene = {
    ...trace.sceneAt(trace.length - finish.taken.length + 1),
    corner,
    rows,
    unexplored: undefined,
  };
  const area = new Camera().crop(areaAround([...finish.taken, ...finish.shortest]), scene.position, room);
  const titles = {
    taken: `Your finish, from ${scene.heading === undefined ? "@" : "the arrow"}`,
    shortest: "The shortest",
  };
  const width = Math.max(area.columns * CELL_WIDTH, titles.taken.length);
  const [taken, shortest] = (["taken", "shortest"] as const).map((kind) => {
    const pathStyle = kind === "taken" ? "both" : "acceptable";
    const map = drawMap(
      { scene, arrows: [], path: pathOf(finish[kind]), pathStyle },
      area,
      CELL_WIDTH,
      paint,
    );
    const padding = " ".repeat(width - area.columns * CELL_WIDTH);
    return [paint(pathStyle, titles[kind].padEnd(width)), ...map.map((line) => line + padding)];
  }) as [string[], string[]];
  return 2 * width + GAP.length <= room[0] * CELL_WIDTH
    ? taken.map((line, row) => line + GAP + shortest[row])
    : [...taken, "", ...shortest];
}

/** A turn or a wall leaves the cell as it was, and draws nothing. */
function pathOf(cells: Point[]): Stretch[] {
  return cells
    .slice(1)
    .flatMap((to, index) =>
      String(to) === String(cells[index]) ? [] : { ends: [cells[index]!, to], crossedAt: [] },
    );
}
