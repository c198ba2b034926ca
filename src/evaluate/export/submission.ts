import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { digest } from "../../common/digest.js";
import type { JsonObject } from "../../common/json.js";
import { PRODUCT_VERSION, packagePath } from "../../common/package.js";
import { byText } from "../../common/text.js";
import { budgetFor } from "../../worlds/game.js";
import { GRID } from "../../worlds/grid/grid.js";
import type { ForageMap } from "../../worlds/map.js";
import type { Row, ScoredEpisode } from "../row.js";
import { describeAgent } from "./submission-agent.js";
import { alphaOf, checkedSlots, slotOf } from "./submission-rules.js";

const PACKAGE = "forage-mcp";

/** One agent's results in the format of the (EXPLO)²-Bench leaderboard, and the file name that it asks for. */
export function submissionOf(episodes: readonly ScoredEpisode[]): {
  submission: JsonObject;
  fileName: string;
  warnings: string[];
} {
  const slots = checkedSlots(episodes);
  const maps = [...new Map(episodes.map(({ map }) => [map.id, map])).values()].sort((a, b) =>
    byText(a.id, b.id),
  );
  const alphas = [...new Set(episodes.map(alphaOf))].sort((a, b) => a - b);
  const replicates = [...new Set(episodes.map(({ row }) => row.replicate))].sort((a, b) => a - b);
  // The format numbers replicates from 0 with no gap, whatever the records called them.
  const results = maps.flatMap((map) =>
    alphas.flatMap((alpha) =>
      replicates.map((replicate, number) =>
        resultOf(map, alpha, number, slots.get(slotOf(map.id, alpha, replicate))),
      ),
    ),
  );
  const splits = new Set(maps.map((map) => map.benchmark!.split ?? "unassigned"));
  const seeds = [...new Set(episodes.flatMap(({ origin }) => origin?.seed ?? []))].sort(byText);
  const method = episodes[0]!.row.agent;
  const runId = digest(results);
  const { agent, warnings } = describeAgent(episodes);
  const run = {
    run_id: runId,
    method,
    created_at_utc: new Date().toISOString(),
    status: results.some(({ status }) => status === "not_run") ? "incomplete" : "complete",
    agent,
    benchmark: describeEvaluator(maps[0]!.benchmark!.version),
    selection: { split: splits.size === 1 ? [...splits][0] : null, map_ids: maps.map((map) => map.id) },
    evaluation: {
      alphas,
      replicates: replicates.length,
      policy_seed_strategy:
        seeds.length === 1
          ? `An agent that draws random numbers derives them from the seed ${seeds[0]}, the map and the replicate.`
          : "No one seed was recorded.",
    },
  };
  const slug = method.toLowerCase().match(/[a-z0-9]+/g) ?? ["agent"];
  return {
    submission: { schema_version: 1, run, results },
    fileName: `${[...slug, runId].join("-")}.json`,
    warnings,
  };
}

function resultOf(map: ForageMap, alpha: number, replicate: number, tries: ScoredEpisode[] = []): JsonObject {
  const row = (tries.find((episode) => episode.row.fault === undefined) ?? tries.at(-1))?.row;
  const fault = row?.fault;
  return {
    map_id: map.id,
    episode_sha256: map.benchmark!.episode_sha256,
    split: map.benchmark!.split,
    replicate,
    policy_seed: null,
    alpha,
    action_budget: budgetFor(map, GRID, alpha),
    status: row ? (fault ? "error" : "completed") : "not_run",
    scores: row && !fault ? scoresOf(row) : null,
    error: fault
      ? { stage: "agent", type: fault, message: "Cut short by a provider's or a machine's fault." }
      : null,
    usage: {
      agent_wall_seconds: row?.wall_seconds ?? null,
      input_tokens: row?.input_tokens ?? null,
      output_tokens: row?.output_tokens ?? null,
      cost_usd: null,
    },
  };
}

const SCORE_FIELDS = [
  "success",
  "steps",
  "action_budget",
  "goal_activation_step",
  "open_cells",
  "task_nodes",
  "discovered_count",
  "discovered_fraction",
  "activated_count",
  "activated_fraction",
  "visited_cells",
  "coverage",
  "invalid_actions",
  "exploration_errors",
  "exploitation_errors",
  "union_errors",
  "exploration_eligible_steps",
  "exploitation_eligible_steps",
  "exploration_error_rate",
  "exploitation_error_rate",
  "union_error_rate",
  "explore_only_steps",
  "exploit_only_steps",
  "mixed_steps",
  "mixed_goal_steps",
  "mixed_non_goal_steps",
] as const satisfies (keyof Row)[];

function scoresOf(row: Row): JsonObject {
  // The format has one word for an agent that stops answering with a move, whatever the cause.
  const failure = row.terminated_reason === "budget_exhausted" ? "budget_exhausted" : "callback_error";
  return {
    terminated_reason: row.success ? "goal_activated" : failure,
    ...Object.fromEntries(SCORE_FIELDS.map((field) => [field, row[field]])),
  };
}

/** The leaderboard expects the authors' Python package here, and asks that any other evaluator be declared. */
function describeEvaluator(version: string): JsonObject {
  const release = `${PACKAGE}@${PRODUCT_VERSION}`;
  const source = createHash("sha256");
  for (const name of readdirSync(packagePath("dist")).sort(byText)) {
    if (name.endsWith(".js")) source.update(readFileSync(packagePath("dist", name)));
  }
  return {
    version,
    package_version: release,
    repository_revision: release,
    metric_dependency: {
      distribution: PACKAGE,
      version: PRODUCT_VERSION,
      repository: `npm:${PACKAGE}`,
      pinned_revision: release,
      installed_revision: null,
      source_sha256: source.digest("hex"),
    },
  };
}
