import { TOOLS } from "../../mcp/tools.js";

/** Tools that some assistants cannot be made to drop, and that reach nothing outside the conversation. */
export const HARMLESS =
  /^(todo_?(read|write|list)|write_todos|update_(plan|topic)|tool_?search|(list|read)_?mcp_?resource.*|request_user_input.*|invalid)$/i;

/** Shell, file, web and sub-agent tools, by the words that assistants name them with. */
export const REACHES_OUT =
  /bash|shell|exec|command|read|write|edit|replace|patch|glob|grep|^ls$|^list$|file|directory|web|fetch|browser|^task$|agent/i;

/** Some assistants check a call's arguments themselves. One that they turn down was the model's mistake. */
const BAD_ARGUMENTS = /param|argument|schema|validation|invalid input|\bJSON\b/i;

/** A call of a tool that is not forage's. */
export interface ForeignCall {
  name: string;
  input: unknown;
  output?: unknown;
  state: "running" | "returned" | "refused";
}

/** The calls that an assistant says its model has made. */
export class ToolCalls {
  /** How many calls of forage's tools have been answered, and how many have failed for any cause but arguments. */
  readonly own = { returned: 0, failed: 0 };
  /** What the assistant said of the last of those calls, if it failed. */
  lastFailure: string | undefined;
  /** Set when it lists its model's tools and forage's are not among them, until one is used all the same. */
  isUnlisted = false;
  /** The tools that it last said its model has, if it tells. */
  offered: readonly unknown[] | undefined;
  private readonly ownNames: Set<string>;
  private readonly ownRunning = new Set<unknown>();
  private readonly others: ForeignCall[] = [];
  private readonly othersRunning = new Map<unknown, ForeignCall>();

  constructor(
    private readonly prefix: string,
    served: readonly { name: string }[] = TOOLS,
  ) {
    this.ownNames = new Set(served.map(({ name }) => prefix + name));
  }

  /** A made-up tool that came to nothing is forgiven. A try for a shell, a file or the web is not. */
  get foreign(): ForeignCall[] {
    return this.others.filter(({ name, state }) => state !== "refused" || REACHES_OUT.test(name));
  }

  get foreignNames(): string[] {
    return [...new Set(this.foreign.map(({ name }) => name))];
  }

  get isForeignRunning(): boolean {
    return this.othersRunning.size > 0;
  }

  listed(names: readonly unknown[]): void {
    this.offered = names;
    this.isUnlisted = !names.some((name) => this.ownNames.has(name as string));
  }

  /** The same call may be told again, with more of its input, until it has ended. */
  made(name: string, id: unknown, input: unknown): void {
    if (this.ownNames.has(name)) this.ownRunning.add(id);
    if (name.startsWith(this.prefix) || TOOLS.some((own) => own.name === name) || HARMLESS.test(name)) return;
    const running = this.othersRunning.get(id);
    if (running?.name === name) running.input = input;
    else {
      this.others.push({ name, input, state: "running" });
      this.othersRunning.set(id, this.others.at(-1)!);
    }
  }

  returned(id: unknown, output?: unknown): void {
    this.endForeign(id, "returned", output);
    if (!this.ownRunning.delete(id)) return;
    this.own.returned += 1;
    this.lastFailure = undefined;
    this.isUnlisted = false;
  }

  refused(id: unknown, why?: unknown): void {
    this.endForeign(id, "refused", why);
    const text = typeof why === "string" ? why : JSON.stringify(why ?? "no reason given");
    if (!this.ownRunning.delete(id) || BAD_ARGUMENTS.test(text)) return;
    this.own.failed += 1;
    this.lastFailure = text;
  }

  private endForeign(id: unknown, state: ForeignCall["state"], output: unknown): void {
    Object.assign(this.othersRunning.get(id) ?? {}, { state, output });
    this.othersRunning.delete(id);
  }
}
