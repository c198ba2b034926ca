import type { App } from "@modelcontextprotocol/ext-apps";
import { counted } from "../../common/text.js";
import type { ViewState } from "../../mcp/view/state.js";
import { errorAfter, forAPerson } from "../playing.js";

const QUICKEST_POLL_MS = 300;
const SLOWEST_POLL_MS = 2500;
/** A move that has waited longer for its turn was chosen on a picture that is out of date. */
const LONGEST_WAIT_MS = 1500;

interface QueuedCall {
  run(): Promise<void>;
  /** Of a move: its direction, and when it was asked for. */
  move?: { direction: string; time: number };
}

/** What must be confirmed: giving up, or a move on the model's map. */
type Question = { giveUp: true } | { giveUp: false; direction: string };

/** The session on the server. A person's requests go one at a time, so quick key presses keep their order. */
export class Remote {
  state: ViewState | undefined;
  notice: string | undefined = "Waiting for a map…";
  question: Question | undefined;
  /** While false, nothing is polled: a long chat holds many views. */
  isWatched = true;
  private handle: string | undefined;
  /** Whether a person turned away from the map in progress, and so would not want to be taken back. */
  private isPinned = false;
  private readonly queue: QueuedCall[] = [];
  /** Counts runs of the queue. A poll holds up none, and its answer is void if one began meanwhile. */
  private turn = 0;
  private pause = QUICKEST_POLL_MS;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private hasPollFailed = false;

  constructor(
    private readonly app: App,
    private readonly onChange: () => void,
  ) {}

  get isBusy(): boolean {
    return this.queue.length > 0;
  }

  /** The moves that have not been answered, the one on its way first. */
  get pendingMoves(): string[] {
    return this.queue.flatMap(({ move }) => move?.direction ?? []);
  }

  /** Opens the session of this episode. A chat that is opened again names one that may be long over. */
  attach(handle: string): void {
    [this.handle, this.state, this.isPinned] = [handle, undefined, false];
    void this.poll();
  }

  move(direction: string): void {
    if (this.question?.giveUp === false) return;
    this.play(direction, false);
  }

  askToGiveUp(): void {
    this.dropWaitingMoves();
    this.question = { giveUp: true };
    this.onChange();
  }

  confirm(): void {
    if (this.question?.giveUp) this.next(true);
    else if (this.question) this.play(this.question.direction, true);
  }

  /** Takes back the question, and the moves that have not been sent. */
  cancel(): void {
    this.question = undefined;
    this.dropWaitingMoves();
    this.onChange();
  }

  next(giveUp = false): void {
    const { handle } = this;
    this.act(async () => {
      if (this.handle !== handle) return;
      this.isPinned = false;
      this.take(await this.ask("view_next", { give_up: giveUp }));
    });
  }

  /** Shows an episode as it stands, or as it stood before the error at `step`. */
  show(episode: number, step?: number): void {
    this.act(async () => {
      this.isPinned = episode !== this.state!.current;
      this.take(await this.ask("view_state", { episode: `${this.state!.session}.${episode}`, step }));
    });
  }

  /** Shows the first error, or the one that this key leads to. */
  browse(key: string): void {
    this.act(async () => {
      const { mistakes, replayed } = this.state!;
      const step = errorAfter(key, mistakes?.latest.map(({ step }) => step) ?? [], replayed?.step);
      if (step !== replayed?.step) this.take(await this.ask("view_state", { step }));
    });
  }

  notify(notice: string): void {
    this.notice = notice;
    this.onChange();
  }

  stop(): void {
    this.handle = undefined;
  }

  private play(direction: string, takesOver: boolean): void {
    const { handle } = this;
    const run = async (): Promise<void> => {
      // Keys pressed just before the end must not spill into another map.
      if (this.handle !== handle || this.state!.replayed) return;
      // The model may have begun since the last poll.
      if (!this.state!.player) this.take(await this.ask("view_state"));
      if (this.state!.status !== "open") return;
      if (takesOver || this.state!.player !== "agent")
        return this.take(await this.ask("view_move", { direction }));
      this.dropWaitingMoves();
      this.question = { giveUp: false, direction };
    };
    this.act(run, { direction, time: Date.now() });
  }

  private dropWaitingMoves(): number {
    const waiting = this.queue.splice(1);
    this.queue.push(...waiting.filter(({ move }) => !move));
    return waiting.filter(({ move }) => move).length;
  }

  private act(run: QueuedCall["run"], move?: QueuedCall["move"]): void {
    [this.notice, this.question] = [undefined, undefined];
    if (this.queue.push({ run, move }) === 1) void this.work();
    this.onChange();
  }

  private async work(): Promise<void> {
    clearTimeout(this.timer);
    this.turn += 1;
    while (this.queue.length > 0) {
      try {
        await this.queue[0]!.run();
        if (this.queue.slice(1).some(({ move }) => move && Date.now() - move.time > LONGEST_WAIT_MS)) {
          const dropped = counted(this.dropWaitingMoves(), "waiting move");
          this.notice = `The chat is slow to answer, so the view dropped ${dropped}, at no cost in steps.`;
        }
        this.queue.shift();
      } catch (error) {
        // The keys that followed were pressed for a position that was never reached.
        this.queue.length = 0;
        this.notice = (error as Error).message;
      }
      this.onChange();
    }
    this.pollLater();
  }

  private pollLater(): void {
    clearTimeout(this.timer);
    if (this.handle === undefined || this.isBusy) return;
    this.timer = setTimeout(
      () => (this.isWatched && !document.hidden ? this.poll() : this.pollLater()),
      this.pause,
    );
  }

  private async poll(): Promise<void> {
    const { turn, state: before, handle } = this;
    if (handle === undefined) return;
    this.pause = Math.min(this.pause * 1.15, SLOWEST_POLL_MS);
    try {
      let state = await this.ask("view_state", { since: before?.version, step: before?.replayed?.step });
      if (state && this.shouldFollow(before, state))
        state = await this.ask("view_state", { episode: `${state.session}.${state.current}` });
      if (this.turn !== turn || this.handle !== handle) return;
      if (this.hasPollFailed || !before) this.notice = undefined;
      this.hasPollFailed = false;
      this.take(state);
    } catch (error) {
      if (this.turn !== turn) return;
      this.hasPollFailed = true;
      this.notice = (error as Error).message;
    }
    this.onChange();
    this.pollLater();
  }

  /** The view keeps up with the model, but leaves a person's own map, and an ending that has just come. */
  private shouldFollow(before: ViewState | undefined, state: ViewState): boolean {
    if (state.episode === state.current) return false;
    if (!before) return true;
    const hasJustEnded = before.status === "open" && state.lastPlayed === state.episode;
    return !(this.isPinned || this.question || state.byHand || state.replayed || hasJustEnded);
  }

  private take(state: ViewState | undefined): void {
    if (!state) return;
    if (state.status !== "open") this.question = undefined;
    this.state = state;
    this.handle &&= `${state.session}.${state.episode}`;
    this.pause = QUICKEST_POLL_MS;
  }

  /** Undefined if nothing has changed. */
  private async ask(name: string, given: object = {}): Promise<ViewState | undefined> {
    const { content, isError } = await this.app
      .callServerTool({ name, arguments: { episode: this.handle, ...given } })
      .catch(({ message }: Error) => {
        throw new Error(`The chat cannot reach forage (${message}). The moves shown are saved.`);
      });
    const text = content[0]?.type === "text" ? content[0].text : "";
    if (isError) throw new Error(forAPerson(text));
    const state: ViewState | { unchanged: true } = JSON.parse(text);
    return "unchanged" in state ? undefined : state;
  }
}
