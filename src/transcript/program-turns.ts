// The turns of an assistant, from the events that it printed. Another assistant needs a row in `READERS`.
import type { JsonObject } from "../common/json.js";
import { checkShape } from "../common/shape.js";
import { isOutput, PROGRAM_TURN, type ProgramTurn } from "./program-format.js";
import { joined } from "./said.js";

/** A line of a program's event stream. Nothing in it is certain, so every field is read with care. */
// biome-ignore lint/suspicious/noExplicitAny: four streams that change from version to version have no schema
export type Event = Record<string, any>;

/** Enough of a reply to hold its session or its first step, behind whatever an assistant puts before it. */
const REPLY_KEPT = 300;
/** The calls by which a turn is laid against the log. Another tool's reply, cut short, could hold half a key. */
const TELLING_TOOLS = /(?<![a-z])(request_next_batch|move|submit_action_batch)$/;

type ProgramCall = ProgramTurn["calls"][number];

interface Draft {
  text: unknown[];
  reasoning: unknown[];
  calls: ProgramCall[];
}

/** Gathers speech and calls into turns. */
export class Turns {
  private readonly drafts: Draft[] = [];
  private readonly calls = new Map<unknown, ProgramCall>();
  private readonly byId = new Map<unknown, Draft>();
  private open: Draft | undefined;

  /** Those that asked for the episode, or for a move. */
  get all(): ProgramTurn[] {
    return this.drafts
      .filter(({ calls }) => calls.length > 0)
      .map(({ text, reasoning, calls }) => ({ text: joined(text), reasoning: joined(reasoning), calls }));
  }

  /** What follows belongs to the turn with this id. Sub-agents' turns may overlap. */
  within(id: unknown): void {
    this.open = this.byId.get(id);
    if (id !== undefined) this.byId.set(id, this.current);
  }

  /** What follows belongs to a new turn. */
  end(): void {
    this.open = undefined;
  }

  /** Ids may be used again by the next process. */
  restart(): void {
    this.byId.clear();
    this.end();
  }

  say(text: unknown): void {
    this.current.text.push(text);
  }

  /** Adds to what was last said. */
  sayMore(text: unknown): void {
    if (typeof text === "string") this.say((this.current.text.pop() ?? "") + text);
  }

  think(text: unknown): void {
    this.current.reasoning.push(text);
  }

  call(id: unknown, tool: unknown, given: unknown): void {
    const call = { tool: String(tool), arguments: given, reply: "" };
    if (TELLING_TOOLS.test(call.tool)) this.current.calls.push(call);
    this.calls.set(id, call);
  }

  /** `content` is a text, or a list of blocks that may have one. */
  answer(id: unknown, content: unknown): void {
    const call = this.calls.get(id);
    const texts = Array.isArray(content) ? content.map((block) => block?.text) : [content];
    if (call) call.reply = joined(texts).slice(0, REPLY_KEPT);
  }

  private get current(): Draft {
    if (!this.open) {
      this.open = { text: [], reasoning: [], calls: [] };
      this.drafts.push(this.open);
    }
    return this.open;
  }
}

interface Reader {
  event(event: Event, turns: Turns): void;
  stderr?(line: string, turns: Turns): void;
}

/** Codex tells only on stderr of a call to a tool that it lacks. */
export const CODEX_REFUSAL = /unsupported (?:custom tool )?call: (\S+)/;

const READERS: Record<string, Reader> = {
  claude: {
    event({ type, message }, turns) {
      if (type === "assistant") turns.within(message?.id);
      for (const block of Array.isArray(message?.content) ? message.content : []) {
        if (block?.type === "tool_result") turns.answer(block.tool_use_id, block.content);
        else if (type !== "assistant") continue;
        else if (block?.type === "text") turns.say(block.text);
        else if (block?.type === "thinking") turns.think(block.thinking);
        else if (block?.type === "tool_use") turns.call(block.id, block.name, block.input);
      }
    },
  },

  // Its events do not show where a turn ends, so words are trusted only for the first call after them.
  codex: {
    event({ type, item }, turns) {
      if (type !== "item.completed" || item?.type === "error") return;
      if (item?.type === "agent_message") turns.say(item.text);
      else if (item?.type === "reasoning") turns.think(item.text);
      else {
        turns.call(item?.id, item?.tool, item?.arguments);
        turns.answer(item?.id, item?.result?.content);
        turns.end();
      }
    },
    stderr(line, turns) {
      if (CODEX_REFUSAL.test(line)) turns.end();
    },
  },

  // It makes no call until the model's answer is complete, so a result ends the turn.
  gemini: {
    event(event, turns) {
      if (event.type === "message" && event.role === "assistant") turns.sayMore(event.content);
      else if (event.type === "tool_use") turns.call(event.tool_id, event.tool_name, event.parameters);
      else if (event.type === "tool_result") {
        turns.answer(event.tool_id, event.output);
        turns.end();
      }
    },
  },

  opencode: {
    event({ type, part }, turns) {
      turns.within(part?.messageID);
      if (type === "text") turns.say(part?.text);
      else if (type === "reasoning") turns.think(part?.text);
      else if (type === "tool_use") {
        turns.call(part?.callID, part?.tool, part?.state?.input);
        turns.answer(part?.callID, part?.state?.output);
      }
    },
  },
};

/** The turns that the events show, and then those that were recorded whole, which know better. */
export function programTurns([header, ...records]: readonly JsonObject[]): ProgramTurn[] {
  const reader = Object.entries(READERS).find(([program]) => program === header?.program)?.[1];
  const turns = new Turns();
  for (const record of records) {
    if (record.type === "prompt") turns.restart();
    else if (!isOutput(record)) continue;
    else if (record.type === "event") reader?.event(record.event, turns);
    else if (record.type === "stderr") reader?.stderr?.(record.text, turns);
  }
  const recorded = records.filter(({ type }) => type === "turn");
  return [...turns.all, ...recorded.map((record) => checkShape(PROGRAM_TURN, record, "a turn"))];
}
