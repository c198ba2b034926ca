import { join } from "node:path";
import { resolveSetup } from "../../src/session/setup.js";
import { SessionStore } from "../../src/session/store.js";
import { parseActions } from "../../src/suite/actions.js";
import { scratchDir, scratchFile, suiteFile, toJsonLines } from "../support/files.js";

/** Corridors that differ in content. On each, "RR" wins, and an "X" before it is an exploration error. */
export const corridors = (count) =>
  Array.from({ length: count }, (_, index) => ({
    id: `map-${index + 1}`,
    rows: [".".repeat(3 + index)],
    start: [0, 0],
    goal: "G",
    tasks: { G: { at: [2, 0] } },
    budget: 10,
    profile: { exploration: ["high", "low"][index % 2], tasks: "easy" },
  }));
export const LOSE = "X".repeat(10);

/** Each agent's actions, map by map, as the arguments of a command that reads trajectories. */
export function trajectories(
  byAgent,
  maps = corridors(Math.max(...Object.values(byAgent).map((a) => a.length))),
) {
  const records = Object.entries(byAgent).flatMap(([agent, plays]) =>
    plays.map((actions, index) => ({ id: `${agent}/${index}`, map_id: maps[index].id, agent, actions })),
  );
  return [scratchFile("moves.jsonl", toJsonLines(records)), "--maps", suiteFile(...maps)];
}

/**
 * Logs as a runner leaves them, an episode each. An episode is `{map, actions}`, and may have `flags`,
 * `agent`, `replicate`, `attempt`, `giveUp`, `end`, `usage` and `notes`.
 */
export function runLogs(suite, episodes, { planned = 1, dir = join(scratchDir(), "logs") } = {}) {
  for (const [index, episode] of episodes.entries()) {
    const { map, actions, flags, agent = "bot", replicate = 0, attempt = 1, giveUp, end, usage } = episode;
    const setup = resolveSetup({ suite, ...flags }, map ? { ids: [map] } : { limit: 1 });
    const store = new SessionStore(dir, { ...setup, agent, replicate, seed: "7", run: { planned, attempt } });
    const session = store.open(`s${index}`);
    const call = (tool, work, args = {}) =>
      session.answer({ tool, arguments: args }, () => work() ?? { body: {} });
    call("request_next_batch", () => session.topUp(1, false));
    const [play] = session.history.episodes;
    for (const action of parseActions(play.world, actions)) {
      const direction = play.world.actions[action] ?? "jump";
      if (play.isOpen) call("move", () => void session.step(play, action), { direction });
    }
    if (giveUp) call("request_next_batch", () => session.topUp(1, true), { give_up: true });
    for (const note of episode.notes ?? []) session.annotate({ type: "note", episode: 1, note });
    if (usage) session.annotate({ type: "usage", episode: 1, ...usage });
    session.annotate({ type: "end", episode: 1, reason: "played_out", ...end });
    store.close();
  }
  return dir;
}

/** One of each way to end, on `corridors(8)`, with one map never started. */
export function eventfulRun() {
  const suite = suiteFile(...corridors(8));
  const usage = { input_tokens: 1000, cached_tokens: 400, output_tokens: 50, wall_seconds: 1.5 };
  const episodes = [
    { map: "map-1", actions: "XRR", usage },
    { map: "map-2", actions: LOSE, usage },
    { map: "map-3", actions: "R", giveUp: true },
    { map: "map-4", actions: "R", end: { reason: "context_overflow" } },
    { map: "map-5", actions: "RR", end: { reason: "tainted" } },
    { map: "map-6", actions: "XXX", end: { reason: "rate_limit", fault: true }, usage },
    { map: "map-6", actions: "RR", attempt: 2 },
    { map: "map-7", actions: "RR" },
  ];
  return { suite, logs: runLogs(suite, episodes, { planned: 8 }) };
}
