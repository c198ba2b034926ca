import { scoreBaseline } from "../agents/baselines/driver.js";
import { Board } from "../worlds/board.js";
import { budgetFor } from "../worlds/game.js";
import type { ForageMap } from "../worlds/map.js";
import { WORLDS } from "../worlds/registry.js";
import type { PlannedArm } from "./plan.js";

// Rough sizes in tokens. A real tokenizer would lend the sum a precision that the unknown play takes away.
const RULES = 250;
const TOOLS = 450;
const ASSISTANT_PROMPT = 8_000;
const CALL = 15;
const REPLY = 35;
const PICTURE = 350;
const SUMMARY = { base: 50, cell: 4, task: 20 };

/** Tokens in and out together, with no reasoning and one move a turn. */
export interface Estimate {
  /** If the agent takes as many steps as `frontier_revisit`. */
  tokens: number;
  /** If it takes every step of the budget. */
  tokens_at_full_budget: number;
}

export function estimateTokens(arm: PlannedArm, map: ForageMap): Estimate {
  if (arm.spec.kind === "baseline") return { tokens: 0, tokens_at_full_budget: 0 };
  const { condition } = arm.setup;
  const world = WORLDS[condition.world];
  const board = new Board(map);
  const budget = budgetFor(map, world, condition.budget_factor);
  const { steps } = scoreBaseline("frontier_revisit", { world, board, budget });
  return { tokens: tokensFor(arm, board, steps), tokens_at_full_budget: tokensFor(arm, board, budget) };
}

function tokensFor({ spec, agent, setup: { condition } }: PlannedArm, board: Board, turns: number): number {
  const { history, frames, protocol } = agent.settings;
  const prefix =
    RULES + (protocol === "text" ? 0 : TOOLS) + (spec.kind === "assistant" ? ASSISTANT_PROMPT : 0);
  const summary = SUMMARY.base + SUMMARY.cell * board.openCells + SUMMARY.task * board.taskCount;
  const turn = CALL + REPLY + (condition.memory === "summary" ? summary : 0);
  const pictures = WORLDS[condition.world].picture
    ? timesSent(turns, typeof frames === "number" ? frames + 1 : turns)
    : 0;
  return (
    turns * (prefix + CALL) +
    turn * timesSent(turns, typeof history === "number" ? history : turns) +
    pictures * PICTURE
  );
}

/** Each turn adds one item to the context, which keeps the last few and is sent whole every time. */
function timesSent(turns: number, kept: number): number {
  const growing = Math.min(turns, kept);
  return (growing * (growing + 1)) / 2 + (turns - growing) * kept;
}
