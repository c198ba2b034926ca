import { buildMap } from "../../src/suite/generate/build-map.js";
import { type ExplorationLevel, GRAPH_SHAPES, TASK_LEVELS } from "../../src/suite/generate/levels.js";
import type { ForageMap, Needs } from "../../src/worlds/map.js";

/** A task graph whose names mean something. A task comes after its prerequisites, and the goal comes last. */
export type Theme = Readonly<Record<string, Needs>>;

/** Every one of these is needed. */
export const all = (...names: string[]): Needs => [names];

/** Any one of these will do: a name, or a list of names that are needed together. */
export const either = (...ways: (string | string[])[]): Needs => ways.map((way) => [way].flat());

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
