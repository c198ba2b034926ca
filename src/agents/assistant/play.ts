import { realpathSync, statSync } from "node:fs";
import which from "which";
import { InputError, warnOnce } from "../../common/errors.js";
import { printable } from "../../common/text.js";
import type { Ending } from "../../log/endings.js";
import { toolsOffered } from "../../mcp/tools.js";
import type { Output } from "../../transcript/program-format.js";
import type { EpisodeContext } from "../episode-context.js";
import { isSameModel } from "../model-name.js";
import { NUDGE, OPENING } from "../process/prompt.js";
import type { ScratchFolder } from "../process/scratch-folder.js";
import { Supervisor } from "../process/supervisor.js";
import { Conversation, type Speaker } from "./conversation.js";
import { OutputSummary } from "./output-summary.js";
import { type Assistant, askOf, type Program } from "./program.js";
import { reviewEpisode } from "./review.js";
import { copyWorkspace } from "./set-up.js";
import { TaintCheck } from "./taint.js";
import { ToolCalls } from "./tool-calls.js";

/** By the executable's path and time, since an assistant may be updated during a run. */
const versions = new Map<string, string>();

/** Throws if the program is missing. */
export async function versionOf(assistant: Assistant, scratch: ScratchFolder): Promise<string> {
  const { command, program, options } = assistant;
  const path = await which(command, { nothrow: true });
  const key = path ? `${realpathSync(path)} ${statSync(path).ctimeMs}` : "";
  if (versions.has(key)) return versions.get(key)!;
  const { error, stdout } = await scratch.ask({ command, args: ["--version"] });
  if (error !== undefined) {
    const fix = options.program
      ? "Give --program the path of its executable"
      : `Install it with "npm install -g ${program.npmPackage}", or add its folder to PATH`;
    throw new InputError(`${printable(command)} cannot be started: ${error}. ${fix}.`);
  }
  const version = /\d+\.\d+[\w.+-]*/.exec(stdout)?.[0] ?? "unknown";
  if (path) versions.set(key, version);
  return version;
}

/** Each prompt is a process of its own. */
export async function playEpisode(
  assistant: Assistant,
  context: EpisodeContext,
  scratch: ScratchFolder,
  signal: AbortSignal,
): Promise<Ending> {
  const { name, command, program, setUp, options } = assistant;
  const { condition, suite } = context.header;
  const version = await versionOf(assistant, scratch);
  const supervisor = new Supervisor(context, scratch, options, signal);
  copyWorkspace(options.workspace ?? [], scratch);
  const ask = askOf(assistant, scratch, signal);
  const { carried, args, env } = await program.prepare({ ...setUp, scratch, server: supervisor.server, ask });
  supervisor.begin({ program: name, version }, carried);

  const summary = new OutputSummary(new ToolCalls(program.toolPrefix, toolsOffered(condition)));
  const speaker: Speaker = {
    ...program,
    name,
    nudges: options.nudges,
    say(isOpening, onHeard) {
      const prompt = isOpening ? OPENING : NUDGE;
      const launch = scratch.contain({ command, args: args(prompt, summary.conversation), env });
      return supervisor.run(launch, prompt, (output) => {
        takeIn(program, output, summary);
        onHeard();
      });
    },
  };
  const taint = new TaintCheck(setUp.tools, context.logDir, suite);
  const conversation = new Conversation(speaker, supervisor, summary, taint);
  try {
    return await conversation.hold();
  } finally {
    await supervisor.takeBack();
    for (const turn of program.turnsOnFile?.(scratch) ?? []) supervisor.record(turn);
    for (const usage of program.tokensOnFile?.(scratch) ?? []) summary.responded(usage);
    const shown = (names: string[]): string[] => names.map((text) => supervisor.shown(text));
    const [models, tools] = [shown(summary.models), shown(summary.calls.foreignNames)];
    if (summary.usage)
      context.spend(summary.usage, summary.requests, models.length === 1 ? models[0] : undefined);
    context.note({ program: name, version, models, nudges: conversation.nudges, other_tools: tools });
    const asked = setUp.model ?? summary.announced;
    const other = asked && models.find((model) => !isSameModel(asked, model));
    if (other) context.mark("other_model", other);
    const missing = options.tools?.find((tool) => summary.calls.offered?.includes(tool) === false);
    if (missing) warnOnce(`${name} ${version} did not offer its model ${missing}, though --tools names it.`);
    if (setUp.reasoning === "off" && summary.hasReasoned) context.mark("reasoned_when_off");
  }
}

export function takeIn(program: Program, output: Output, summary: OutputSummary): void {
  if (output.type === "event") program.readEvent(output.event, summary);
  else if (output.type === "stderr") program.readError?.(output.text, summary);
}

export function review(
  { program, setUp, options }: Assistant,
  logDir: string,
  session: string,
): Ending | undefined {
  const summary = new OutputSummary(new ToolCalls(program.toolPrefix));
  return reviewEpisode(logDir, session, options.maxCalls, setUp.tools, summary.calls, (output) =>
    takeIn(program, output, summary),
  );
}
