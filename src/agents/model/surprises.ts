import type { LanguageModelV3Prompt } from "@ai-sdk/provider";
import { quote } from "../../common/text.js";
import type { Mark } from "../../log/marks.js";
import type { EpisodeContext } from "../episode-context.js";
import { isSameModel } from "../model-name.js";
import type { Model } from "./model.js";
import { textMoveOf, textOf } from "./protocol.js";
import { TruncationWatch } from "./truncation.js";
import type { Answer, PlayedTurn } from "./turn.js";

const UNREAD_TURNS_TO_WARN = 3;
/** The settings of ours that the SDK may leave out of a request. */
const DROPPABLE = ["temperature", "reasoningEffort"];

/** Warns of the ways in which an episode is not what its condition says, and marks its log with them. */
export class Surprises {
  private readonly truncation = new TruncationWatch();

  constructor(
    private readonly model: Model,
    private readonly context: EpisodeContext,
  ) {}

  /** `isWhole` says that the prompt holds every turn so far. */
  checkAnswer(answer: Answer, prompt: LanguageModelV3Prompt, isWhole: boolean): void {
    const { model } = this;
    for (const warning of answer.warnings) {
      const text = warning.type === "other" ? warning.message : (warning.details ?? warning.feature);
      // Some warnings count or list the parts that they are about, and so differ from turn to turn.
      model.warnOnce(`is not sent quite as asked: ${text}`, text.replace(/\d/g, "").slice(0, 60));
      if (warning.type === "unsupported" && DROPPABLE.includes(warning.feature))
        this.context.mark("setting_dropped", text);
    }
    if (answer.malformed !== undefined) {
      model.warnOnce(
        `wrote a call that its server cannot parse (${answer.malformed}). That is a turn with no call.`,
        "malformed",
      );
    } else if (!answer.usage.input_tokens)
      model.warnOnce("reports no tokens, so --token-budget cannot count them.");
    if (this.truncation.isTruncated(prompt, isWhole, answer)) {
      this.mark(
        "prompt_truncated",
        `is no longer sent the whole conversation: its server cuts it to about ${answer.usage.input_tokens} tokens. ` +
          "Give the server a larger context (Ollama: OLLAMA_CONTEXT_LENGTH, or num_ctx in a Modelfile), " +
          "or send less with --memory summary --history 1.",
      );
    }
    if (answer.model !== undefined) this.checkName(answer.model);
    this.checkReasoning(answer.hasReasoned === true);
  }

  /** An answer that cannot be read costs a step and counts as an error, so the rates would show the format. */
  checkMoves(turns: readonly PlayedTurn[]): void {
    const unread = turns
      .slice(-UNREAD_TURNS_TO_WARN)
      .filter((turn) => !turn.cut && !textMoveOf(turn, this.context.header.condition));
    if (unread.length < UNREAD_TURNS_TO_WARN) return;
    this.model.warnOnce(
      `keeps answering with no move that can be read, such as ${quote(textOf(unread.at(-1)!))}. Each counts as an error. ` +
        'An answer must be {"move":"…"} and nothing else: say so in --prompt-file, or use --protocol tools.',
      "unread answers",
    );
  }

  private checkName(name: string): void {
    this.context.noteModel(name);
    if (isSameModel(this.model.options.id, name)) return;
    this.mark(
      "other_model",
      `was answered by ${quote(name)}. Load the model that you mean, or ask for this one by its name.`,
    );
  }

  private checkReasoning(hasReasoned: boolean): void {
    const { model } = this;
    const { reasoning, keepReasoning, protocol } = model.options;
    const { alwaysReasons, takesNoReasoning, needsReasoningBack } = model.dialect;
    if (reasoning === "off" && alwaysReasons) {
      this.mark(
        "reasoned_when_off",
        "reasons despite --reasoning off. It cannot stop, so it is set to its lowest level.",
      );
    } else if (reasoning === "off" && hasReasoned) {
      this.mark(
        "reasoned_when_off",
        "returned reasoning despite --reasoning off. This server or model may not turn it off.",
      );
    } else if (keepReasoning && takesNoReasoning) {
      this.mark(
        "setting_dropped",
        "is not sent its reasoning despite --keep-reasoning: its server refuses that.",
      );
    } else if (hasReasoned && !keepReasoning && protocol === "tools" && needsReasoningBack) {
      model.warnOnce(
        "must be sent its reasoning back between tool calls. Only --protocol text leaves it out.",
      );
    }
  }

  /** `what` follows the model's name. */
  private mark(mark: Mark, what: string): void {
    this.model.warnOnce(what, mark);
    this.context.mark(mark, `The model ${what}`);
  }
}
