// Baselines with one thing wrong, which show what the metric sees and what a diagnosis makes of it.
import type { Random } from "../../suite/generate/random.js";
import { UNKNOWN_ACTION } from "../../worlds/game.js";
import { DX, DY } from "../../worlds/grid/grid-knowledge.js";
import type { Knowledge } from "../../worlds/knowledge.js";
import type { Policy } from "./policy.js";
import { best, findRoutes, frontierRevisit, legalActions, towards, towardsFrontier } from "./routes.js";

/** A blunder takes any other action than the one it meant, even into a wall. */
export function noisy(random: Random, exploring: number, exploiting: number): Policy {
  return (knowledge) => {
    const meant = frontierRevisit(knowledge);
    if (!random.chance(knowledge.tasks.readyByCell.size > 0 ? exploiting : exploring)) return meant;
    const actionCount = knowledge.topology.reverse.length;
    return (meant + random.between(1, actionCount - 1)) % actionCount;
  };
}

export function slipping(random: Random, chance: number): Policy {
  return (knowledge) =>
    random.chance(chance) ? random.pick(legalActions(knowledge)) : frontierRevisit(knowledge);
}

export function bumping(random: Random, chance: number): Policy {
  return (knowledge) => {
    const legal = legalActions(knowledge);
    const blocked = [...knowledge.topology.reverse.keys()].filter((action) => !legal.includes(action));
    return blocked.length > 0 && random.chance(chance) ? random.pick(blocked) : frontierRevisit(knowledge);
  };
}

export function unreadable(random: Random, chance: number): Policy {
  return (knowledge) => (random.chance(chance) ? UNKNOWN_ACTION : frontierRevisit(knowledge));
}

/** Takes the open neighbour that is nearest to a target as the crow flies, so a wall can trap it. */
export function straightLine(knowledge: Knowledge): number {
  const { tasks, isFrontier, here } = knowledge;
  const cells =
    tasks.readyByCell.size > 0
      ? [...tasks.readyByCell.keys()]
      : findRoutes(knowledge).flatMap(({ cell }) => (isFrontier[cell] ? [cell] : []));
  const targets = cells.map((cell) => knowledge.pointOf(cell));
  const [x, y] = knowledge.pointOf(here);
  const rankOf = (action: number): number[] => [
    Math.min(...targets.map(([tx, ty]) => Math.abs(tx - x - DX[action]!) + Math.abs(ty - y - DY[action]!))),
  ];
  return best(legalActions(knowledge), rankOf)!;
}

/** Whenever it finds or activates a task, it goes back to try each one that is still waiting. */
export function notReady(): Policy {
  let untried = new Set<number>();
  let known = 0;
  return (knowledge) => {
    const { tasks, here, topology } = knowledge;
    if (known !== tasks.found.size + tasks.active.size) {
      known = tasks.found.size + tasks.active.size;
      const waiting = [...tasks.found.values()].filter(({ state }) => state === "waiting");
      untried = new Set(waiting.map(({ cell }) => cell));
    }
    untried.delete(here >> topology.placeBits);
    const isFree = untried.size > 0 && tasks.readyByCell.size === 0;
    return (
      (isFree ? towards(knowledge, ({ cell }) => untried.has(cell)) : undefined) ?? frontierRevisit(knowledge)
    );
  };
}

/** Makes for the goal only when nothing else is left. */
export function goalIgnored(knowledge: Knowledge): number {
  const { readyByCell, readyGoalCell } = knowledge.tasks;
  const toOtherTask = towards(knowledge, ({ cell }) => cell !== readyGoalCell && readyByCell.has(cell));
  return toOtherTask ?? towardsFrontier(knowledge) ?? frontierRevisit(knowledge);
}
