import { setImmediate } from "node:timers/promises";
import { JobError } from "../../common/errors.js";
import { INTERRUPTED, PLAYED_OUT } from "../../log/records.js";
import type { NextBatch } from "../../session/replies.js";
import { type Observation, observe } from "../../world/observation.js";
import type { AgentFactory } from "../agent.js";
import type { Seat } from "../seat.js";
import { findBaseline } from "./catalog.js";
import { Player } from "./player.js";

const STEPS_BETWEEN_PAUSES = 512;

export const createBaseline: AgentFactory = (name, _flags, condition) => {
  const baseline = findBaseline(name, condition.world);
  return {
    settings: {},
    afterInterruption: "continue",
    async play(seat, signal) {
      const { episode, header } = seat;
      seat.connection.withoutPictures = true;
      const { goal, ...opening } = call<NextBatch>(seat, "request_next_batch").episodes[0]!;
      const player = new Player(baseline, goal, [header.seed, episode.dealt.hash, header.replicate]);
      let observation: Observation = episode.actions.length === 0 ? opening : relive(seat, player);
      while (observation.status === "open") {
        if (observation.step % STEPS_BETWEEN_PAUSES === STEPS_BETWEEN_PAUSES - 1) await setImmediate();
        if (signal.aborted) return INTERRUPTED;
        const direction = episode.world.actions[player.act(observation, episode.game)];
        observation = call(seat, "move", { direction });
      }
      return { reason: PLAYED_OUT };
    },
  };
};

/** Shows a player the logged steps again, which restores its memory, its plans and its random draws. */
function relive({ episode }: Seat, player: Player): Observation {
  const game = episode.gameAt(0);
  let observation = observe(game, game.opening);
  for (const action of episode.actions) {
    player.act(observation, game);
    observation = observe(game, game.step(action));
  }
  return observation;
}

function call<Body>(seat: Seat, tool: string, args = {}): Body {
  const { isError, content } = seat.call(tool, args);
  if (isError) throw new JobError(`${seat.logDir}: ${content[0].text}`);
  return JSON.parse(content[0].text);
}
