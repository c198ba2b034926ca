import { InputError } from "../../common/errors.js";
import { groupBy } from "../../common/group-by.js";
import type { JsonObject } from "../../common/json.js";
import { counted, listed, quote } from "../../common/text.js";
import { budgetFor } from "../../worlds/game.js";
import { GRID } from "../../worlds/grid/grid.js";
import { countOpenCells } from "../../worlds/map.js";
import { settingText } from "../format/conditions.js";
import { progressOf } from "../group-endings.js";
import { membersByGroup } from "../groups.js";
import type { ScoredEpisode } from "../row.js";
import { departuresOf, kindOf } from "./submission-agent.js";

/** The benchmark's protocol. Trajectories recorded elsewhere state few of these. */
const PROTOCOL: Record<string, unknown[]> = {
  world: ["grid"],
  preset: ["paper", "leaderboard"],
  memory: ["none"],
  max_batch: [1],
  names: ["given"],
  feedback: ["none"],
};
/** Settings that let an agent reach the maps by other ways than playing. */
const OWN_TOOLS = ["allow_tools", "tools"];
const RUN_AGAIN = "Run the agent with --preset leaderboard, and the benchmark's maps.jsonl.gz as --suite.";

/** What the published models played: every map of this version, with this budget factor. */
const LEADERBOARD = { version: "v2", maps: 250, alpha: 3 };

/** Why one group cannot be set against the leaderboard's models, a clause each. Empty if it can. */
export function departuresFromLeaderboard(members: readonly ScoredEpisode[]): string[] {
  const { condition } = members[0]!.row;
  const { version, maps, alpha } = LEADERBOARD;
  const { wasRun, isModel } = kindOf(members);
  const isOnItsMaps = members.every(({ map }) => map.benchmark?.version === version);
  const played = new Set(members.filter(({ row }) => !row.fault).map(({ row }) => row.map_id)).size;
  const unlike = [
    ...keysOffProtocol(condition),
    ...[...OWN_TOOLS, "trainer"].filter((key) => condition[key]),
  ].map((key) => (condition[key] === null ? `no ${key}` : `${key}=${settingText(condition[key])}`));
  return [
    !isOnItsMaps && `its maps are not the benchmark's ${version} maps`,
    isOnItsMaps && played < maps && `it played ${played} of the ${maps} maps`,
    isOnItsMaps &&
      members.some((episode) => alphaOf(episode) !== alpha) &&
      `its budget is not ${alpha} times the open cells`,
    unlike.length > 0 && `it played under ${listed(unlike, "and")}`,
    members.some(({ row }) => row.seen_before) && "it had seen some of its maps before",
    ...(wasRun && isModel ? departuresOf(condition) : []),
    !wasRun && isModel && "it ran outside forage, so its prompt and its observations are unknown",
  ].filter((departure) => departure !== false);
}

function keysOffProtocol(condition: JsonObject): string[] {
  return Object.keys(PROTOCOL).filter((key) => key in condition && !PROTOCOL[key]!.includes(condition[key]));
}

/** The budget as a multiple of the open cells. */
export function alphaOf({ row, map }: ScoredEpisode): number {
  const factor = row.condition.budget_factor;
  return typeof factor === "number" ? factor : map.budget / countOpenCells(map.rows);
}

/** A submission has one result for each of these. */
export function slotOf(mapId: string, alpha: number, replicate: number): string {
  return JSON.stringify([mapId, alpha, replicate]);
}

/** The tries at each slot, for one agent. It throws the first rule of the leaderboard that they break. */
export function checkedSlots(episodes: readonly ScoredEpisode[]): Map<string, ScoredEpisode[]> {
  for (const episode of episodes) checkEpisode(episode);
  const versions = [...new Set(episodes.map(({ map }) => map.benchmark!.version))];
  if (versions.length > 1) {
    refuse(
      `it is for one version of the benchmark, and the maps are of ${listed(versions.map(quote), "and")}.`,
    );
  }
  // Stopping when the score looks good must not pass for a selection of maps.
  for (const members of membersByGroup(episodes.filter(({ origin }) => origin)).values()) {
    const missing = progressOf(members).never_started;
    if (missing) refuse(`${counted(missing, "planned episode")} never started. Finish the run first.`);
  }
  const keyOf = (episode: ScoredEpisode): string =>
    slotOf(episode.row.map_id, alphaOf(episode), episode.row.replicate);
  const slots = groupBy(episodes, keyOf);
  for (const tries of slots) {
    const [first, second] = tries.map(({ row }) => row).filter((row) => row.fault === undefined);
    if (first && second) {
      refuse(
        `it takes exactly one result for each map and replicate, and ${quote(first.id)} and ${quote(second.id)} ` +
          `are both replicate ${first.replicate} of ${quote(first.map_id)}. Export one run alone.`,
      );
    }
  }
  return new Map(slots.map((tries) => [keyOf(tries[0]!), tries]));
}

function checkEpisode(episode: ScoredEpisode): void {
  const { row, map } = episode;
  const name = `the episode ${quote(row.id)}`;
  if (!map.benchmark) refuse(`the map ${quote(map.id)} is not one of the benchmark's. ${RUN_AGAIN}`);
  const [key] = keysOffProtocol(row.condition);
  if (key !== undefined) {
    const [allowed, actual] = [PROTOCOL[key]!, settingText(row.condition[key])];
    refuse(
      `the benchmark's protocol needs --${key.replace("_", "-")} ${allowed.join(" or ")}, and ${name} has ${key}=${actual}. ${RUN_AGAIN}`,
    );
  }
  if (OWN_TOOLS.some((setting) => row.condition[setting]))
    refuse(`${name} was allowed tools that can read the maps. ${RUN_AGAIN}`);
  if (row.condition.trainer)
    refuse(`${name} is from a trainer, who picks the maps and hears the verdicts. ${RUN_AGAIN}`);
  if (row.tainted) refuse(`${name} is tainted: the agent used a tool that can read the maps.`);
  if (row.seen_before)
    refuse(`${name} is a second try at a map that the agent had seen. Export one run alone.`);
  if (row.terminated_reason === "incomplete" && !row.failure && !row.fault) {
    refuse(`${name} is incomplete, and the benchmark scores only episodes that ended. Play it to its end.`);
  }
  const alpha = alphaOf(episode);
  if (row.action_budget < 1)
    refuse(`${name} has a budget of 0, and it must be 1 or more. Raise --budget-factor.`);
  if (row.action_budget !== budgetFor(map, GRID, alpha)) {
    refuse(`the budget of ${name} is not ${alpha} times its open cells. Give the factor as --budget-factor.`);
  }
}

function refuse(reason: string): never {
  throw new InputError(`This cannot be a leaderboard submission: ${reason} Nothing was written.`);
}
