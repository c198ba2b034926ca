// Whose tool a call is for, by what the agent has told of it. The protocol requires only a title for people.
import { isObject } from "../../common/json.js";
import { stringsIn } from "../../common/secrets.js";
import { SERVER_NAME } from "../../mcp/config/server-command.js";
import { TOOLS } from "../../mcp/tools.js";
import type { Event } from "../../transcript/program-turns.js";
import { HARMLESS, REACHES_OUT } from "../assistant/tool-calls.js";

const TOOL = `(${TOOLS.map(({ name }) => name.replaceAll("_", "[_ ]")).join("|")})`;
const GAP = "[-_/.: ]{1,3}";
/** As in "Running: @forage/move". */
const LEAD = String.raw`^(?:(?:calling|running|using|mcp|tool)\b:? )*[@\x60]?`;
/** Its arguments may follow, as in "move(direction: up)". */
const TAIL = String.raw`\x60?(?:$|\(|: | [·{]| \((?!.{0,80}\bMCP\b))`;
const WITH_SERVER = new RegExp(
  `${LEAD}(?:(?:mcp${GAP})?${SERVER_NAME}${GAP}${TOOL}${TAIL}|${TOOL} \\(${SERVER_NAME}(?: MCP)?(?: Server)?\\))`,
  "i",
);
const ALONE = new RegExp(`${LEAD}${TOOL}${TAIL}`, "i");
const OF_A_SERVER = /^mcp[-_.]| MCP Server\)/i;
const MENTIONS_SERVER = new RegExp(`(?<![a-z])${SERVER_NAME}(?![a-z])`, "i");
/** Gemini CLI names the tool only here: twice, at the start of the call's id. */
const NAME_IN_ID = /^(\w{1,100}?)__\1_\d/;

/** The protocol's kinds of tool that reach outside the conversation. */
const REACHING_KINDS = ["read", "edit", "delete", "move", "search", "execute", "fetch"];
const REACHING_ARGUMENTS =
  /^(command|cmd|code|script|url|pattern|source|subagent_type|\w{0,20}(path|file)s?)$/i;
const OWN_ARGUMENTS = ["direction", "actions", "queries", "expression", "count", "give_up"];
const SHARED_ARGUMENTS = ["episode", "session", "reason"];
/** Beside `HARMLESS`: what an assistant offers when nothing can turn its tools off. */
const BOOKKEEPING =
  /^(update_todos|task_?(create|update|list|get)|(get|create|update)_goal|(enter|exit)_?plan_?mode|ask_?user(_?question)?|wait_?for_?mcp_?servers)$/i;

/**
 * - `own`: forage's, by the server's name and the tool's.
 * - `likely`: by a tool's name alone, or its arguments. Nothing speaks against it.
 * - `harmless`: the assistant's own, and reaching nothing.
 * - `reaching`: a shell, file, web or sub-agent tool.
 * - `other`: a tool of another server's.
 * - `unknown`: only the log can tell.
 */
export type Identity = "own" | "likely" | "harmless" | "reaching" | "other" | "unknown";

/** All that has been told of one call, over its updates. Titles change as it runs, so each is kept. */
export class ToldCall {
  kind: string | undefined;
  input: unknown;
  /** What programs call the tool. The model does not write these, as it may a title. */
  private readonly names = new Set<string>();
  private readonly titles = new Set<string>();
  private readonly paths = new Set<string>();

  take({ toolCallId, name, title, kind, rawInput, locations, _meta }: Event): void {
    const inId = NAME_IN_ID.exec(String(toolCallId))?.[1];
    // Codex wraps a call to a server.
    const isWrapped = typeof rawInput?.server === "string" && typeof rawInput.tool === "string";
    const wrapped = isWrapped && `mcp__${rawInput.server}__${rawInput.tool}`;
    for (const told of [name, inId, wrapped, ...toolNamesIn(_meta)]) add(this.names, told);
    add(this.titles, title);
    for (const location of Array.isArray(locations) ? locations : []) add(this.paths, location?.path);
    if (typeof kind === "string" && !this.hasReachingKind) this.kind = kind;
    this.input = (isWrapped ? rawInput.arguments : rawInput) ?? this.input;
  }

  /** The best name for the tool. opencode's first title is one. */
  get name(): string {
    return [...this.names].at(-1) ?? [...this.titles][0] ?? this.kind ?? "a tool with no name";
  }

  /** Where to look for what it reached for. Gemini CLI tells a call's input only as its title. */
  get reach(): unknown {
    return [this.input, ...this.titles, ...this.paths];
  }

  get identity(): Identity {
    const names = [...this.names];
    if (names.some((name) => WITH_SERVER.test(name))) return "own";
    if (names.some(isHarmless)) return "harmless";
    // A shell's title is its command, so a title counts only where no name says otherwise.
    const isNamedOtherwise = names.length > 0 && !names.some((name) => ALONE.test(name));
    if (isNamedOtherwise && (this.hasReachingKind || REACHES_OUT.test(this.name))) return "reaching";
    return this.asNamedLikeOwn ?? this.asUnnamed(isNamedOtherwise);
  }

  /** Whether it may run though no flag allows it. */
  get isPermitted(): boolean {
    const { identity } = this;
    // Without its search for tools, an assistant that defers them would never find forage's.
    return (
      identity === "own" || identity === "likely" || (identity === "harmless" && HARMLESS.test(this.name))
    );
  }

  /** The entry of `--tools` that names it, or its kind. */
  entryIn(tools: readonly string[]): string | undefined {
    const known = [this.name, this.kind].map((text) => text?.toLowerCase());
    return tools.find((tool) => known.includes(tool.toLowerCase()));
  }

  /** Undefined unless it is called as one of forage's tools would be, and may be one. */
  private get asNamedLikeOwn(): Identity | undefined {
    const { hasReachingKind, hasReachingInput, hasOwnArguments } = this;
    // Some agents give every server's tool one kind, such as "execute", and some guess a kind from the name.
    // Then a title that only begins like a call may be a command.
    const isSuspect = hasReachingKind && !hasOwnArguments;
    const isCalled = (pattern: RegExp): boolean =>
      this.texts.some((text) => (isSuspect ? pattern.exec(text)?.[0] === text : pattern.test(text)));
    if (hasReachingKind && hasReachingInput) return undefined;
    if (isCalled(WITH_SERVER)) return "own";
    if (!isCalled(ALONE) || this.isOfAnotherServer) return undefined;
    const mayMoveFiles = this.kind === "move" && !hasOwnArguments;
    return (this.fits || hasOwnArguments) && !hasReachingInput && !mayMoveFiles ? "likely" : "unknown";
  }

  private asUnnamed(isNamedOtherwise: boolean): Identity {
    if (this.hasReachingKind || this.hasReachingInput) return "reaching";
    if (this.texts.some(isHarmless)) return "harmless";
    // A sub-agent is often given the kind "think". A title in prose says nothing by its words.
    if (/^\S+$/.test(this.name) && REACHES_OUT.test(this.name)) return "reaching";
    if (this.kind === "think" || this.kind === "switch_mode") return "harmless";
    if (this.isOfAnotherServer) return "other";
    const seemsOwn = this.hasOwnArguments || this.texts.some((text) => MENTIONS_SERVER.test(text));
    return seemsOwn && this.fits && !isNamedOtherwise ? "likely" : "unknown";
  }

  private get texts(): string[] {
    return [...this.names, ...this.titles];
  }

  private get keys(): string[] {
    return isObject(this.input) ? Object.keys(this.input) : [];
  }

  private get isOfAnotherServer(): boolean {
    return this.texts.some((text) => OF_A_SERVER.test(text) && !MENTIONS_SERVER.test(text));
  }

  private get hasReachingKind(): boolean {
    return REACHING_KINDS.includes(this.kind!);
  }

  private get hasReachingInput(): boolean {
    return this.paths.size > 0 || this.keys.some((key) => REACHING_ARGUMENTS.test(key));
  }

  private get hasOwnArguments(): boolean {
    return this.keys.some((key) => OWN_ARGUMENTS.includes(key));
  }

  /** Whether forage's tools know all of its arguments. */
  private get fits(): boolean {
    return this.keys.every((key) => OWN_ARGUMENTS.includes(key) || SHARED_ARGUMENTS.includes(key));
  }
}

function isHarmless(name: string): boolean {
  // Codex has its own tools for resources on a server of its own.
  const plain = name.replace(/^mcp__codex__/, "").replaceAll(" ", "_");
  return HARMLESS.test(plain) || BOOKKEEPING.test(plain);
}

function add(texts: Set<string>, text: unknown): void {
  if (typeof text === "string" && text !== "") texts.add(text);
}

/** Each agent has its own place for the name among its extensions. */
function toolNamesIn(meta: unknown): string[] {
  if (!isObject(meta)) return [];
  const { toolName, tool_name, server_name } = meta;
  const own = stringsIn([toolName, tool_name]).map((tool) =>
    typeof server_name === "string" ? `mcp__${server_name}__${tool}` : tool,
  );
  return [...own, ...Object.values(meta).flatMap(toolNamesIn)];
}
