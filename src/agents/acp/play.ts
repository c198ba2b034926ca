import { warnOnce } from "../../common/errors.js";
import { quote } from "../../common/text.js";
import type { AgentOptions } from "../../conditions/condition.js";
import { type Ending, endedBy } from "../../log/endings.js";
import { logPath } from "../../log/location.js";
import { readLog } from "../../log/reader.js";
import { Conversation } from "../assistant/conversation.js";
import { reviewEpisode } from "../assistant/review.js";
import { copyWorkspace } from "../assistant/set-up.js";
import { type Allowance, TaintCheck } from "../assistant/taint.js";
import type { EpisodeContext } from "../episode-context.js";
import { OPENING, withPromptFile } from "../process/prompt.js";
import type { ScratchFolder } from "../process/scratch-folder.js";
import { Supervisor } from "../process/supervisor.js";
import { AcpCalls, type ServedCall } from "./calls.js";
import { AcpEvents } from "./events.js";

/** A command under the flags of a run. */
export interface AcpAgent {
  name: string;
  command: string;
  args: string[];
  allowed: Allowance;
  options: AgentOptions<"acp">;
}

export async function playEpisode(
  { name, command, args, allowed, options }: AcpAgent,
  context: EpisodeContext,
  scratch: ScratchFolder,
  signal: AbortSignal,
): Promise<Ending> {
  // Planning and resuming a run need nothing of the SDK.
  const { AcpSpeaker } = await import("./speaker.js");
  const taint = new TaintCheck(allowed, context.logDir, context.header.suite);
  const supervisor = new Supervisor(context, scratch, options, signal);
  copyWorkspace(options.workspace ?? [], scratch);
  supervisor.begin({ program: "acp", command: name });

  const events = eventsOf(allowed, logPath(context.logDir, context.name));
  // In a folder that it does not trust, Gemini CLI drops the server in silence.
  const launch = scratch.contain({ command, args, env: { GEMINI_CLI_TRUST_WORKSPACE: "true" } });
  const opening = withPromptFile(OPENING, options.promptFile);
  const speaker = new AcpSpeaker(name, options.nudges, opening, launch, supervisor, events);
  const conversation = new Conversation(speaker, supervisor, events.summary, taint);
  try {
    const ending = await conversation.hold();
    return withoutChance(name, ending, supervisor, events.calls) ?? ending;
  } finally {
    await speaker.close();
    await supervisor.takeBack();
    for (const turn of events.turns) supervisor.record(turn);
    const { spending, seemsPartial } = events.meter;
    if (spending) context.spend(spending);
    const shown = (text: string): string => supervisor.shown(text);
    const program = shown(events.name ?? name);
    context.note({
      program,
      version: events.version && shown(events.version),
      models: events.summary.models.map(shown),
      nudges: conversation.nudges,
      other_tools: events.calls.foreignNames.map(shown),
    });
    if (seemsPartial) {
      const outcome = spending?.input_tokens ? "they may be too few" : "they are left unknown";
      warnOnce(`${program} seems to tell only the tokens of each prompt's last request, so ${outcome}.`);
    }
  }
}

/** The fault of an agent that never had forage's tools, whatever it then did. */
function withoutChance(
  name: string,
  { fault, reason }: Ending,
  supervisor: Supervisor,
  { deniedInDoubt }: AcpCalls,
): Ending | undefined {
  if (fault && reason !== "connection") return undefined;
  if (!supervisor.wasGreeted) return supervisor.faultOf(name, { code: 0 });
  if (deniedInDoubt === undefined || supervisor.callsServed > 0 || reason === "tainted") return undefined;
  const call = quote(supervisor.shown(deniedInDoubt));
  return endedBy(
    "no_tools",
    `${name} asked to call ${call}, which shows no sign of being forage's. Add --allow-tools.`,
  );
}

export function review({ allowed, options }: AcpAgent, logDir: string, session: string): Ending | undefined {
  const events = eventsOf(allowed, logPath(logDir, session));
  return reviewEpisode(logDir, session, options.maxCalls, allowed, events.calls, (output) => {
    if (output.type === "event") events.read(output.event);
  });
}

function eventsOf(allowed: Allowance, log: string): AcpEvents {
  return new AcpEvents(new AcpCalls(allowed, () => servedIn(log)));
}

function servedIn(log: string): ServedCall[] {
  const served: ServedCall[] = [];
  let played = 0;
  readLog(log, ({ tool, arguments: given, steps }) => {
    served.push({ tool, arguments: given, step: steps && played + 1 });
    played += steps?.length ?? 0;
  });
  // The first is the runner's.
  return served.slice(1);
}
