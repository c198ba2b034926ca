import { generateMap, generateSuite } from "../../src/suite/generate/generate-map.js";
import type { ExplorationLevel, TaskLevel } from "../../src/suite/generate/levels.js";
import type { ForageMap } from "../../src/worlds/map.js";
import { RECIPES } from "./recipes.js";
import { TECH_TREES } from "./tech-trees.js";
import type { Theme } from "./theme.js";
import { themedMap } from "./theme.js";

/** Marks each shipped map, so that it can be kept out of training data and looked for in a model. */
const CANARY = "FORAGE-CANARY:070dd366-a0e2-4d45-b954-2bf70dde8824";

/** Picked because the goal stands in the only way to a task that it needs, which forces a return trip. */
const QUICK_PICKS: readonly [ExplorationLevel, TaskLevel, index: number][] = [
  ["lower", "easy", 2],
  ["low", "easy", 34],
  ["lower", "easy", 15],
  ["medium", "easy", 121],
  ["lower", "medium", 23],
  ["low", "medium", 18],
  ["lower", "medium", 3],
  ["medium", "easy", 104],
  ["low", "medium", 8],
  ["lower", "hard", 25],
];

function themedSuite(suite: string, themes: readonly Theme[]): ForageMap[] {
  const levels: ExplorationLevel[] = ["low", "medium"];
  return levels.flatMap((exploration) => themes.map((theme) => themedMap(suite, theme, exploration)));
}

const SUITES: Record<string, () => Iterable<ForageMap>> = {
  quick: () =>
    QUICK_PICKS.map(([exploration, tasks, index], place) => ({
      ...generateMap({ exploration, tasks, index, seed: "quick" }),
      id: `quick-${String(place + 1).padStart(2, "0")}`,
    })),
  standard: () =>
    generateSuite({
      exploration: ["lower", "low", "medium", "high", "higher"],
      exploitation: ["medium"],
      tasks: ["easier", "easy", "medium", "hard", "harder"],
      count: 10,
      seed: "standard",
    }),
  // A seed for each half: with one, the halves would share their grids and names.
  hard: () =>
    (["medium", "high"] as const).flatMap((level, half) => [
      ...generateSuite({
        exploration: ["extreme"],
        exploitation: [level],
        tasks: ["extreme"],
        count: 50,
        seed: `hard${half + 1}`,
      }),
    ]),
  cooking: () => themedSuite("cooking", RECIPES),
  crafting: () => themedSuite("crafting", TECH_TREES),
};

/** The text of `episodes/NAME.jsonl`. */
export function shippedSuiteText(name: string): string {
  return Array.from(SUITES[name]!(), (map) => `${JSON.stringify({ ...map, canary: CANARY })}\n`).join("");
}
