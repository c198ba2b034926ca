import { isDeepStrictEqual } from "node:util";
import { JobError } from "../common/errors.js";
import type { JsonObject } from "../common/json.js";
import { CLI_PATH } from "../common/package.js";
import type { Price } from "../conditions/price.js";
import { costAt, priceIn } from "../log/cost.js";
import type { LoggedEnding } from "../log/endings.js";
import type { Episode } from "../log/episode.js";
import { transcriptPathOf } from "../log/location.js";
import { type Mark, provenanceIn } from "../log/marks.js";
import type { HeaderRecord, Spending } from "../log/records.js";
import { replyTo } from "../mcp/call-tool.js";
import type { Connection } from "../mcp/connection.js";
import type { Session } from "../session/session.js";
import type { Setup } from "../session/setup.js";
import { SessionStore } from "../session/store.js";
import type { ListPrice, RequestUsage } from "./price-table.js";

/** What an agent is given for one episode of a run: a session with a single map, and the ways to reach it. */
export class EpisodeContext {
  /** For `createServer`, to put a real MCP client on this session within the process. */
  readonly connection: Connection;
  /** Where the agent keeps its conversation. Not `.jsonl`, which would be taken for a log. */
  readonly transcriptPath: string;
  /** Prices the tokens that come with no cost of their own. */
  listPrice: ListPrice | undefined;

  /** Resumes the session if its log exists. `logDir` is absolute. */
  constructor(
    readonly logDir: string,
    readonly name: string,
    setup: Setup,
    private readonly onSpend?: (spent: Spending) => void,
  ) {
    const store = new SessionStore(logDir, setup);
    this.connection = {
      store,
      condition: setup.condition,
      ownSession: name,
      confined: true,
      isInProcess: true,
    };
    this.transcriptPath = transcriptPathOf(logDir, name);
  }

  get header(): HeaderRecord {
    return this.session.history.header;
  }

  /**
   * The episode as the log has it, handed out first if need be. It is for the runner's bookkeeping:
   * an agent's choices may rest on its `game.knowledge`, and never on its map.
   */
  get episode(): Episode {
    if (this.session.history.episodes.length === 0) this.call("request_next_batch");
    return this.session.history.episodes[0]!;
  }

  /** Calls a tool with no transport between, for a caller that makes no mistakes: a refusal stops the run. */
  call<Body>(tool: string, args: JsonObject = {}): Body {
    return replyTo(
      this.connection,
      { tool, arguments: args },
      (text) => new JobError(`${this.logDir}: ${text}`),
    );
  }

  /**
   * Frees the session for another process, and returns the command that serves it on stdio. Use this
   * again only when that process has ended; until then, `readLog` shows how it is doing.
   */
  releaseToProgram(): { command: string; args: string[] } {
    void this.episode;
    this.close();
    return {
      command: process.execPath,
      args: [CLI_PATH, "serve", "--log-dir", this.logDir, "--attach", this.name],
    };
  }

  /**
   * Adds to the episode's tokens, cost and time. If that uses up a budget of the run's, the signal aborts at
   * once. Tokens of several requests come with those that are known, and with the model if only one answered.
   */
  spend(usage: Spending, requests: readonly RequestUsage[] = [usage], model?: string): void {
    const { number, notes } = this.episode;
    const cost_usd = usage.cost_usd ?? this.listPrice?.(usage, requests, model);
    const cost_source = usage.cost_usd === undefined ? "table" : "report";
    const spent: Spending = cost_usd === undefined ? usage : { ...usage, cost_usd, cost_source };
    this.session.annotate({ type: "usage", episode: number, ...spent });
    this.onSpend?.({ ...usage, cost_usd: costAt(priceIn(notes), usage) ?? cost_usd });
  }

  notePrice(price: Price): void {
    if (!isDeepStrictEqual(priceIn(this.episode.notes), price)) this.note({ price });
  }

  note(note: JsonObject): void {
    this.session.annotate({ type: "note", episode: this.episode.number, note });
  }

  mark(mark: Mark, detail?: string): void {
    this.session.mark(this.episode, mark, detail);
  }

  /** Under a preset, the log keeps what the agent was first told: a submission must quote it, transcript or no. */
  notePrompt(prompt: string): void {
    const isWanted = this.header.condition.preset && !this.episode.notes.some((note) => "prompt" in note);
    if (isWanted) this.note({ prompt });
  }

  /** Logs that this model has answered, unless it has before. */
  noteModel(model: string): void {
    if (!provenanceIn(this.episode.notes).models?.includes(model)) this.note({ models: [model] });
  }

  end(ending: LoggedEnding): void {
    this.session.annotate({ type: "end", episode: this.episode.number, ...ending });
  }

  /** Gives up the log's lock and file. */
  close(): void {
    this.connection.store.close();
  }

  private get session(): Session {
    return this.connection.store.open(this.name);
  }
}
