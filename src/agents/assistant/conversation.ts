import { counted } from "../../common/text.js";
import { type Ending, endedBy, INTERRUPTED } from "../../log/endings.js";
import { awakeMs } from "../awake-clock.js";
import type { Exit } from "../process/scratch-folder.js";
import type { Supervisor } from "../process/supervisor.js";
import {
  assistantError,
  isSetupKind,
  type ProviderError,
  type SetupKind,
  setupError,
} from "../provider-error.js";
import type { OutputSummary } from "./output-summary.js";
import type { TaintCheck } from "./taint.js";

/** Some assistants retry these for minutes, or for ever. Two tries leave room to renew a login or to compact. */
const isHopeless = ({ kind }: ProviderError): boolean => isSetupKind(kind) || kind === "context_overflow";
const HOPELESS_AFTER = 3;
const MOST_CALLS_WITHHELD = 5;

/** A turn that came to nothing. As after any other early stop, the assistant is told to go on. */
const isEmptyTurn = ({ kind }: ProviderError): boolean => kind === "no_action" || kind === "malformed_call";

/** An assistant, however it is reached: by a process for each prompt, or by one that stays. */
export interface Speaker {
  name: string;
  /** How to fix a missing or refused login. */
  loginAdvice: string;
  /** How many times it is told to go on. */
  nudges: number;
  /**
   * Gives it the opening prompt, or else a nudge, and returns once it has stopped talking. What it says goes
   * to the summary, with a call of `onHeard` after each piece. One that is still running returns code 0.
   */
  say(isOpening: boolean, onHeard: () => void): Promise<Exit>;
  /** For one that tells why a request failed only by its exit status: that request's HTTP status. */
  httpStatusOf?(exitStatus: number): number | undefined;
}

/** One conversation with an assistant: when it is told to go on, and who is to blame for how it ends. */
export class Conversation {
  nudges = 0;
  /** The error as it stood when the program ended or was stopped. What it says on being killed is no evidence. */
  private error: ProviderError | undefined;
  private answers = 0;
  private answeredAt = awakeMs();
  private failedAt = 0;

  constructor(
    private readonly speaker: Speaker,
    private readonly supervisor: Supervisor,
    private readonly summary: OutputSummary,
    private readonly taint: TaintCheck,
  ) {
    supervisor.hasAwaitedModelSince = (time) =>
      !this.error && !summary.calls.isForeignRunning && this.answeredAt <= time;
  }

  async hold(): Promise<Ending> {
    const { speaker, summary } = this;
    for (; ; this.nudges++) {
      const exit = await speaker.say(this.nudges === 0, () => this.hear());
      const ending = this.endingAfter(exit);
      if (ending) return ending;
      if (this.nudges === speaker.nudges || summary.conversation === undefined) {
        if (this.error) return this.endingFor(this.error);
        return endedBy("stopped_early", `It was told ${counted(this.nudges, "time")} to go on.`);
      }
      summary.recovered();
      this.error = undefined;
    }
  }

  private hear(): void {
    const { summary, supervisor } = this;
    if (supervisor.stopped) return;
    const { error } = summary;
    if (error && error !== this.error && !isEmptyTurn(error)) this.failedAt = awakeMs();
    this.error = error;
    if (summary.answers > this.answers) {
      supervisor.excuse(Math.max(0, this.failedAt - this.answeredAt));
      [this.answers, this.answeredAt] = [summary.answers, awakeMs()];
    }
    if (error && isHopeless(error) && summary.repeats >= HOPELESS_AFTER)
      supervisor.stop(endedBy("provider_error"));
    else if (this.callsWithheld >= MOST_CALLS_WITHHELD) supervisor.stop(endedBy("no_tools"));
  }

  /** Undefined when it merely stopped talking. */
  private endingAfter(exit: Exit): Ending | undefined {
    const { speaker, summary, supervisor, error } = this;
    const withoutTools = this.withoutTools(exit);
    // A model that never had forage's tools may well try for others, and has seen nothing of the map.
    const taint =
      withoutTools && supervisor.callsServed === 0 ? undefined : this.taint.endingOf(summary.calls);
    if (taint) return { ...taint, detail: supervisor.shown(taint.detail!) };
    if (supervisor.settled) return supervisor.settled;
    if (supervisor.stopped === INTERRUPTED) return INTERRUPTED;
    if (supervisor.serverFault) return supervisor.serverFault;
    // A timeout while the provider is failing is the provider's doing, so its error comes first.
    if (error && !isEmptyTurn(error)) {
      const status = speaker.httpStatusOf?.(exit.code ?? 0);
      const ending = this.endingFor(status ? assistantError(error.detail, status) : error);
      return ending.fault ? ending : (withoutTools ?? ending);
    }
    if (withoutTools) return withoutTools;
    if (supervisor.stopped) return supervisor.stopped;
    const fault = supervisor.faultOf(speaker.name, error ? { code: 0 } : exit);
    if (fault?.reason !== "crashed") return fault;
    // A login that is refused at the very start, or an overflow, may be told on stderr alone.
    const complaint = assistantError(supervisor.lastWords);
    return ["bad_key", "context_overflow"].includes(complaint.kind) ? this.endingFor(complaint) : fault;
  }

  /** The fault of an assistant whose model could not use forage's tools, if there is a sign of that. */
  private withoutTools(exit: Exit): Ending | undefined {
    const { speaker, summary, supervisor } = this;
    const { isUnlisted, lastFailure = "" } = summary.calls;
    if (!isUnlisted && this.callsWithheld <= 0) return undefined;
    const unreached = supervisor.faultOf(speaker.name, { ...exit, code: 0 });
    const what = isUnlisted
      ? "listed none of forage's tools for its model"
      : `kept its model's calls from forage (${supervisor.shown(lastFailure)})`;
    return unreached ?? endedBy("no_tools", `${speaker.name} ${what}. Try another version of it.`);
  }

  /** The server logs a call that it refuses too, so a failed call that the log lacks never reached it. */
  private get callsWithheld(): number {
    const { own, lastFailure } = this.summary.calls;
    return lastFailure === undefined ? 0 : own.returned + own.failed - this.supervisor.callsServed;
  }

  private endingFor({ kind, detail: told }: ProviderError): Ending {
    const { name, loginAdvice } = this.speaker;
    const detail = this.supervisor.shown(told);
    if (!isSetupKind(kind)) return endedBy(kind, detail);
    const refusedLogin = `${name}'s login or key was refused (${detail}). ${loginAdvice}`;
    const messages: Partial<Record<SetupKind, string>> = {
      bad_key: refusedLogin,
      forbidden: refusedLogin,
      not_found: `${name} cannot use its model (${detail}). Check the model's name.`,
    };
    throw setupError(
      kind,
      messages[kind] ?? `${name} was refused (${detail}). Fix that, then run the same command again.`,
    );
  }
}
