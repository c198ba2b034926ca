import { counted } from "../../common/text.js";
import { Trace } from "../../trace/trace.js";
import { captionOf, type Step } from "../../trace/verdicts.js";
import { endingOf } from "../group-endings.js";
import type { ScoredEpisode } from "../row.js";
import { paragraph } from "./columns.js";
import { wordsUnderSteps } from "./said-text.js";

/** `--steps` in a table: each error of each episode with its reason, and then the table. */
export function* listErrorsAbove(table: string, episodes: readonly ScoredEpisode[]): Generator<string> {
  for (const { row, play, remarks } of episodes) {
    const trace = row.union_errors > 0 ? new Trace(play()) : undefined;
    const errors = trace?.errors.map((step) => trace.stepAt(step)!) ?? [];
    const title =
      `${row.id} (${row.agent} on ${row.map_id}): ${endingOf(row)}, ` +
      `${counted(row.steps, "step")}, ${counted(errors.length, "error")}`;
    const wordsUnder = wordsUnderSteps(remarks?.() ?? [], 4);
    const lines = errors.flatMap((error) => [...paragraph(explain(error), 2, 4), ...wordsUnder(error.step)]);
    yield `${[...paragraph(title, 0, 4), ...lines].join("\n")}\n`;
  }
  yield `\n${table}`;
}

function explain(error: Step): string {
  const { headline, detail } = captionOf(error);
  return `${headline.toLowerCase()}. ${detail}`;
}
