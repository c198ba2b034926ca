/** A form of request that a server has refused, or asked for. Until it does, requests keep their usual form. */
export type Quirk =
  | "wants_reasoning_back"
  | "refuses_reasoning_content"
  | "refuses_reasoning_field"
  | "refuses_user_after_tool"
  | "refuses_repeated_ids"
  | "refuses_effort"
  | "refuses_effort_none"
  | "refuses_effort_minimal";

const known = new Map<string, ModelServer>();

/** What this process has learned of one model on one server. Its episodes share it. */
export class ModelServer {
  hasAnswered = false;
  takesOneAtATime = false;
  readonly quirks = new Set<Quirk>();
  private readonly underWay = new Set<Promise<unknown>>();

  static of(baseUrl: string, model: string): ModelServer {
    const key = `${baseUrl} ${model}`;
    if (!known.has(key)) known.set(key, new ModelServer());
    return known.get(key)!;
  }

  /** Sends at once, or after all earlier requests if the server has room for only one. */
  inTurn<Value>(send: () => Promise<Value>): Promise<Value> {
    const sending = this.takesOneAtATime ? Promise.allSettled(this.underWay).then(send) : send();
    this.underWay.add(sending);
    return sending.finally(() => this.underWay.delete(sending));
  }
}
