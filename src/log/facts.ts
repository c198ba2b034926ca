import type { Game, Outcome } from "../worlds/game.js";
import type { Facts } from "./records.js";

export function factsOf(game: Game, { invalid, discovered, activated }: Outcome): Facts {
  const facts: Facts = {
    at: game.world.hasHeading ? [game.x, game.y, game.heading] : [game.x, game.y],
  };
  if (invalid) facts.invalid = true;
  if (discovered.length > 0) facts.discovered = discovered.map(({ name }) => name);
  if (activated.length > 0) facts.activated = [...activated];
  if (game.status !== "open") facts.status = game.status;
  return facts;
}

/** The first fact on which a log and a replay of it disagree. */
export function firstDifference(logged: Facts, replayed: Facts): keyof Facts | undefined {
  if (!sameList(logged.at, replayed.at)) return "at";
  if (logged.invalid !== replayed.invalid) return "invalid";
  if (!sameList(logged.discovered, replayed.discovered)) return "discovered";
  if (!sameList(logged.activated, replayed.activated)) return "activated";
  return logged.status === replayed.status ? undefined : "status";
}

function sameList(logged: unknown, replayed: readonly unknown[] | undefined): boolean {
  if (!replayed || !Array.isArray(logged)) return logged === replayed;
  return logged.length === replayed.length && replayed.every((item, index) => item === logged[index]);
}
