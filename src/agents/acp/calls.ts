import { isDeepStrictEqual } from "node:util";
import { isObject } from "../../common/json.js";
import { stringsIn } from "../../common/secrets.js";
import { firstStepIn } from "../../transcript/match.js";
import type { Event } from "../../transcript/program-turns.js";
import type { Said } from "../../transcript/said.js";
import type { Allowance } from "../assistant/taint.js";
import { type ForeignCall, ToolCalls } from "../assistant/tool-calls.js";
import { ToldCall } from "./call-identity.js";

/** A call that the log holds, with the first step that it took, if it took any. */
export interface ServedCall {
  tool: string;
  arguments: unknown;
  step: number | undefined;
}

interface Call {
  told: ToldCall;
  /** The words of the turn that made it. */
  said: Said;
  state: ForeignCall["state"] | "pending";
  output: string[];
  wasDenied?: true;
}

/** How a reply of forage's begins. */
const OWN_REPLY = /^\W*\{"(session|step|steps)":/;
const OWN_TOOL = "own";

const hasEnded = ({ state }: Call): boolean => state === "returned" || state === "refused";
const hasReturned = ({ state }: Call): boolean => state === "returned";
const hasInput = ({ told }: Call): boolean => isObject(told.input) && Object.keys(told.input).length > 0;
const namesStep = (text: string): boolean => firstStepIn(text) > 0;
const isClaimed = ({ told }: Call): boolean => ["own", "likely"].includes(told.identity);

/** The calls that an ACP agent tells of. Whose a call was may show only later, so they are judged on demand. */
export class AcpCalls extends ToolCalls {
  private readonly all: Call[] = [];
  private readonly byId = new Map<unknown, Call>();

  constructor(
    private readonly allowed: Allowance,
    private readonly readServed: () => ServedCall[],
  ) {
    super("", [{ name: OWN_TOOL }]);
  }

  /** Whether this update tells of a call for the first time. Some agents use an id again. */
  isNew({ toolCallId, sessionUpdate }: Event): boolean {
    const known = this.byId.get(toolCallId);
    return !known || (sessionUpdate !== "tool_call_update" && hasEnded(known));
  }

  /** Gives a call the words of its turn. */
  announce(update: Event, said: Said): void {
    const known = this.isNew(update) ? undefined : this.byId.get(update.toolCallId);
    if (known) known.said = said;
    else {
      this.all.push({ told: new ToldCall(), said, state: "pending", output: [] });
      this.byId.set(update.toolCallId, this.all.at(-1)!);
    }
  }

  take(update: Event): void {
    const { toolCallId: id, status, content, rawOutput } = update;
    const call = this.byId.get(id)!;
    call.told.take(update);
    const blocks = Array.isArray(content) ? content.map((block) => block?.content?.text ?? block) : [];
    const output = stringsIn([blocks, rawOutput]);
    if (output.length > 0) call.output = output;
    if (hasEnded(call)) return;
    if (status === "in_progress") call.state = "running";
    if (status !== "completed" && status !== "failed") return;
    call.state = status === "completed" ? "returned" : "refused";
    if (call.told.identity !== "own" || call.wasDenied) return;
    this.made(OWN_TOOL, id, undefined);
    if (status === "completed") this.returned(id);
    else this.refused(id, output[0]);
  }

  /** Decides a request for permission. */
  asked(id: unknown): void {
    const call = this.byId.get(id)!;
    if (!call.told.isPermitted && !this.isAllowed(call)) call.wasDenied = true;
  }

  mayRun(id: unknown): boolean {
    return this.byId.has(id) && !this.byId.get(id)!.wasDenied;
  }

  /** At the end of a prompt. An agent need not tell that a call has begun, so any that it left open may have. */
  settle(): void {
    for (const call of this.all) if (call.state === "pending") call.state = "running";
  }

  /** The name of a call that was denied, and might have been for forage under a title that says nothing. */
  get deniedInDoubt(): string | undefined {
    return this.all.find(({ told, wasDenied }) => wasDenied && told.identity === "unknown")?.told.name;
  }

  override get isForeignRunning(): boolean {
    return this.all.some((call) => call.state === "running" && !call.wasDenied && !isClaimed(call));
  }

  /** As for any assistant, a try for a shell, a file or the web counts, and another that came to nothing does not. */
  override get foreign(): ForeignCall[] {
    const own = this.ownCalls(this.readServed());
    return this.all.flatMap((call) => {
      const { told, output, wasDenied } = call;
      const cameToNothing = call.state === "pending" || (wasDenied && call.state !== "returned");
      const state = cameToNothing ? "refused" : (call.state as ForeignCall["state"]);
      const isForgiven = state === "refused" && told.identity !== "reaching";
      if (isForgiven || own.has(call) || told.identity === "harmless") return [];
      const entry = this.allowed === "all" ? undefined : told.entryIn(this.allowed);
      return { name: entry ?? told.name, input: told.reach, output, state };
    });
  }

  /** The logged calls that took steps, each with the words of the turn that made it, where that is certain. */
  get spoken(): { call: ServedCall; said: Said }[] {
    const served = this.readServed();
    const ownCalls = this.ownCalls(served);
    const own = this.all.filter((call) => ownCalls.has(call));
    const byStep = new Map(served.map((call) => [call.step, call]));
    // Where no reply is told, order is enough, as long as no call was lost on the way.
    const isInOrder = own.length === served.length && own.every(({ output }) => !output.some(namesStep));
    return own.flatMap(({ said, output }, index) => {
      const reply = output.find(namesStep) ?? "";
      const call = isInOrder ? served[index] : byStep.get(firstStepIn(reply));
      return call?.step ? { call, said } : [];
    });
  }

  private isAllowed({ told }: Call): boolean {
    return this.allowed === "all" || told.entryIn(this.allowed) !== undefined;
  }

  /** The calls that were forage's: by what was told of them, as far as the log bears that out. */
  private ownCalls(served: readonly ServedCall[]): Set<Call> {
    const isAtOdds = (call: Call): boolean =>
      hasInput(call) && !served.some((logged) => isDeepStrictEqual(logged.arguments, call.told.input));
    const claimed = this.all.filter(isClaimed);
    const unexplained = served.length - claimed.filter(hasReturned).length;
    // More were answered than forage served, so another server has a tool of the same name.
    if (unexplained < 0)
      return new Set(claimed.filter((call) => call.told.identity === "own" || !isAtOdds(call)));

    const possible = this.all.filter(
      (call) => call.told.identity === "unknown" && !call.wasDenied && !isAtOdds(call),
    );
    // Those that show nothing count only if they make up the number: an agent may tell of no call of forage's.
    const addsUp =
      possible.filter(hasReturned).length <= unexplained && served.length <= claimed.length + possible.length;
    const shown = possible.filter(
      (call) => hasInput(call) || call.output.some((text) => OWN_REPLY.test(text)),
    );
    return new Set([...claimed, ...(addsUp ? possible : shown.slice(0, unexplained))]);
  }
}
