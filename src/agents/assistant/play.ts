import { InputError } from "../../common/errors.js";
import { counted } from "../../common/text.js";
import type { Ending } from "../../log/records.js";
import { Handover } from "../process/handover.js";
import { NUDGE, OPENING } from "../process/prompt.js";
import type { Exit, Stage } from "../process/stage.js";
import type { Seat } from "../seat.js";
import { Account } from "./account.js";
import type { Assistant, Preparation } from "./program.js";
import { taintOf, takeIn } from "./review.js";
import { type Trouble, troubleOf } from "./trouble.js";

/** Some assistants retry these for minutes, or for ever. Two tries leave room to renew a login or to compact. */
const HOPELESS = new Set(["bad_key", "unknown_model", "context_overflow"]);
const HOPELESS_AFTER = 3;

const versions = new Map<string, string>();

/** Throws if the program is missing. */
export async function versionOf({ name, program }: Assistant, stage: Stage): Promise<string> {
  if (versions.has(name)) return versions.get(name)!;
  const { error, stdout } = await stage.ask({ command: name, args: ["--version"] });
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
  seat: Seat,
  stage: Stage,
  signal: AbortSignal,
): Promise<Ending> {
  const { name, program, model, allowTools, limits } = assistant;
  const version = await versionOf(assistant, stage);
  const handover = new Handover(seat, stage, limits, signal);
  const preparation = await program.prepare({ stage, server: handover.server, model, allowTools, signal });
  handover.begin({ program: name, version }, preparation.carried);

  const conversation = new Conversation(assistant, stage, handover, preparation);
  const { account } = conversation;
  try {
    return await conversation.hold();
  } finally {
    await handover.takeBack();
    for (const usage of program.tokensOnFile?.(stage) ?? []) account.responded(usage);
    if (account.usage) seat.spend(account.usage);
    const shown = (names: Iterable<string>): string[] => [...names].map((text) => handover.shown(text));
    const [models, tools] = [shown(account.models), shown(account.foreignTools)];
    seat.note({ program: name, version, models, nudges: conversation.nudges, other_tools: tools });
  }
}

/** One conversation with an assistant. Each prompt is a process of its own. */
class Conversation {
  readonly account: Account;
  nudges = 0;
  /** The trouble as it stood when the program ended or was stopped. What it says on being killed is no evidence. */
  private trouble: Trouble | undefined;

  constructor(
    private readonly assistant: Assistant,
    private readonly stage: Stage,
    private readonly handover: Handover,
    private readonly preparation: Preparation,
  ) {
    this.account = new Account(assistant.program.toolPrefix);
  }

  async hold(): Promise<Ending> {
    for (; ; this.nudges++) {
      const ending = this.endingAfter(await this.say(this.nudges === 0 ? OPENING : NUDGE));
      if (ending) return ending;
      if (this.nudges === this.assistant.nudges || this.account.conversation === undefined) {
        return { reason: "stopped_early", detail: `It was told ${counted(this.nudges, "time")} to go on.` };
      }
    }
  }

  private say(prompt: string): Promise<Exit> {
    const { assistant, account, handover, preparation, stage } = this;
    const temporary = stage.dir("tmp");
    const launch = {
      command: assistant.name,
      args: preparation.args(prompt, account.conversation),
      cwd: stage.dir("work"),
      env: { ...preparation.env, TMPDIR: temporary, TEMP: temporary, TMP: temporary },
    };
    return handover.run(launch, prompt, (output) => {
      takeIn(assistant.program, output, account);
      if (handover.stopped) return;
      this.trouble = account.trouble;
      const kind = this.trouble?.kind ?? "";
      if (HOPELESS.has(kind) && account.repeats >= HOPELESS_AFTER) handover.stop({ reason: kind });
    });
  }

  /** Undefined when it merely stopped talking. */
  private endingAfter(exit: Exit): Ending | undefined {
    const { assistant, account, handover, trouble } = this;
    const taint = taintOf(assistant, account);
    if (taint) return { ...taint, detail: handover.shown(taint.detail!) };
    if (handover.settled) return handover.settled;
    if (handover.stopped?.fault) return handover.stopped;
    // A timeout while the provider is failing is the provider's doing, so trouble comes first.
    if (trouble) {
      const status = assistant.program.httpStatusOf?.(exit.code ?? 0);
      return this.endingFor(status ? troubleOf(trouble.message, status) : trouble);
    }
    if (handover.stopped) return handover.stopped;
    const fault = handover.faultOf(assistant.name, exit);
    // A login that is refused at the very start is told on stderr alone.
    const complaint = troubleOf(handover.lastWords);
    if (fault?.reason === "crashed" && complaint.kind === "bad_key") return this.endingFor(complaint);
    return fault;
  }

  private endingFor({ kind, message }: Trouble): Ending {
    const { name, program } = this.assistant;
    const detail = this.handover.shown(message);
    if (kind === "bad_key")
      throw new InputError(`${name}'s login or key was refused (${detail}). ${program.loginAdvice}`);
    if (kind === "unknown_model") {
      throw new InputError(
        `${name} cannot use its model (${detail}). Check the name after assistant:${name}/.`,
      );
    }
    const isFailure = kind === "context_overflow" || kind === "output_limit";
    return isFailure ? { reason: kind, detail } : { reason: kind, fault: true, detail };
  }
}
