import { setImmediate } from "node:timers/promises";
import { INTERRUPTED, PLAYED_OUT } from "../../log/endings.js";
import type { ActionBatch, NextBatch } from "../../session/replies.js";
import { type Observation, observe } from "../../worlds/observation.js";
import type { AgentFactory } from "../agent.js";
import type { EpisodeContext } from "../episode-context.js";
import { findBaseline } from "./catalog.js";
import { BaselineDriver } from "./driver.js";

const STEPS_BETWEEN_PAUSES = 512;
const NO_DIRECTION = "somewhere";

export const createBaseline: AgentFactory = (name, _flags, condition) => {
  const baseline = findBaseline(name, condition.world);
  return {
    settings: {},
    isSeeded: baseline.isSeeded,
    afterInterruption: "continue",
    async play(context, signal) {
      const { episode, header } = context;
      const { goal, ...opening } = context.call<NextBatch>("request_next_batch").episodes[0]!;
      const driver = new BaselineDriver(baseline, goal, [header.seed, episode.dealt.hash, header.replicate]);
      let observation: Observation = episode.actions.length === 0 ? opening : relive(context, driver);
      while (observation.status === "open") {
        if (observation.step % STEPS_BETWEEN_PAUSES === STEPS_BETWEEN_PAUSES - 1) await setImmediate();
        if (signal.aborted) return INTERRUPTED;
        observation = playCall(context, driver, observation);
      }
      return PLAYED_OUT;
    },
  };
};

/** Makes a driver's next call, and returns the last that it is told. */
function playCall(context: EpisodeContext, driver: BaselineDriver, observation: Observation): Observation {
  const { episode, header } = context;
  const direction = episode.world.actions[driver.act(observation, episode.game)] ?? NO_DIRECTION;
  const count = Math.min(1 + driver.repeatsAhead, header.condition.max_batch);
  if (count === 1) return context.call("move", { direction });
  const { observations } = context.call<ActionBatch>("submit_action_batch", {
    actions: Array(count).fill(direction),
  });
  for (const passed of observations.slice(0, -1)) driver.act(passed);
  return observations.at(-1)!;
}

/** Shows a driver the logged steps again, which restores its memory, its plans and its random draws. */
function relive({ episode }: EpisodeContext, driver: BaselineDriver): Observation {
  const game = episode.gameAt(0);
  let observation = observe(game, game.opening);
  for (const action of episode.actions) {
    driver.act(observation, game);
    observation = observe(game, game.step(action));
  }
  return observation;
}
