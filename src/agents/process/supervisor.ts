import { existsSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { causeOf, JobError } from "../../common/errors.js";
import type { JsonObject } from "../../common/json.js";
import { excerptOf, secretsIn } from "../../common/secrets.js";
import { counted } from "../../common/text.js";
import { type Ending, endedBy, INTERRUPTED } from "../../log/endings.js";
import { logPath } from "../../log/location.js";
import { InUseError } from "../../log/lock.js";
import type { ServerCommand } from "../../mcp/config/server-command.js";
import { rulesFor } from "../../session/wording.js";
import type { Output, ProgramTurn } from "../../transcript/program-format.js";
import type { EpisodeLimits } from "../agent.js";
import { awakeMs } from "../awake-clock.js";
import { CallCount } from "../call-count.js";
import type { EpisodeContext } from "../episode-context.js";
import { OPENING, withPromptFile } from "./prompt.js";
import { describeExit, type Exit, type Launch, type ScratchFolder } from "./scratch-folder.js";
import { outputOf, ProgramTranscript } from "./transcript.js";

const LOOK_EVERY_MS = 50;
/** Time for a program to say its last words, and so report its tokens, once the episode is over. */
const LAST_WORDS_MS = 60_000;
/** How long an answer that is late is waited for, unless the timeout itself is shorter. */
const MOST_GRACE_MS = 600_000;
const LOCK_WAIT_MS = 5000;
const LINES_KEPT = 3;
/** What Node prints after an error's message. */
const AFTERWORD = /^\s+at |^Node\.js v|^\W*$/;

/** An episode while another program plays it, through a server that the program starts itself. */
export class Supervisor {
  readonly server: ServerCommand;
  /** Set once the runner has decided to end the program. */
  stopped: Ending | undefined;
  /** Whether the program has done nothing but wait for its model since then. Only an assistant shows that. */
  hasAwaitedModelSince: (time: number) => boolean = () => false;
  private transcript: ProgramTranscript | undefined;
  private readonly calls: CallCount;
  private readonly stopper = new AbortController();
  private deadline: number;
  /** How many calls had been served, if the deadline has passed with the episode open. */
  private servedInTime: number | undefined;
  private overSince: number | undefined;
  private lastErrors: string[] = [];

  constructor(
    private readonly context: EpisodeContext,
    private readonly scratch: ScratchFolder,
    private readonly limits: EpisodeLimits & { promptFile?: string },
    private readonly signal: AbortSignal,
  ) {
    context.notePrompt(
      `${withPromptFile(OPENING, limits.promptFile)}\n\n${rulesFor(context.header.condition)}`,
    );
    const { command, args } = context.releaseToProgram();
    const signs = ["--greeted", scratch.path("greeted"), "--fault", scratch.path("fault")];
    this.server = { command, args: [...args, ...signs] };
    this.calls = new CallCount(logPath(context.logDir, context.name), limits.maxCalls);
    this.deadline = awakeMs() + limits.timeout * 1000;
  }

  /** Begins the transcript. `settings` are searched for keys to keep out of it, as the variables are. */
  begin(header: JsonObject, settings: object = {}): void {
    const secrets = [...secretsIn(process.env), ...secretsIn(settings)];
    this.transcript = new ProgramTranscript(this.context.transcriptPath, header, secrets);
  }

  /** Runs the program once, within the limits. */
  async run(launch: Launch, prompt: string, onOutput?: (output: Output) => void): Promise<Exit> {
    let broken: unknown;
    const guarded = (work: () => void): void => {
      try {
        work();
      } catch (error) {
        broken ??= error;
        this.stopper.abort();
      }
    };
    this.recordPrompt(prompt);
    this.lastErrors = [];
    this.enforceLimits();
    const timer = setInterval(() => guarded(() => this.enforceLimits()), LOOK_EVERY_MS);
    const exit = await this.scratch
      .run(launch, this.stopper.signal, (line, stream) =>
        guarded(() => {
          const output = outputOf(line, stream);
          this.transcript!.append(output);
          if (stream === "stderr" && !AFTERWORD.test(line))
            this.lastErrors = [...this.lastErrors, line].slice(-LINES_KEPT);
          onOutput?.(output);
        }),
      )
      .finally(() => clearInterval(timer));
    if (broken) throw broken;
    this.transcript!.append({ type: "exit", ...exit });
    this.catchUp();
    return exit;
  }

  recordPrompt(text: string): void {
    this.transcript!.append({ type: "prompt", text });
  }

  record(turn: ProgramTurn): void {
    this.transcript!.append({ type: "turn", ...turn });
  }

  stop(ending: Ending): void {
    this.stopped ??= ending;
    this.dismiss();
  }

  /** Ends a program that would wait for another prompt. */
  dismiss(): void {
    this.stopper.abort();
  }

  /** Reads what the log has gained. */
  catchUp(): void {
    try {
      this.calls.catchUp();
    } catch (error) {
      const { logDir, name } = this.context;
      throw new JobError(`${logPath(logDir, name)} cannot be read: ${causeOf(error)}.`);
    }
  }

  /** The ending that the log alone decides, if it does. */
  get settled(): Ending | undefined {
    const { calls, servedInTime = calls.served } = this;
    return calls.served > servedInTime ? this.timedOut : calls.ending;
  }

  get callsServed(): number {
    this.catchUp();
    return this.calls.served;
  }

  /** Whether the program has started the server and spoken to it. */
  get wasGreeted(): boolean {
    return existsSync(this.scratch.path("greeted"));
  }

  /** Set if forage's own server has failed a call. Whatever the program then did was not its doing. */
  get serverFault(): Ending | undefined {
    const path = this.scratch.path("fault");
    if (!existsSync(path)) return undefined;
    return endedBy("crashed", this.shown(`forage's own server failed. ${readFileSync(path, "utf8")}`));
  }

  /** Takes time that a provider wasted off the program's clock. */
  excuse(ms: number): void {
    if (this.servedInTime === undefined) this.deadline += ms;
  }

  /** Why a program that ended by itself, with the episode open, has not failed, if it has not. */
  faultOf(program: string, exit: Exit): Ending | undefined {
    const said = this.lastWords && ` It said: ${this.lastWords}`;
    if (exit.code !== 0) return endedBy("crashed", `${program} ${describeExit(exit)}.${said}`);
    // Assistants exit with 0 when a server fails to start, and the model then has no tool to call.
    if (this.wasGreeted) return undefined;
    return endedBy("no_server", `${program} never reached forage's server.${said}`);
  }

  /** The end of what the last run wrote on stderr. */
  get lastWords(): string {
    return this.shown(this.lastErrors.join(" "));
  }

  /** A program's words, fit for a log or a message. */
  shown(text: string): string {
    return excerptOf(text, (plain) => this.transcript!.hide(plain));
  }

  /** Makes the context usable again. A server that could not be found and ended goes when its stdin does. */
  async takeBack(): Promise<void> {
    for (let waited = 0; ; waited += LOOK_EVERY_MS) {
      try {
        return void this.context.episode;
      } catch (error) {
        if (!(error instanceof InUseError) || waited > LOCK_WAIT_MS) throw error;
        await sleep(LOOK_EVERY_MS);
      }
    }
  }

  private get timedOut(): Ending {
    return endedBy("timeout", `Still playing after ${counted(this.limits.timeout, "second")}.`);
  }

  private enforceLimits(): void {
    const now = awakeMs();
    this.catchUp();
    const { settled } = this;
    if (this.calls.isOver) this.overSince ??= now;
    if (this.signal.aborted) this.stop(INTERRUPTED);
    else if (settled && now - (this.overSince ?? Number.NEGATIVE_INFINITY) > LAST_WORDS_MS)
      this.stop(settled);
    else if (now > this.deadline) this.enforceDeadline(now - this.deadline);
  }

  /** Only an answer shows that the time was the model's, so one that is late is waited for. */
  private enforceDeadline(overdueMs: number): void {
    if (!this.settled) this.servedInTime ??= this.calls.served;
    if (this.settled || !this.hasAwaitedModelSince(this.deadline)) this.stop(this.timedOut);
    else if (overdueMs > Math.min(MOST_GRACE_MS, this.limits.timeout * 1000))
      this.stop(endedBy("connection", "Its provider had still not answered, well after the timeout."));
  }
}
