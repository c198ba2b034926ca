import { counted, printable } from "../../common/text.js";
import type { Episode } from "../../log/episode.js";
import { areaOf, Camera } from "../../trace/camera.js";
import type { Scene, SceneTask } from "../../trace/scene.js";
import { traceOf } from "../../trace/trace.js";
import { arrowsOf, SIGN_WORDS, type Step } from "../../trace/verdicts.js";
import type { Point } from "../../worlds/map.js";
import {
  AIM,
  askToGiveUp,
  describeBlocked,
  describeMoves,
  describeOutcome,
  describePlace,
  explainError,
} from "../playing.js";
import { cutTo } from "../replay.js";
import type { Display } from "./full-screen.js";
import type { TerminalGame } from "./game.js";
import { CELL_WIDTH, diagnosisPage, endingLine, rulesPage, taskLines } from "./game-pages.js";
import { drawFrame, drawMap, type Paint, painter, wrap } from "./painter.js";

const SMALLEST: Point = [40, 14];
/** The news has at least so many lines, so that the map seldom changes its size. */
const NEWS_LINES = 4;
const LARGEST_MAP: Point = [36, 28];

/** Lays a game out on a terminal: the map or the picture at the left, and the tasks beside it. */
export class GameScreen {
  private following: { episode: Episode; camera: Camera } | undefined;
  private isTooSmall = false;

  constructor(private readonly game: TerminalGame) {}

  /** No move is made that cannot be seen. */
  press(key: string): boolean {
    return this.isTooSmall ? key !== "q" : this.game.press(key);
  }

  draw({ columns, rows, depth }: Display): string[] {
    this.isTooSmall = columns < SMALLEST[0] || rows < SMALLEST[1];
    if (this.isTooSmall)
      return wrap(`Make the terminal at least ${SMALLEST.join(" by ")}, or press q.`, columns);
    const { game } = this;
    const { episode, history, replaying } = game;
    const paint = painter(depth);
    const of = history.header.suite.size === null ? "" : ` of ${history.header.suite.size}`;
    const step = replaying === undefined ? `Step ${episode.actions.length}` : `Before step ${replaying}`;
    const goal = paint("bold", printable(episode.board.goal));
    const keys = wrap(paint("dim", this.keys()), columns);
    const room = { columns, rows: rows - 1 - keys.length, depth };
    const page = game.isReadingRules ? rulesPage : game.showsDiagnosis ? diagnosisPage : undefined;
    return [
      cutTo(`Map ${episode.number}${of}   ${step}   Goal: ${goal}`, columns),
      ...(page ? this.scroll(page(game, columns, paint), room.rows, paint) : this.play(room, paint)),
      ...keys,
    ];
  }

  private scroll(lines: string[], rows: number, paint: Paint): string[] {
    const top = Math.min(this.game.scrolled, Math.max(0, lines.length - (rows - 1)));
    this.game.scrolled = top;
    const below = lines.length - top - (rows - 1);
    const more = below > 0 ? paint("bold", `↓ ${counted(below, "more line")}`) : "";
    return [...lines.slice(top, top + rows - 1), more];
  }

  private play({ columns, rows, depth }: Display, paint: Paint): string[] {
    const { episode, replaying, finding } = this.game;
    const trace = traceOf(episode);
    const replayed = replaying === undefined ? undefined : trace.stepAt(replaying);
    const steps = replayed ? replayed.step - 1 : trace.length;
    const [scene, picture] = [trace.sceneAt(steps), trace.pictureAt(steps)];
    const found = scene.tasks.find(({ name }) => name === finding);
    const news = this.news(replayed, scene, found, paint).flatMap((line) => wrap(line, columns));
    const newsLines = Math.max(NEWS_LINES, news.length);
    const gap = rows - newsLines > SMALLEST[1] ? [""] : [];
    const height = Math.max(1, Math.min(rows - newsLines - 2 * gap.length, LARGEST_MAP[1]));
    const cells = Math.min(Math.floor((columns * 0.58) / CELL_WIDTH), LARGEST_MAP[0]);
    const [leftWidth, rightWidth] = [cells * CELL_WIDTH, columns - cells * CELL_WIDTH - 2];

    const pictureRows = picture ? Math.max(0, Math.min(Math.round((leftWidth * 9) / 32), height - 5)) : 0;
    if (this.following?.episode !== episode) this.following = { episode, camera: new Camera() };
    const centre = found?.at ?? scene.position;
    const area = this.following.camera.follow(areaOf(scene), centre, [cells, height - pictureRows]);
    const arrows = replayed ? arrowsOf(trace.world, replayed, scene) : [];
    const left = [
      ...(picture ? drawFrame(picture, [leftWidth, pictureRows], depth) : []),
      ...drawMap({ scene, arrows, found }, area, CELL_WIDTH, paint),
    ];
    const right = [...taskLines(scene, paint), "", ...keyOf(scene).map((line) => paint("dim", line))].flatMap(
      (line) => wrap(line, rightWidth),
    );
    if (right.length > height) right[height - 1] = paint("dim", "… t: each task");
    return [
      ...gap,
      ...left.map((line, row) => `${line}  ${right[row] ?? ""}`),
      ...gap,
      ...Array.from({ length: newsLines }, (_, row) => news[row] ?? ""),
    ];
  }

  private news(
    replayed: Step | undefined,
    scene: Scene,
    found: SceneTask | undefined,
    paint: Paint,
  ): string[] {
    const { episode, history, mistakes, isAskingToGiveUp } = this.game;
    const trace = traceOf(episode);
    const explain = (mistake: Step): string[] => {
      const { headline, detail, charge } = explainError(mistake);
      return [paint(charge, headline), detail];
    };
    if (isAskingToGiveUp)
      return [paint("bold", `${askToGiveUp(history.open.length)} Press y, or any other key to play on.`)];
    if (replayed) return explain(replayed);
    if (found) return [printable(describePlace(found, scene))];
    if (!episode.isOpen) return [endingLine(this.game, paint)];
    const { latest } = trace;
    const mistake = mistakes.at(-1) === latest.step ? trace.stepAt(latest.step) : undefined;
    return [
      ...(mistake ? explain(mistake) : [describeBlocked(trace.outcomeAt(latest.step))]),
      printable(describeOutcome(latest)),
      latest.step === 0 ? `${AIM} Press ? for the rules.` : "",
    ].filter((line) => line !== "");
  }

  private keys(): string {
    const { episode, history, mistakes, replaying, finding, hasNext, isReadingRules } = this.game;
    if (isReadingRules) return "arrows: scroll   any other key: back   q: quit";
    const isReplaying = replaying !== undefined;
    const isLive = episode.isOpen && !isReplaying;
    return [
      isReplaying && `Error ${mistakes.indexOf(replaying) + 1} of ${mistakes.length}   arrows: other errors`,
      isLive && `arrows: ${describeMoves(history.world)}`,
      !isReplaying && "t: find a task",
      (isReplaying || finding !== undefined) && "Esc: back",
      !isReplaying && mistakes.length > 0 && `r: replay ${counted(mistakes.length, "error")}`,
      isLive && "g: give up",
      !episode.isOpen && hasNext && "n: next map",
      !isReplaying && "?: rules",
      "q: quit",
    ]
      .filter(Boolean)
      .join("  ");
  }
}

function keyOf({ heading, unexplored }: Scene): string[] {
  const you = heading === undefined ? "@ you   ? not yet visited" : "▲ you";
  return [unexplored ? `${you}   ? ${SIGN_WORDS.unexplored}` : you, "* goal  ██ wall  ░░ fog"];
}
