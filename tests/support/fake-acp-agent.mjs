// Stands in for an `acp:` agent. FAKE_ACTS lists what it does at each prompt, and it logs to the file FAKE_DIARY.
// FAKE_START may hold the `error` or the `protocolVersion` that it starts with, or say that it `hangs`.
import { appendFileSync, readdirSync } from "node:fs";
import { Readable, Writable } from "node:stream";
import * as acp from "@agentclientprotocol/sdk";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const { FAKE_ACTS, FAKE_DIARY, FAKE_START = "{}" } = process.env;
const [prompts, start] = [JSON.parse(FAKE_ACTS), JSON.parse(FAKE_START)];
const record = (entry) => appendFileSync(FAKE_DIARY, `${JSON.stringify(entry)}\n`);
const sessionId = "talk-1";
const options = ["allow_always", "allow_once", "reject_once"].map((kind) => ({
  kind,
  name: kind,
  optionId: kind,
}));

const server = new Client({ name: "fake", version: "1" });
let [prompted, calls] = [0, 0];

const ACTS = {
  update: (client, update) => client.notify("session/update", { sessionId, update }),
  say: (client, text) =>
    ACTS.update(client, { sessionUpdate: "agent_message_chunk", content: { type: "text", text } }),
  /** Tells of a call as `told`, and makes it if it is of a `tool` of forage's. */
  async call(client, told, { tool, args = {}, asks = true, showsReply = true } = {}) {
    const toolCall = { toolCallId: `call-${++calls}`, ...told };
    await ACTS.update(client, { sessionUpdate: "tool_call", ...toolCall });
    const answer =
      asks && (await client.request("session/request_permission", { sessionId, toolCall, options }));
    if (answer) record({ asked: told.title, answer: answer.outcome.optionId });
    const mayRun = !answer || answer.outcome.optionId.startsWith("allow");
    const result = mayRun && tool ? await server.callTool({ name: tool, arguments: args }) : { content: [] };
    await ACTS.update(client, {
      sessionUpdate: "tool_call_update",
      toolCallId: toolCall.toolCallId,
      status: mayRun && !result.isError ? "completed" : "failed",
      content: showsReply ? result.content.map((content) => ({ type: "content", content })) : [],
    });
  },
  unseen: (_, tool, args) => server.callTool({ name: tool, arguments: args }),
  ask: (client, method, params) =>
    client.request(method, { sessionId, ...params }).catch(({ code }) => record({ method, code })),
  print: (_, line) => console.log(line),
  fail(_, code, message) {
    throw new acp.RequestError(code, message);
  },
  exit: (_, code) => process.exit(code),
  hang() {
    record({ hangs: true });
    return new Promise(() => {});
  },
};

acp
  .agent({ name: "fake" })
  .onRequest("initialize", ({ params }) => {
    record({ args: process.argv.slice(2), pid: process.pid, offered: params.clientCapabilities });
    const { hangs, protocolVersion = 1 } = start;
    return hangs ? ACTS.hang() : { protocolVersion, agentInfo: { name: "fake", version: "9.8.7" } };
  })
  .onRequest("session/new", async ({ params: { cwd, mcpServers } }) => {
    if (start.error) ACTS.fail(undefined, ...start.error);
    record({ cwd, files: readdirSync(cwd) });
    const [{ command, args }] = mcpServers;
    if (!start.ignoresServer) await server.connect(new StdioClientTransport({ command, args }));
    const model = { id: "m", name: "Model", category: "model", type: "select", options: [] };
    return { sessionId, configOptions: [{ ...model, currentValue: "some-model" }] };
  })
  .onRequest("session/prompt", async ({ params, client }) => {
    record({ prompt: params.prompt[0].text });
    for (const [act, ...args] of prompts[Math.min(prompted++, prompts.length - 1)]) {
      if (act === "end") return args[0];
      await ACTS[act](client, ...args);
    }
    return { stopReason: "end_turn" };
  })
  .connect(acp.ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)));
