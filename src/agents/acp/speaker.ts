import { PassThrough } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import * as acp from "@agentclientprotocol/sdk";
import { isObject } from "../../common/json.js";
import { PRODUCT_VERSION } from "../../common/package.js";
import { stringsIn } from "../../common/secrets.js";
import { quote } from "../../common/text.js";
import { endedBy } from "../../log/endings.js";
import { SERVER_NAME } from "../../mcp/config/server-command.js";
import type { Output } from "../../transcript/program-format.js";
import type { Speaker } from "../assistant/conversation.js";
import { SERVER_START_SECONDS } from "../assistant/program.js";
import { NUDGE } from "../process/prompt.js";
import type { Exit, Launch } from "../process/scratch-folder.js";
import type { Supervisor } from "../process/supervisor.js";
import { assistantError, type ProviderError } from "../provider-error.js";
import type { AcpEvents } from "./events.js";

const { agent: AGENT, client: CLIENT } = acp.methods;

const STOPS: Record<acp.StopReason, ProviderError["kind"] | undefined> = {
  end_turn: undefined,
  max_tokens: "output_limit",
  max_turn_requests: "turn_limit",
  // Agents pass on a provider's filter as this, and it is no failure when forage asks the model itself.
  refusal: "content_filter",
  // forage cancels nothing.
  cancelled: "crashed",
};
const AUTH_REQUIRED = -32000;
/** JSON-RPC's codes for a message that was not understood. */
const PROTOCOL_ERRORS = [-32700, -32600, -32601, -32602];
/** Modes in which an agent asks its client, and neither decides alone nor has a model decide. */
const ASKING_MODES = ["default", "read-only"];
/** Some agents connect to a server in the background, and would start without it. Others wait for a prompt. */
const SERVER_WAIT_MS = 5000;
const LISTING_MS = 500;
const LOOK_EVERY_MS = 25;

/** forage's side of the protocol: one process and one session, for all of an episode's prompts. */
export class AcpSpeaker implements Speaker {
  readonly loginAdvice = "Log in with the assistant itself, or set its key's variable, and run this again.";
  private readonly stdin = new PassThrough();
  private readonly heard = new TransformStream<acp.AnyMessage, acp.AnyMessage>();
  private readonly hearing = this.heard.writable.getWriter();
  private readonly connection: acp.ClientConnection;
  private exit: Promise<Exit> | undefined;
  private sessionId = "";

  constructor(
    readonly name: string,
    readonly nudges: number,
    private readonly opening: string,
    private readonly launch: Launch,
    private readonly supervisor: Supervisor,
    private readonly events: AcpEvents,
  ) {
    const writable = new WritableStream<acp.AnyMessage>({
      write: (message) => void this.stdin.write(`${JSON.stringify(message)}\n`),
    });
    this.connection = acp
      .client({ name: SERVER_NAME })
      .onRequest(CLIENT.session.requestPermission, ({ params }) => this.decide(params))
      .connect({ readable: this.heard.readable, writable });
  }

  async say(isOpening: boolean, onHeard: () => void): Promise<Exit> {
    const { supervisor, events } = this;
    let error: ProviderError | undefined;
    try {
      if (isOpening) await this.start(onHeard);
      else supervisor.recordPrompt(NUDGE);
      const prompt = [{ type: "text" as const, text: isOpening ? this.opening : NUDGE }];
      const { sessionId } = this;
      error = stopError(await this.connection.agent.request(AGENT.session.prompt, { sessionId, prompt }));
    } catch (thrown) {
      if (thrown instanceof acp.RequestError) error = this.errorOf(thrown);
      else if (!this.connection.signal.aborted) error = this.crash(`broke the protocol: ${thrown}`);
      else {
        const exit = await this.exit!;
        if (exit.code !== 0) return exit;
        error = this.crash(`exited before it had answered. ${supervisor.lastWords}`);
      }
    }
    supervisor.catchUp();
    if (error) events.summary.failedAs(error);
    onHeard();
    return { code: 0 };
  }

  async close(): Promise<void> {
    this.stdin.end();
    this.supervisor.dismiss();
    await this.exit;
  }

  private async start(onHeard: () => void): Promise<void> {
    const { name, supervisor } = this;
    this.exit = supervisor.run({ ...this.launch, input: this.stdin }, this.opening, (output) => {
      this.hear(output);
      onHeard();
    });
    // What it said last is still read, and then every request that is open fails.
    const hangUp = (): Promise<void> => this.hearing.close().catch(() => {});
    this.exit.then(hangUp, hangUp);
    const silent = endedBy("no_server", `${name} opened no session. Does this command speak ACP on stdio?`);
    const patience = setTimeout(() => supervisor.stop(silent), SERVER_START_SECONDS * 1000);
    await this.openSession().finally(() => clearTimeout(patience));
    await this.awaitServer();
  }

  private async openSession(): Promise<void> {
    const { agent } = this.connection;
    const { protocolVersion } = await agent.request(AGENT.initialize, {
      protocolVersion: acp.PROTOCOL_VERSION,
      clientCapabilities: { fs: { readTextFile: false, writeTextFile: false }, terminal: false },
      clientInfo: { name: SERVER_NAME, version: PRODUCT_VERSION },
    });
    if (protocolVersion !== acp.PROTOCOL_VERSION)
      throw new Error(`it speaks version ${quote(protocolVersion)}, and forage ${acp.PROTOCOL_VERSION}.`);
    const { sessionId, modes } = await agent.request(AGENT.session.new, {
      cwd: this.launch.cwd,
      mcpServers: [{ name: SERVER_NAME, ...this.supervisor.server, env: [] }],
    });
    if (typeof sessionId !== "string") throw new Error("it gave its session no id.");
    this.sessionId = sessionId;
    const modeId = ASKING_MODES.find((wanted) => modes?.availableModes.some(({ id }) => id === wanted));
    // One that stays in its own mode is still judged by its calls.
    if (modeId && modeId !== modes?.currentModeId)
      await agent.request(AGENT.session.setMode, { sessionId, modeId }).catch(() => {});
  }

  private async awaitServer(): Promise<void> {
    const { supervisor, connection } = this;
    const pause = async (ms: number): Promise<void> => {
      supervisor.excuse(ms);
      await sleep(ms);
    };
    if (supervisor.wasGreeted) return;
    for (let waited = 0; waited < SERVER_WAIT_MS && !connection.signal.aborted; waited += LOOK_EVERY_MS) {
      await pause(LOOK_EVERY_MS);
      if (supervisor.wasGreeted) return pause(LISTING_MS);
    }
  }

  private hear(output: Output): void {
    if (output.type !== "event") return;
    const { event } = output;
    this.events.read(event);
    // Notifications need no answer, and one that the SDK does not know would have it write to the terminal.
    if ("jsonrpc" in event && "id" in event) this.hearing.write(event as acp.AnyMessage).catch(() => {});
  }

  private decide({ toolCall, options }: acp.RequestPermissionRequest): acp.RequestPermissionResponse {
    // A lasting answer may be written into the user's settings, so it is the last resort.
    const kinds = this.events.calls.mayRun(toolCall.toolCallId)
      ? ["allow_once", "allow_always"]
      : ["reject_once", "reject_always"];
    const [option] = kinds.flatMap((wanted) => options.filter(({ kind }) => kind === wanted));
    return {
      outcome: option ? { outcome: "selected", optionId: option.optionId } : { outcome: "cancelled" },
    };
  }

  private errorOf({ code, message, data }: acp.RequestError): ProviderError {
    const cause = isObject(data) ? { ...data, authMethods: undefined } : data;
    const detail = [...new Set([message, ...stringsIn(cause)])].join(": ");
    // Gemini CLI gives a provider's status as the code, and Qwen Code in front of the provider's words.
    const status = code >= 400 && code < 600 ? code : Number(/(?<=^|: )[45]\d\d(?= )/.exec(detail)?.[0]);
    const error = assistantError(detail, status || undefined);
    if (error.kind !== "provider_error") return error;
    if (code === AUTH_REQUIRED) return { kind: "bad_key", detail };
    // Qwen Code ends a prompt in which the model repeats itself, and takes another.
    if (/\bloop_detected\b/.test(detail)) return { kind: "no_action", detail };
    return this.sessionId === "" || PROTOCOL_ERRORS.includes(code)
      ? this.crash(`answered: ${detail}`)
      : error;
  }

  private crash(what: string): ProviderError {
    return { kind: "crashed", detail: `${this.name} ${what}` };
  }
}

function stopError({ stopReason }: acp.PromptResponse): ProviderError | undefined {
  const kind = Object.hasOwn(STOPS, stopReason) ? STOPS[stopReason] : "crashed";
  return kind && { kind, detail: `It gave the stop reason ${quote(stopReason)}.` };
}
