import { type Knowledge, NOWHERE } from "../worlds/knowledge.js";
import { Search } from "../worlds/search.js";
import { isTarget } from "./targets.js";

const search = new Search();

/** The actions that begin a shortest route to any of the nearest targets, a bit each. It decides no verdict. */
export function wayOut(knowledge: Knowledge): number {
  search.from(knowledge, knowledge.here);
  let [actions, nearest] = [0, Number.POSITIVE_INFINITY];
  for (let index = 1; ; index++) {
    const place = search.nth(index);
    if (place === NOWHERE || search.distanceTo(place) > nearest) return actions;
    if (!isTarget(knowledge, place)) continue;
    actions |= search.firstMovesTo(place);
    nearest = search.distanceTo(place);
  }
}
