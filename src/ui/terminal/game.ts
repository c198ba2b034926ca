import { JobError } from "../../common/errors.js";
import type { Episode } from "../../log/episode.js";
import type { History } from "../../log/history.js";
import { replyTo } from "../../mcp/call-tool.js";
import type { Connection } from "../../mcp/connection.js";
import { ownSession } from "../../mcp/routing.js";
import { traceOf } from "../../trace/trace.js";
import { type ArrowKey, arrowKeyOf } from "../playing.js";

/** A person at a session: what each key does, and what is being looked at. Moves go through the tools. */
export class TerminalGame {
  readonly history: History;
  episode: Episode;
  isAskingToGiveUp = false;
  /** Which of the episode's errors is being replayed. */
  replaying: number | undefined;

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
    const { feedback } = this.history.header.condition;
    const areShown = feedback === "step" || (feedback === "end" && !this.episode.isOpen);
    return areShown ? traceOf(this.episode).errors : [];
  }

  /** Returns false to quit. */
  press(key: string): boolean {
    const arrow = arrowKeyOf(key);
    if (key === "q") return false;
    if (this.isAskingToGiveUp) {
      this.isAskingToGiveUp = false;
      if (key === "y") this.call("request_next_batch", { give_up: true });
    } else if (this.episode.isOpen) {
      const direction = arrow && this.history.world.arrowKeys[arrow];
      if (direction)
        this.call("move", { direction, episode: `${this.history.header.session}.${this.episode.number}` });
      this.isAskingToGiveUp = key === "g";
    } else if (key === "n" || key === "return" || key === "enter") {
      if (!this.hasNext) return false;
      [this.episode, this.replaying] = [this.nextEpisode(), undefined];
    } else this.replay(key, arrow);
    return true;
  }

  private replay(key: string, arrow: ArrowKey | undefined): void {
    const { length } = this.mistakes;
    // Arrows begin no replay: some are still on their way when an episode ends.
    if (this.replaying === undefined) this.replaying = key === "r" && length > 0 ? 0 : undefined;
    else if (arrow === "left" || arrow === "up") this.replaying = Math.max(0, this.replaying - 1);
    else if (key === "escape" || this.replaying === length - 1) this.replaying = undefined;
    else if (arrow || key === "r" || key === "space") this.replaying += 1;
  }

  private nextEpisode(): Episode {
    this.call("request_next_batch", {});
    return this.history.open[0] ?? this.history.episodes.at(-1)!;
  }

  private call(tool: string, given: object): void {
    replyTo(this.connection, { tool, arguments: given, by: "human" }, (text) => new JobError(text));
  }
}
