import { groupBy } from "../../common/group-by.js";
import type { ProgramTurn } from "../../transcript/program-format.js";
import type { Event } from "../../transcript/program-turns.js";
import { type Said, SILENCE } from "../../transcript/said.js";
import { OutputSummary } from "../assistant/output-summary.js";
import { assistantError } from "../provider-error.js";
import type { AcpCalls } from "./calls.js";
import { UsageMeter } from "./usage.js";

const SPEECH: Record<string, keyof Said> = { agent_message_chunk: "text", agent_thought_chunk: "reasoning" };
/** Choices in a menu of models that name none. */
const NO_MODEL = /^(auto|default)$/i;
/** Gemini CLI puts a thought's subject first, in bold, even when it has none. */
const EMPTY_SUBJECT = /^\*{4}\n/;
const ERROR_LEAD = /^\W{0,4}(\w{1,20} ){0,3}error\W{0,2}:/i;

/** Follows the messages of an ACP agent, as they come or from its transcript. */
export class AcpEvents {
  /** As it gives them. */
  name: string | undefined;
  version: string | undefined;
  readonly summary: OutputSummary;
  readonly meter = new UsageMeter();
  private said: Said = { ...SILENCE };
  /** How far the model's current answer has come. The protocol itself does not show where one ends. */
  private phase: "speaking" | "calling" | "over" = "speaking";
  private isFailing = false;

  constructor(readonly calls: AcpCalls) {
    this.summary = new OutputSummary(calls);
  }

  get turns(): ProgramTurn[] {
    return groupBy(this.calls.spoken, ({ said }) => said).map((made) => ({
      text: made[0]!.said.text.trim(),
      reasoning: made[0]!.said.reasoning.trim(),
      calls: made.map(({ call }) => ({ ...call, reply: "" })),
    }));
  }

  read({ method, params, result }: Event): void {
    if (method === "session/update") this.readUpdate(params?.update ?? {});
    else if (method === "session/request_permission") {
      this.readCall(params?.toolCall ?? {});
      this.calls.asked(params?.toolCall?.toolCallId);
    } else if (result) this.readResult(result);
  }

  private readResult(result: Event): void {
    const { agentInfo, sessionId, stopReason, _meta } = result;
    if (typeof agentInfo?.name === "string") this.name = agentInfo.name;
    if (typeof agentInfo?.version === "string") this.version = agentInfo.version;
    this.summary.played(sessionId, modelIn(result));
    if (stopReason === undefined) return;
    if (this.phase === "speaking") this.readLastWords(this.said.text.trim());
    this.isFailing = false;
    this.calls.settle();
    this.phase = "over";
    this.meter.promptEnded(result.usage, this.name);
    // Gemini CLI and Codex name the models that they used.
    for (const entry of listOf(_meta?.quota?.model_usage))
      if (isModel(entry?.model)) this.summary.used(entry.model);
  }

  private readUpdate(update: Event): void {
    const { sessionUpdate: type, content, _meta } = update;
    const part = SPEECH[type];
    // Qwen Code tells each answer's tokens in an empty message.
    if (_meta?.usage) this.meter.answerCounted(_meta.usage);
    // Codex tells of each retry, and then of its failure, which it explains in what looks like an answer.
    const { error, threadStatus } = _meta?.codex ?? {};
    if (error) this.summary.failed(error.additionalDetails ?? error.message);
    this.isFailing ||= threadStatus?.type === "systemError";
    if (part && this.isFailing) this.summary.failed(content?.text);
    else if (part && typeof content?.text === "string" && content.text !== "") {
      if (this.phase !== "speaking") this.beginTurn();
      this.said[part] += content.text.replace(EMPTY_SUBJECT, "");
      this.heardModel();
    } else if (type === "tool_call" || type === "tool_call_update") this.readCall(update);
    else if (type === "config_option_update") this.summary.played(undefined, modelIn(update));
    else if (type === "usage_update") {
      this.meter.updated(update);
      if (!this.marksAnswers) return;
      if (this.phase !== "speaking") this.beginTurn();
      this.phase = "calling";
    }
  }

  /** An agent may end a prompt as usual, with its provider's error in place of an answer. */
  private readLastWords(text: string): void {
    if (!ERROR_LEAD.test(text)) return;
    const error = assistantError(text);
    if (error.kind !== "provider_error" || /\b5\d\d\b/.test(text)) this.summary.failedAs(error);
  }

  private readCall(update: Event): void {
    if (this.calls.isNew(update) || update.sessionUpdate === "tool_call") {
      if (this.phase === "over") this.beginTurn();
      // A request for permission may overtake the words that came before its call.
      if (update.sessionUpdate) this.phase = "calling";
      this.calls.announce(update, this.said);
      this.meter.hasCalled = true;
      this.heardModel();
    }
    this.calls.take(update);
    // What is called after a result may be of a new answer, so it does not get the last one's words.
    if (["completed", "failed"].includes(update.status) && !this.marksAnswers) this.phase = "over";
  }

  /** Gemini CLI runs an answer's calls one by one, but updates its usage once, just before them. */
  private get marksAnswers(): boolean {
    return this.name === "gemini-cli";
  }

  private beginTurn(): void {
    this.said = { ...SILENCE };
    this.phase = "speaking";
  }

  private heardModel(): void {
    this.summary.recovered();
    this.summary.answered();
    this.meter.isCostCurrent = false;
  }
}

const listOf = (value: unknown): Event[] => (Array.isArray(value) ? value : []);
const isModel = (value: unknown): value is string => typeof value === "string" && !NO_MODEL.test(value);

/** The model that a session is set to. */
function modelIn({ configOptions, models }: Event): string | undefined {
  const option = listOf(configOptions).find((entry) => entry?.category === "model");
  const id = option?.currentValue ?? models?.currentModelId;
  // Qwen Code writes "$runtime|openai|MODEL(openai)".
  return isModel(id) ? id.replace(/^.*\||\(\w+\)$/g, "") : undefined;
}
