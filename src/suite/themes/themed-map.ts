import type { ForageMap } from "../../worlds/map.js";
import { buildMap } from "../generate/build-map.js";
import { type ExplorationLevel, GRAPH_SHAPES, TASK_LEVELS } from "../generate/levels.js";
import type { Theme } from "./theme.js";

/** Lays a theme out as the generator would a drawn graph. */
export function themedMap(suite: string, theme: Theme, exploration: ExplorationLevel): ForageMap {
  const names = Object.keys(theme);
  const id = [suite, ...names.at(-1)!.toLowerCase().split(" "), exploration].join("-");
  // The graph was not drawn at a level, so the profile names the first level that is as large.
  const tasks = TASK_LEVELS.find((level) => GRAPH_SHAPES[level].tasks >= names.length)!;
  return buildMap({
    id,
    graph: Object.values(theme).map((needs) =>
      needs.map((group) => group.map((name) => names.indexOf(name))),
    ),
    names,
    profile: { exploration, exploitation: "medium", tasks },
    key: [id],
  });
}
