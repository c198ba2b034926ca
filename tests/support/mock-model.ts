import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { DIALECTS } from "./mock-model-dialects.js";
import { nextMove, observationsIn } from "./mock-model-player.js";

/** What the mock says that each answer cost. */
export const TURN_USAGE = { input: 100, cached: 40, output: 7 };

export const moveCall = (direction) => ({ name: "move", args: { direction } });

/**
 * A model on loopback that speaks all four dialects and plays from the messages that it is sent, so it keeps
 * no state and serves any number of episodes at once. Call `close` when done.
 *
 * `script` is a list with an entry for each request, or a function of the request and its index. An entry
 * may be left out, for the mock's own move, or hold:
 * - `text`, `calls` (`[{name, args}]`), `reasoning`, `isCutOff`: parts of the answer
 * - `usage` (`{input, cached, output}`): in place of `TURN_USAGE`
 * - `edit(body)`: changes the answer, as its dialect wrote it, before it is sent
 * - `status`, with `message` and `headers`: an error
 * - `body`: the whole reply, as JSON or as text, under `status` or else 200
 * - `fault`: "cut" (the connection, half way), "hang", "overflow" or "bad_key"
 *
 * `routes` holds, by path, the JSON with which to answer requests that are not for the model.
 */
export async function startMockModel({ delayMs = 0, script = [], routes = {} } = {}) {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const body = await json(incoming).catch(() => undefined);
    const { pathname } = new URL(incoming.url, "http://127.0.0.1");
    if (pathname in routes) return void response.end(JSON.stringify(routes[pathname]));
    const dialect = Object.values(DIALECTS).find(({ path }) => path.test(pathname));
    if (!dialect || !body) return void response.writeHead(404).end(`Cannot POST ${incoming.url}`);

    const { headers, url } = incoming;
    const request = { ...dialect.read(body, headers, pathname), body, headers, url, time: Date.now() };
    request.step = observationsIn(request.messages).at(-1)?.step;
    const index = requests.push(request) - 1;
    const flaw = flawOf(request.messages);
    const scripted = typeof script === "function" ? await script(request, index) : script[index];
    if (delayMs > 0) await sleep(delayMs);
    respond(response, dialect, request, flaw ? { status: 400, message: flaw } : { id: index, ...scripted });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${server.address().port}`;
  return {
    origin,
    /** For `--base-url`. Google's is `${origin}/v1beta`. */
    url: `${origin}/v1`,
    /** Each as its dialect reads it, with `step`, `body`, `headers`, `url` and `time`. */
    requests,
    async close() {
      if (!server.listening) return;
      server.close();
      server.closeAllConnections();
      await once(server, "close");
    },
  };
}

function respond(response, dialect, request, plan) {
  const send = (status, body) =>
    response
      .writeHead(status, { "content-type": "application/json", ...plan.headers })
      .end(typeof body === "string" ? body : JSON.stringify(body));
  const refuse = (status, text) => send(status, dialect.error(status, text));

  if (plan.fault === "hang") return;
  if (plan.fault === "cut") response.writeHead(200).write('{"id":', () => response.destroy());
  else if (plan.fault === "overflow") refuse(400, dialect.overflow);
  else if (plan.fault === "bad_key") refuse(dialect.badKey, `API key not valid: ${request.key}`);
  else if (plan.body !== undefined) send(plan.status ?? 200, plan.body);
  else if (plan.status) refuse(plan.status, plan.message ?? "Try again later.");
  else {
    const answer = plan.text === undefined && !plan.calls ? { ...plan, ...ownMove(request) } : plan;
    const calls = (answer.calls ?? []).map((call, index) => ({ id: `call_${plan.id}_${index}`, ...call }));
    const body = dialect.write({ ...answer, calls }, plan.usage ?? TURN_USAGE);
    plan.edit?.(body);
    send(200, body);
  }
}

function ownMove({ tools, messages }) {
  const move = nextMove(messages);
  return tools.includes("move") ? { calls: [moveCall(move)] } : { text: JSON.stringify({ move }) };
}

/** What providers refuse in a conversation. */
function flawOf(messages) {
  if (messages[0].role !== "user") return "The first message must be the user's.";
  if (messages.at(-1).role === "assistant") return "The last message must not be the assistant's.";
  let waiting = [];
  for (const { role, text, calls, answers, pictures } of messages) {
    if (text.trim() === "" && calls.length + pictures.length === 0) return "A message is empty.";
    if (role === "tool" && waiting.shift() !== answers) return `The result ${answers} has no call.`;
    if (role !== "tool" && waiting.length > 0) break;
    if (role !== "tool") waiting = [...calls];
  }
  return waiting.length > 0 ? `The call ${waiting[0]} has no result.` : undefined;
}
