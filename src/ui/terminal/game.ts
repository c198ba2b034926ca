import { JobError } from "../../common/errors.js";
import type { Episode } from "../../log/episode.js";
import type { History } from "../../log/history.js";
import { replyTo } from "../../mcp/call-tool.js";
import type { Connection } from "../../mcp/connection.js";
import { ownSession } from "../../mcp/routing.js";
import { currentEpisode, showsErrors } from "../../mcp/view/describe.js";
import { traceOf } from "../../trace/trace.js";
import { type ArrowKey, arrowKeyOf, errorAfter, forAPerson, taskAfter } from "../playing.js";

const SCROLLS: Record<ArrowKey, number> = { up: -3, down: 3, left: 0, right: 0 };

/** A person at a session: what each key does, and what is being looked at. Moves go through the tools. */
export class TerminalGame {
  readonly history: History;
  episode: Episode;
  isAskingToGiveUp = false;
  isReadingRules = false;
  /** The step of the error that is being replayed. */
  replaying: number | undefined;
  /** The name of the task that the map points out. */
  finding: string | undefined;
  /** How many lines of the rules, or of a diagnosis, have been scrolled past. */
  scrolled = 0;

  constructor(private readonly connection: Connection) {
    this.history = ownSession(connection, undefined)!.history;
    this.episode = this.nextEpisode();
  }

  get hasNext(): boolean {
    const { open, episodes, header } = this.history;
    return open.length > 0 || episodes.length !== header.suite.size;
  }

  /** The steps of the errors that the condition lets the person see by now. */
  get mistakes(): readonly number[] {
    return showsErrors(this.history.header.condition.feedback, this.episode)
      ? traceOf(this.episode).errors
      : [];
  }

  /** Whether the diagnosis of an ended map is what the screen shows. */
  get showsDiagnosis(): boolean {
    const hasFeedback = this.history.header.condition.feedback !== "none";
    return hasFeedback && !this.episode.isOpen && this.replaying === undefined && this.finding === undefined;
  }

  /** Returns false to quit. */
  press(key: string): boolean {
    if (key === "q") return false;
    const arrow = arrowKeyOf(key);
    if (this.isAskingToGiveUp) {
      this.isAskingToGiveUp = false;
      if (key === "y") this.call("request_next_batch", { give_up: true });
    } else if (arrow) this.pressArrow(arrow);
    else if (this.isReadingRules || key === "?")
      [this.isReadingRules, this.scrolled] = [!this.isReadingRules, 0];
    else if (!this.episode.isOpen && ["n", "return", "enter"].includes(key)) return this.goOn();
    else this.pressCommand(key);
    return true;
  }

  private pressArrow(arrow: ArrowKey): void {
    const { episode, history } = this;
    const direction = history.world.arrowKeys[arrow];
    if (this.isReadingRules || this.showsDiagnosis)
      this.scrolled = Math.max(0, this.scrolled + SCROLLS[arrow]);
    else if (this.replaying !== undefined) this.replaying = errorAfter(arrow, this.mistakes, this.replaying);
    else if (episode.isOpen && direction) {
      this.finding = undefined;
      this.call("move", { direction, episode: `${history.header.session}.${episode.number}` });
    }
  }

  private pressCommand(key: string): void {
    const { episode, replaying, finding } = this;
    if (key === "g") this.isAskingToGiveUp = episode.isOpen && replaying === undefined;
    else if (key === "escape") this.lookAt(undefined, undefined);
    else if (key === "r" || (key === "space" && replaying !== undefined))
      this.lookAt(errorAfter(key, this.mistakes, replaying), undefined);
    else if (key === "t")
      this.lookAt(undefined, taskAfter(traceOf(episode).sceneAt(episode.actions.length), finding));
  }

  private lookAt(step: number | undefined, task: string | undefined): void {
    [this.replaying, this.finding, this.scrolled] = [step, task, 0];
  }

  private goOn(): boolean {
    if (!this.hasNext) return false;
    this.episode = this.nextEpisode();
    this.lookAt(undefined, undefined);
    return true;
  }

  private nextEpisode(): Episode {
    this.call("request_next_batch", {});
    return currentEpisode(this.history);
  }

  private call(tool: string, given: object): void {
    replyTo(
      this.connection,
      { tool, arguments: given, by: "human" },
      (text) => new JobError(forAPerson(text)),
    );
  }
}
