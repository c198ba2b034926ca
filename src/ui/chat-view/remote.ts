import type { App } from "@modelcontextprotocol/ext-apps";
import type { ViewState } from "../../mcp/view/state.js";

const QUICKEST_POLL_MS = 300;
const SLOWEST_POLL_MS = 2500;

interface Listener {
  onState(state: ViewState): void;
  /** Undefined once the problem is over. */
  onProblem(message: string | undefined): void;
}

/** The session on the server. Requests go one at a time, so quick key presses keep their order. */
export class Remote {
  state: ViewState | undefined;
  /** While false, nothing is polled: a long chat holds many views. */
  isWatched = true;
  private handle: string | undefined;
  /** Whether a person chose what is shown, and so would not want it taken away. */
  private isChosen = false;
  private readonly jobs: (() => Promise<void>)[] = [];
  private pause = QUICKEST_POLL_MS;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private isUnreachable = false;

  constructor(
    private readonly app: App,
    private readonly listener: Listener,
  ) {}

  get isBusy(): boolean {
    return this.jobs.length > 0;
  }

  /** Starts on the episode that the model was handed. */
  attach(handle: string): void {
    this.enqueue(async () => {
      [this.handle, this.state, this.isChosen] = [handle, undefined, false];
      await this.ask("view_state");
    });
  }

  move(direction: string): void {
    const { handle } = this;
    this.act(async () => {
      // Keys pressed just before the end must not spill into another map.
      if (this.handle === handle && this.state?.status === "open") await this.ask("view_move", { direction });
    });
  }

  next(giveUp: boolean): void {
    const { handle } = this;
    this.act(async () => {
      if (this.handle === handle) await this.ask("view_next", { give_up: giveUp });
    });
  }

  /** Shows an episode as it stands, or as it stood before the error at `step`. */
  show(episode: number, step?: number): void {
    this.act(() => this.ask("view_state", { episode: `${this.state!.session}.${episode}`, step }));
  }

  stop(): void {
    this.handle = undefined;
  }

  private act(job: () => Promise<void>): void {
    this.enqueue(async () => {
      this.isChosen = true;
      this.listener.onProblem(undefined);
      await job();
    });
  }

  private enqueue(job: () => Promise<void>): void {
    if (this.jobs.push(job) === 1) void this.work();
  }

  private async work(): Promise<void> {
    clearTimeout(this.timer);
    while (this.jobs.length > 0) {
      try {
        await this.jobs[0]!();
        this.jobs.shift();
      } catch (error) {
        // The keys that followed were pressed for a position that was never reached.
        this.jobs.length = 0;
        this.listener.onProblem((error as Error).message);
      }
    }
    if (this.handle !== undefined) this.timer = setTimeout(() => this.enqueue(() => this.poll()), this.pause);
  }

  private async poll(): Promise<void> {
    if (!this.isWatched || document.hidden || this.handle === undefined) return;
    this.pause = Math.min(this.pause * 1.15, SLOWEST_POLL_MS);
    const before = this.state;
    const wasUnreachable = this.isUnreachable;
    this.isUnreachable = true;
    await this.ask("view_state", { since: before?.version, step: before?.replayed?.step });
    this.isUnreachable = false;
    if (wasUnreachable) this.listener.onProblem(undefined);

    const { session, status, open } = this.state!;
    const modelWentOn = before && before !== this.state && before.status !== "open" && status !== "open";
    if (modelWentOn && !this.isChosen && open.length > 0)
      await this.ask("view_state", { episode: `${session}.${open[0]}` });
  }

  private async ask(name: string, given: object = {}): Promise<void> {
    const { content, isError } = await this.app.callServerTool({
      name,
      arguments: { episode: this.handle, ...given },
    });
    const text = content[0]?.type === "text" ? content[0].text : "";
    if (isError) throw new Error(text);
    const state: ViewState | { unchanged: true } = JSON.parse(text);
    if ("unchanged" in state) return;
    this.state = state;
    this.handle &&= `${state.session}.${state.episode}`;
    this.pause = QUICKEST_POLL_MS;
    this.listener.onState(state);
  }
}
