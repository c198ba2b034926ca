import { InputError } from "../../common/errors.js";
import { decimalNumber, wholeNumber } from "../../common/flag-values.js";
import { didYouMean, listed, quote } from "../../common/text.js";
import type { Random } from "../../suite/generate/random.js";
import type { WorldName } from "../../worlds/game.js";
import { balancedUtility, dependencyGreedy, randomRevisit } from "./committing.js";
import { bumping, goalIgnored, noisy, notReady, slipping, straightLine, unreadable } from "./flawed.js";
import { goalRevisit } from "./goal-revisit.js";
import { onlinePlanner, sweepThenExploit } from "./planner.js";
import type { Baseline, Policy } from "./policy.js";
import { frontierRevisit, legalActions } from "./routes.js";

interface Entry {
  /** What follows the name, each after a colon. */
  parameters?: readonly string[];
  /** Why it cannot play in the voxel world. */
  gridOnly?: string;
  make(...values: string[]): Baseline;
}

const plain = (start: Baseline["start"]): Entry => ({ make: () => ({ start }) });
const seeded = (start: Baseline["start"]): Entry => ({ make: () => ({ start, isSeeded: true }) });
const byChance = (name: string, start: (random: Random, chance: number) => Policy): [string, Entry] => [
  name,
  {
    parameters: ["P"],
    make(p) {
      const chance = decimalNumber(`P in baseline:${name}:P`, p, 0, 1);
      return { start: (random) => start(random, chance), isSeeded: chance > 0 };
    },
  },
];

const CATALOG = new Map<string, Entry>([
  ["random_walk", seeded((random) => (knowledge) => random.pick(legalActions(knowledge)))],
  ["random_revisit", seeded(randomRevisit)],
  ["frontier_revisit", plain(() => frontierRevisit)],
  ["goal_revisit", plain(() => goalRevisit)],
  ["online_planner", plain(onlinePlanner)],
  ["sweep_then_exploit", plain(sweepThenExploit)],
  ["dependency_greedy", plain(dependencyGreedy)],
  [
    "balanced_utility",
    { ...plain(balancedUtility), gridOnly: "it values a frontier by the cells beside it" },
  ],
  [
    "noisy",
    {
      parameters: ["P", "Q"],
      make(p, q) {
        const exploring = decimalNumber("P in baseline:noisy:P:Q", p, 0, 1);
        const exploiting = decimalNumber("Q in baseline:noisy:P:Q", q, 0, 1);
        return {
          start: (random) => noisy(random, exploring, exploiting),
          isSeeded: exploring + exploiting > 0,
        };
      },
    },
  ],
  [
    "forgetful",
    {
      parameters: ["N"],
      gridOnly: "it would have to remember pictures",
      make: (n) => ({ start: () => frontierRevisit, span: wholeNumber("N in baseline:forgetful:N", n, 1) }),
    },
  ],
  ["straight_line", { ...plain(() => straightLine), gridOnly: "it has no rule for when to turn" }],
  ["not_ready", plain(notReady)],
  ["goal_ignored", plain(() => goalIgnored)],
  byChance("slip", slipping),
  byChance("wall", bumping),
  byChance("unreadable", unreadable),
  [
    "blind_batch",
    {
      parameters: ["N"],
      gridOnly: "a batch there stops at anything new",
      make: (n) => ({
        start: () => frontierRevisit,
        stride: wholeNumber("N in baseline:blind_batch:N", n, 1, 256),
      }),
    },
  ],
]);

/** The names of those that take no parameter. */
export const PLAIN_BASELINES: readonly string[] = [...CATALOG].flatMap(([name, { parameters }]) =>
  parameters ? [] : [name],
);

/** Reads what follows `baseline:`. */
export function findBaseline(text: string, world: WorldName): Baseline {
  const [name = "", ...values] = text.trim().toLowerCase().split(":");
  const entry = CATALOG.get(name);
  if (!entry) {
    throw new InputError(
      `There is no baseline ${quote(name)}.${didYouMean(name, CATALOG.keys())} ` +
        `Use ${listed([...CATALOG.keys()].map(usageOf), "or")}.`,
    );
  }
  if (values.length !== (entry.parameters?.length ?? 0))
    throw new InputError(`The baseline cannot be ${quote(text)}. Write it as baseline:${usageOf(name)}.`);
  if (world !== "grid" && entry.gridOnly) {
    throw new InputError(
      `baseline:${name} cannot play in the ${world} world: ${entry.gridOnly}. Use --world grid, or another baseline.`,
    );
  }
  return entry.make(...values);
}

function usageOf(name: string): string {
  return [name, ...(CATALOG.get(name)!.parameters ?? [])].join(":");
}
