import { Playthrough } from "../../metric/playthrough.js";
import type { Score } from "../../metric/score.js";
import { observe } from "../../worlds/observation.js";
import { findBaseline } from "./catalog.js";
import { BaselineDriver } from "./driver.js";

/** What a baseline scores on a map, with no session and no log. `seed` matters only to a random one. */
export function scoreBaseline(
  name: string,
  { world, board, budget }: Pick<Playthrough, "world" | "board" | "budget">,
  seed = "0",
): Score {
  const driver = new BaselineDriver(findBaseline(name, world.name), board.goal, [seed]);
  const play = new Playthrough(world, board, budget);
  const { game } = play;
  for (let outcome = game.opening; game.status === "open"; ) {
    outcome = play.step(driver.act(observe(game, outcome), game));
  }
  return play.score();
}
