import { counted } from "../../common/text.js";
import { Trace } from "../../trace/trace.js";
import { captionOf, type Step } from "../../trace/verdicts.js";
import { endingOf } from "../group-endings.js";
import type { ScoredEpisode } from "../row.js";
import { paragraph } from "./columns.js";

/** `--steps` in a table: each error of each episode with its reason, and then the table. */
export function* listErrorsAbove(table: string, episodes: readonly ScoredEpisode[]): Generator<string> {
  for (const { row, play } of episodes) {
    const trace = row.union_errors > 0 ? new Trace(play()) : undefined;
    const errors = trace?.errors.map((step) => trace.stepAt(step)!) ?? [];
    const title =
      `${row.id} (${row.agent} on ${row.map_id}): ${endingOf(row)}, ` +
      `${counted(row.steps, "step")}, ${counted(errors.length, "error")}`;
    const lines = [...paragraph(title, 0, 4), ...errors.flatMap((error) => paragraph(explain(error), 2, 4))];
    yield `${lines.join("\n")}\n`;
  }
  yield `\n${table}`;
}

function explain(error: Step): string {
  const { headline, detail } = captionOf(error);
  return `${headline.toLowerCase()}. ${detail}`;
}
