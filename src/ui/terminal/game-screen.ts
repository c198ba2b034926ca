import wrapAnsi from "wrap-ansi";
import { counted, printable } from "../../common/text.js";
import {
  describeEnding,
  describeMistake,
  describeScore,
  describeStep,
  describeTask,
  HOW_TO_PLAY,
  percent,
  tasksByUrgency,
  windowOn,
} from "../../trace/display.js";
import { type Mistake, reviewOf } from "../../trace/review.js";
import { type Scene, sceneOf } from "../../trace/scene.js";
import type { Point } from "../../worlds/map.js";
import { renderFrame } from "../../worlds/voxel/render/frame.js";
import { CELL_WIDTH, drawFrame, drawMap, drawMark, type Paint, painter } from "./drawing.js";
import type { Display } from "./full-screen.js";
import type { TerminalGame } from "./game.js";

const SMALLEST: Point = [40, 14];
const NEWS_LINES = 3;
/** The heading, the news and the keys, with a gap above and below the map. */
const OTHER_LINES = NEWS_LINES + 4;
const LARGEST_MAP: Point = [36, 28];

/** Lays a terminalGame out on a terminal: the map or the picture at the left, and the tasks beside it. */
export class GameScreen {
  private camera: { key: string; corner: Point } | undefined;

  constructor(private readonly terminalGame: TerminalGame) {}

  draw({ columns, rows, depth }: Display): string[] {
    if (columns < SMALLEST[0] || rows < SMALLEST[1]) {
      return wrap(`Make the terminal at least ${SMALLEST.join(" by ")}, or press q.`, columns);
    }
    const { episode, history, mistakes, replaying } = this.terminalGame;
    const paint = painter(depth);
    const replayed = replaying === undefined ? undefined : mistakes[replaying];
    const game = replayed ? episode.gameAt(replayed.step - 1) : episode.game;
    const scene = sceneOf(game.knowledge);
    const height = Math.min(rows - OTHER_LINES, LARGEST_MAP[1]);
    const cells = Math.min(Math.floor((columns * 0.58) / CELL_WIDTH), LARGEST_MAP[0]);
    const [leftWidth, rightWidth] = [cells * CELL_WIDTH, columns - cells * CELL_WIDTH - 2];

    const pictureRows =
      history.world.name === "voxel" ? Math.min(Math.round((leftWidth * 9) / 32), height - 5) : 0;
    const size: Point = [cells, height - pictureRows];
    const left = [
      ...(pictureRows > 0 ? drawFrame(renderFrame(game), [leftWidth, pictureRows], depth) : []),
      ...drawMap(scene, this.cornerOf(scene, size), size, paint, replayed),
    ];
    const right = [...this.ending(paint), ...taskLines(scene, paint)].flatMap((line) =>
      wrap(line, rightWidth),
    );
    if (right.length > height) right[height - 1] = paint("dim", "…");

    const of = history.header.suite.size === null ? "" : ` of ${history.header.suite.size}`;
    const step = replayed ? `Before step ${replayed.step}` : `Step ${game.steps}`;
    const news = this.news(replayed, paint).flatMap((line) => wrap(line, columns));
    const keys = wrap(paint("dim", this.keys()), columns);
    return [
      wrapAnsi(
        `Map ${episode.number}${of}   ${step}   Goal: ${paint("bold", printable(scene.goal))}`,
        columns,
        { hard: true, wordWrap: false },
      ).split("\n")[0]!,
      "",
      ...left.map((line, row) => `${line}  ${right[row] ?? ""}`),
      ...(keys.length > 1 ? [] : [""]),
      ...Array.from({ length: NEWS_LINES }, (_, row) => news[row] ?? ""),
      ...keys,
    ];
  }

  private cornerOf(scene: Scene, size: Point): Point {
    const key = `${this.terminalGame.episode.number} ${size}`;
    this.camera = {
      key,
      corner: windowOn(scene, size, this.camera?.key === key ? this.camera.corner : undefined),
    };
    return this.camera.corner;
  }

  private ending(paint: Paint): string[] {
    const { episode, history } = this.terminalGame;
    if (episode.status === "open") return [];
    const ending = describeEnding(episode.status, episode.actions.length);
    const rates = history.header.condition.feedback === "none" ? [] : describeScore(episode.score());
    return [
      paint([episode.status === "success" ? "green" : "red", "bold"], ending),
      ...rates.flatMap(({ label, rate, count }) => [
        `${label}: ${percent(rate)}`,
        paint("dim", `${count} steps`),
      ]),
      "",
    ];
  }

  private news(replayed: Mistake | undefined, paint: Paint): string[] {
    const { episode, mistakes, isAskingToGiveUp, hasNext } = this.terminalGame;
    const { latest } = reviewOf(episode);
    const explain = (mistake: Mistake): string[] => {
      const { title, detail } = describeMistake(mistake);
      return [paint(["red", "bold"], title), detail];
    };
    if (isAskingToGiveUp) return [paint("bold", "Give this map up? Press y, or any other key to play on.")];
    if (replayed) return explain(replayed);
    if (!episode.isOpen) {
      const offer =
        mistakes.length > 0 ? [`Press r to replay your ${counted(mistakes.length, "error")}.`] : [];
      return [...offer, ...(hasNext ? [] : ["That was the last map."])];
    }
    const mistake = mistakes.at(-1)?.step === latest.step ? mistakes.at(-1) : undefined;
    return [
      ...(mistake ? explain(mistake) : []),
      mistake && latest.invalid ? "" : printable(describeStep(latest)),
      latest.step === 0 ? HOW_TO_PLAY : "",
    ].filter((line) => line !== "");
  }

  private keys(): string {
    const { episode, history, mistakes, replaying, hasNext } = this.terminalGame;
    const move = history.world.name === "voxel" ? "walk and turn" : "move";
    if (episode.isOpen) return `arrows, WASD or hjkl: ${move}   g: give up   q: quit`;
    const replay =
      replaying === undefined ? "" : `Error ${replaying + 1} of ${mistakes.length}   arrows: other errors   `;
    return `${replay}${hasNext ? "n: next map   " : ""}q: quit`;
  }
}

function taskLines(scene: Scene, paint: Paint): string[] {
  const lines = tasksByUrgency(scene).map(
    (task) =>
      `${drawMark(task, paint)} ${printable(task.name)} ${paint("dim", `(${printable(describeTask(task))})`)}`,
  );
  const legend = [
    scene.heading === undefined ? "@ you   ? not yet visited" : "▲ you",
    "* goal  ██ wall  ░░ fog",
  ];
  return [
    paint("bold", "Tasks found"),
    ...(lines.length > 0 ? lines : ["None yet."]),
    "",
    ...legend.map((line) => paint("dim", line)),
  ];
}

function wrap(text: string, width: number): string[] {
  return wrapAnsi(text, width, { hard: true }).split("\n");
}
