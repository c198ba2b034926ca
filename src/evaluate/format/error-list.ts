import { counted } from "../../common/text.js";
import type { Verdict } from "../../metric/verdict.js";
import { endingOf } from "../group-endings.js";
import type { ScoredEpisode } from "../row.js";
import { paragraph } from "./columns.js";
import { describeAcceptable, errorKindOf } from "./wording.js";

/** `--steps` in a table: each error of each episode with its reason, and then the table. */
export function* listErrorsAbove(table: string, episodes: readonly ScoredEpisode[]): Generator<string> {
  for (const { row, play } of episodes) {
    const errors =
      row.union_errors === 0
        ? []
        : play()
            .verdicts()
            .filter(({ error }) => error);
    const title =
      `${row.id} (${row.agent} on ${row.map_id}): ${endingOf(row)}, ` +
      `${counted(row.steps, "step")}, ${counted(errors.length, "error")}`;
    const lines = [...paragraph(title, 0, 4), ...errors.flatMap((error) => paragraph(explain(error), 2, 4))];
    yield `${lines.join("\n")}\n`;
  }
  yield `\n${table}`;
}

function explain(verdict: Verdict): string {
  const { reason, acceptable } = verdict;
  return `step ${verdict.step}, ${verdict.action ?? "no direction"}: ${errorKindOf(verdict)} error. ${reason} ${describeAcceptable(acceptable)}`;
}
