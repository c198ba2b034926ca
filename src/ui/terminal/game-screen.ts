import { counted, printable } from "../../common/text.js";
import type { Episode } from "../../log/episode.js";
import { areaOf, Camera } from "../../trace/camera.js";
import { describeTask, type Scene, tasksByUrgency } from "../../trace/scene.js";
import { traceOf } from "../../trace/trace.js";
import { arrowsOf, captionOf, SIGN_WORDS, type Step } from "../../trace/verdicts.js";
import type { Point } from "../../worlds/map.js";
import { describeEnding, describeOutcome, describeScore, HOW_TO_PLAY } from "../playing.js";
import { cutTo } from "../replay.js";
import type { Display } from "./full-screen.js";
import type { TerminalGame } from "./game.js";
import { drawFrame, drawMap, type Paint, painter, taskCell, wrap } from "./painter.js";

const CELL_WIDTH = 2;
const SMALLEST: Point = [40, 14];
const NEWS_LINES = 4;
/** The heading, the news and the keys, with a gap above and below the map. */
const OTHER_LINES = NEWS_LINES + 4;
const LARGEST_MAP: Point = [36, 28];

/** Lays a game out on a terminal: the map or the picture at the left, and the tasks beside it. */
export class GameScreen {
  private following: { episode: Episode; camera: Camera } | undefined;

  constructor(private readonly game: TerminalGame) {}

  draw({ columns, rows, depth }: Display): string[] {
    if (columns < SMALLEST[0] || rows < SMALLEST[1]) {
      return wrap(`Make the terminal at least ${SMALLEST.join(" by ")}, or press q.`, columns);
    }
    const { episode, history, mistakes, replaying } = this.game;
    const paint = painter(depth);
    const trace = traceOf(episode);
    const replayed = replaying === undefined ? undefined : trace.stepAt(mistakes[replaying]!);
    const steps = replayed ? replayed.step - 1 : trace.length;
    const [scene, picture] = [trace.sceneAt(steps), trace.pictureAt(steps)];
    const height = Math.min(rows - OTHER_LINES, LARGEST_MAP[1]);
    const cells = Math.min(Math.floor((columns * 0.58) / CELL_WIDTH), LARGEST_MAP[0]);
    const [leftWidth, rightWidth] = [cells * CELL_WIDTH, columns - cells * CELL_WIDTH - 2];

    const pictureRows = picture ? Math.min(Math.round((leftWidth * 9) / 32), height - 5) : 0;
    if (this.following?.episode !== episode) this.following = { episode, camera: new Camera() };
    const area = this.following.camera.follow(areaOf(scene), scene.position, [cells, height - pictureRows]);
    const arrows = replayed ? arrowsOf(trace.world, replayed, scene) : [];
    const left = [
      ...(picture ? drawFrame(picture, [leftWidth, pictureRows], depth) : []),
      ...drawMap({ scene, arrows }, area, CELL_WIDTH, paint),
    ];
    const right = [...this.ending(paint), ...taskLines(scene, paint)].flatMap((line) =>
      wrap(line, rightWidth),
    );
    if (right.length > height) right[height - 1] = paint("dim", "…");

    const of = history.header.suite.size === null ? "" : ` of ${history.header.suite.size}`;
    const step = replayed ? `Before step ${replayed.step}` : `Step ${steps}`;
    const news = this.news(replayed, paint).flatMap((line) => wrap(line, columns));
    const keys = wrap(paint("dim", this.keys()), columns);
    return [
      cutTo(`Map ${episode.number}${of}   ${step}   Goal: ${paint("bold", printable(scene.goal))}`, columns),
      "",
      ...left.map((line, row) => `${line}  ${right[row] ?? ""}`),
      ...(keys.length > 1 ? [] : [""]),
      ...Array.from({ length: NEWS_LINES }, (_, row) => news[row] ?? ""),
      ...keys,
    ];
  }

  private ending(paint: Paint): string[] {
    const { episode, history } = this.game;
    if (episode.status === "open") return [];
    const ending = describeEnding(episode.status, episode.actions.length);
    const rates = history.header.condition.feedback === "none" ? [] : describeScore(episode.score());
    return [
      paint(episode.status === "success" ? "good" : "bad", ending),
      ...rates.flatMap(({ label, rate, count }) => [`${label}: ${rate}`, paint("dim", count)]),
      "",
    ];
  }

  private news(replayed: Step | undefined, paint: Paint): string[] {
    const { episode, mistakes, isAskingToGiveUp, hasNext } = this.game;
    const trace = traceOf(episode);
    const explain = (mistake: Step): string[] => {
      const { headline, detail, charge } = captionOf(mistake);
      return [paint(charge, headline), detail];
    };
    if (isAskingToGiveUp) return [paint("bold", "Give this map up? Press y, or any other key to play on.")];
    if (replayed) return explain(replayed);
    if (!episode.isOpen) {
      const offer =
        mistakes.length > 0 ? [`Press r to replay your ${counted(mistakes.length, "error")}.`] : [];
      return [...offer, ...(hasNext ? [] : ["That was the last map."])];
    }
    const { latest } = trace;
    const mistake = mistakes.at(-1) === latest.step ? trace.stepAt(latest.step) : undefined;
    return [
      ...(mistake ? explain(mistake) : [latest.invalid ?? ""]),
      printable(describeOutcome(latest)),
      latest.step === 0 ? HOW_TO_PLAY : "",
    ].filter((line) => line !== "");
  }

  private keys(): string {
    const { episode, history, mistakes, replaying, hasNext } = this.game;
    const move = history.world.hasHeading ? "walk and turn" : "move";
    if (episode.isOpen) return `arrows, WASD or hjkl: ${move}   g: give up   q: quit`;
    const replay =
      replaying === undefined ? "" : `Error ${replaying + 1} of ${mistakes.length}   arrows: other errors   `;
    return `${replay}${hasNext ? "n: next map   " : ""}q: quit`;
  }
}

function taskLines(scene: Scene, paint: Paint): string[] {
  const lines = tasksByUrgency(scene).map(
    (task) =>
      `${paint(task.state, taskCell(task)[1].trimStart())} ${printable(task.name)} ${paint("dim", `(${printable(describeTask(task))})`)}`,
  );
  const legend = [
    scene.heading === undefined
      ? "@ you   ? not yet visited"
      : `▲ you${scene.unexplored ? `   ? ${SIGN_WORDS.unexplored}` : ""}`,
    "* goal  ██ wall  ░░ fog",
  ];
  return [
    paint("bold", "Tasks found"),
    ...(lines.length > 0 ? lines : ["None yet."]),
    "",
    ...legend.map((line) => paint("dim", line)),
  ];
}
