import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fromJsonLines, logsIn, recordsOf, suiteFile } from "../../support/files.js";
import { byVariables } from "./logins.js";
import { startModel } from "./streaming-model.js";
import { newUser } from "./user.js";

export const MAP = { rows: [".......", ".######"], start: [0, 1], goal: "G", tasks: { G: { at: [6, 1] } } };

export const OPEN = { tool: "request_next_batch" };
export const DONE = { text: "Done." };
export const moves = (...directions) =>
  directions.map((direction) => ({ tool: "move", args: { direction } }));
export const WIN = [{ tool: "submit_action_batch", args: { actions: Array(6).fill("right") } }, DONE];

/** Plays one episode through `forage run`, with a model that answers `turns`. */
export async function play(
  agent,
  turns,
  { flags = [], map = MAP, suite = suiteFile(map), setup = byVariables, kind = "assistant" } = {},
) {
  const model = await startModel(turns);
  const outside = await startModel([]);
  const { env, files } = setup(agent.split(/[/ ]/)[0], model.url);
  // Whatever is meant for another host ends at a proxy on loopback.
  const proxy = { HTTPS_PROXY: outside.url, NO_PROXY: "127.0.0.1" };
  const user = newUser({ env: { ...proxy, ...env }, files });
  const out = join(user.home, "run");
  const args = ["--agent", `${kind}:${agent}`, "--suite", suite, "--out", out, "--format", "jsonl"];
  const result = await user.forage("run", ...args, ...flags);
  const [log] = existsSync(out) ? logsIn(out) : [];
  return {
    ...result,
    user,
    heard: JSON.stringify(model.heard),
    hostsTried: outside.heard.map(({ tunnel }) => tunnel),
    row: fromJsonLines(result.stdout)[0],
    // Requests with no tools are on the side, for a title or a summary.
    requests: model.requests.filter(({ tools }) => tools.length > 0),
    records: log && recordsOf(log),
    transcript: log && readFileSync(log.replace(/jsonl$/, "transcript.ndjson"), "utf8"),
  };
}
