import { InputError } from "../../common/errors.js";
import { counted, listed, quote } from "../../common/text.js";
import { type Ending, endedBy, INTERRUPTED } from "../../log/endings.js";
import { logPath, transcriptPathOf } from "../../log/location.js";
import { type Output, readOutput } from "../../transcript/program-format.js";
import { CallCount } from "../call-count.js";
import type { EpisodeContext } from "../episode-context.js";
import { NUDGE, OPENING } from "../process/prompt.js";
import type { Exit, ScratchFolder } from "../process/scratch-folder.js";
import { Supervisor } from "../process/supervisor.js";
import {
  assistantError,
  isSetupKind,
  type ProviderError,
  type SetupKind,
  setupError,
} from "../provider-error.js";
import { OutputSummary } from "./output-summary.js";
import { type Assistant, askOf, type Preparation, type Program } from "./program.js";

/** Some assistants retry these for minutes, or for ever. Two tries leave room to renew a login or to compact. */
const isHopeless = ({ kind }: ProviderError): boolean => isSetupKind(kind) || kind === "context_overflow";
const HOPELESS_AFTER = 3;

const versions = new Map<string, string>();

/** Throws if the program is missing. */
export async function versionOf({ name, program }: Assistant, scratch: ScratchFolder): Promise<string> {
  if (versions.has(name)) return versions.get(name)!;
  const { error, stdout } = await scratch.ask({ command: name, args: ["--version"] });
  if (error !== undefined) {
    throw new InputError(
      `${name} cannot be started: ${error}. Install it with "npm install -g ${program.npmPackage}", or add its folder to PATH.`,
    );
  }
  const version = /\d+\.\d+[\w.+-]*/.exec(stdout)?.[0] ?? "unknown";
  versions.set(name, version);
  return version;
}

export async function playEpisode(
  assistant: Assistant,
  context: EpisodeContext,
  scratch: ScratchFolder,
  signal: AbortSignal,
): Promise<Ending> {
  const { name, program, model, allowTools, limits } = assistant;
  const version = await versionOf(assistant, scratch);
  const supervisor = new Supervisor(context, scratch, limits, signal);
  const preparation = await program.prepare({
    scratch,
    server: supervisor.server,
    model,
    allowTools,
    ask: askOf(assistant, scratch, signal),
  });
  supervisor.begin({ program: name, version }, preparation.carried);

  const conversation = new Conversation(assistant, scratch, supervisor, preparation);
  const { summary } = conversation;
  try {
    return await conversation.hold();
  } finally {
    await supervisor.takeBack();
    for (const usage of program.tokensOnFile?.(scratch) ?? []) summary.responded(usage);
    const onlyModel = summary.models.size === 1 ? [...summary.models][0] : undefined;
    if (summary.usage) context.spend(summary.usage, summary.requests, onlyModel);
    const shown = (names: Iterable<string>): string[] => [...names].map((text) => supervisor.shown(text));
    const [models, tools] = [shown(summary.models), shown(summary.foreignTools)];
    context.note({ program: name, version, models, nudges: conversation.nudges, other_tools: tools });
    for (const turn of program.turnsOnFile?.(scratch) ?? []) supervisor.record(turn);
  }
}

/** One conversation with an assistant. Each prompt is a process of its own. */
class Conversation {
  readonly summary: OutputSummary;
  nudges = 0;
  /** The error as it stood when the program ended or was stopped. What it says on being killed is no evidence. */
  private error: ProviderError | undefined;

  constructor(
    private readonly assistant: Assistant,
    private readonly scratch: ScratchFolder,
    private readonly supervisor: Supervisor,
    private readonly preparation: Preparation,
  ) {
    this.summary = new OutputSummary(assistant.program.toolPrefix);
  }

  async hold(): Promise<Ending> {
    for (; ; this.nudges++) {
      const ending = this.endingAfter(await this.say(this.nudges === 0 ? OPENING : NUDGE));
      if (ending) return ending;
      if (this.nudges === this.assistant.nudges || this.summary.conversation === undefined) {
        return endedBy("stopped_early", `It was told ${counted(this.nudges, "time")} to go on.`);
      }
    }
  }

  private say(prompt: string): Promise<Exit> {
    const { assistant, summary, supervisor, preparation, scratch } = this;
    const temporary = scratch.dir("tmp");
    const launch = {
      command: assistant.name,
      args: preparation.args(prompt, summary.conversation),
      cwd: scratch.dir("work"),
      env: { ...preparation.env, TMPDIR: temporary, TEMP: temporary, TMP: temporary },
    };
    return supervisor.run(launch, prompt, (output) => {
      takeIn(assistant.program, output, summary);
      if (supervisor.stopped) return;
      this.error = summary.error;
      if (this.error && isHopeless(this.error) && summary.repeats >= HOPELESS_AFTER)
        supervisor.stop(endedBy("provider_error"));
    });
  }

  /** Undefined when it merely stopped talking. */
  private endingAfter(exit: Exit): Ending | undefined {
    const { assistant, summary, supervisor, error } = this;
    const taint = taintOf(assistant, summary);
    if (taint) return { ...taint, detail: supervisor.shown(taint.detail!) };
    if (supervisor.settled) return supervisor.settled;
    if (supervisor.stopped === INTERRUPTED) return INTERRUPTED;
    // A timeout while the provider is failing is the provider's doing, so its error comes first.
    if (error) {
      const status = assistant.program.httpStatusOf?.(exit.code ?? 0);
      return this.endingFor(status ? assistantError(error.detail, status) : error);
    }
    if (supervisor.stopped) return supervisor.stopped;
    const fault = supervisor.faultOf(assistant.name, exit);
    // A login that is refused at the very start is told on stderr alone.
    const complaint = assistantError(supervisor.lastWords);
    if (fault?.reason === "crashed" && complaint.kind === "bad_key") return this.endingFor(complaint);
    return fault;
  }

  private endingFor({ kind, detail: told }: ProviderError): Ending {
    const { name, program } = this.assistant;
    const detail = this.supervisor.shown(told);
    if (!isSetupKind(kind)) return endedBy(kind, detail);
    const messages: Partial<Record<SetupKind, string>> = {
      bad_key: `${name}'s login or key was refused (${detail}). ${program.loginAdvice}`,
      not_found: `${name} cannot use its model (${detail}). Check the name after assistant:${name}/.`,
    };
    throw setupError(
      kind,
      messages[kind] ?? `${name} was refused (${detail}). Fix that, then run the same command again.`,
    );
  }
}

const MOST_TOOLS_NAMED = 5;

export function takeIn(program: Program, output: Output, summary: OutputSummary): void {
  if (output.type === "event") program.readEvent(output.event, summary);
  else if (output.type === "stderr") program.readError?.(output.text, summary);
}

function taintOf({ allowTools }: Assistant, { foreignTools }: OutputSummary): Ending | undefined {
  if (allowTools || foreignTools.length === 0) return undefined;
  const names = foreignTools.slice(0, MOST_TOOLS_NAMED).map(quote);
  return endedBy("tainted", `It called ${listed(names, "and")}.`);
}

/** Judges an episode from its log and transcript, as its runner would have done had it lived. */
export function review(assistant: Assistant, logDir: string, session: string): Ending | undefined {
  const settled = CallCount.endingIn(logPath(logDir, session), assistant.limits.maxCalls);
  const summary = new OutputSummary(assistant.program.toolPrefix);
  try {
    for (const output of readOutput(transcriptPathOf(logDir, session)))
      takeIn(assistant.program, output, summary);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return settled && endedBy("interrupted", error.message);
  }
  return taintOf(assistant, summary) ?? settled;
}
