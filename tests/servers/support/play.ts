import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { forage } from "../../support/cli.js";
import { fromJsonLines, scratchDir, suiteFile, toJsonLines } from "../../support/files.js";
import { CACHE } from "./install.js";

/** A map that is won by going right, with no step to spare. */
export const corridor = (steps, goal = "G") => ({
  rows: [".".repeat(steps + 1)],
  start: [0, 0],
  goal,
  tasks: { [goal]: { at: [steps, 0] } },
  budget: steps,
});

/** Flags that hold an answer to a JSON schema, without which so small a model loses the format. */
export function heldTo(properties) {
  const format = { type: "json_schema", json_schema: { schema: objectOf(properties) } };
  return ["--extra-body", JSON.stringify({ response_format: format })];
}

export const objectOf = (properties) => ({
  type: "object",
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
});

/** Passes requests on to a server, and keeps each chat request with its answer. */
async function startRecorder(server) {
  const [requests, answers] = [[], []];
  const proxy = createServer(async (incoming, response) => {
    try {
      const request = await json(incoming);
      const answer = await server.ask(request, incoming.url);
      if (incoming.url.endsWith("/chat/completions")) {
        requests.push(request);
        answers.push(answer);
      }
      response
        .writeHead(answer.status, { "content-type": "application/json" })
        .end(JSON.stringify(answer.body));
    } catch (error) {
      response.destroy(error);
    }
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => proxy.close().closeAllConnections());
  return { url: `http://127.0.0.1:${proxy.address().port}/v1`, requests, answers };
}

/** Plays maps through `forage run`. `recording` names a file in which to keep what the server sent. */
export async function play(server, maps, flags = [], { recording = undefined, model = "smol" } = {}) {
  const { url, requests, answers } = await startRecorder(server);
  const out = scratchDir();
  const result = await forage([
    ...["run", "--agent", `model:compatible/${model}`, "--base-url", url, "--temperature", "0"],
    ...["--suite", suiteFile(...maps), "--out", out, "--format", "jsonl"],
    // A model that babbles would otherwise go on for hours.
    ...["--max-calls", "5", ...(flags.includes("--max-output-tokens") ? [] : ["--max-output-tokens", "60"])],
    ...flags,
  ]);
  if (recording) record(recording, server, answers);
  return { ...result, out, rows: fromJsonLines(result.stdout), requests, answers };
}

/** In the format of `tests/fixtures/servers`, but in the cache, so that a run changes no fixture. */
export function record(name, server, answers) {
  const folder = join(CACHE, "recordings");
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, `${name}.jsonl`), toJsonLines([{ server: server.name }, ...answers]));
}
