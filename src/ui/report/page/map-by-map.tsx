import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { counted, printable } from "../../../common/text.js";
import { pairedMaps } from "../../../evaluate/stats/compare.js";
import { meanOf } from "../../../evaluate/stats/figures.js";
import type { EpisodeEntry } from "../data.js";
import { EndingBadge } from "./labels.js";
import { paged } from "./pager.js";
import { linkTo } from "./route.js";

/** Every replicate that each side played of one map. */
type Pair = [a: EpisodeEntry[], b: EpisodeEntry[]];

export function MapByMap({ sides, page }: { sides: Pair; page: string | undefined }): VNode {
  const pairs = useMemo(() => mostApartFirst(pairedMaps(...sides)), [sides]);
  const [shown, pager] = paged(pairs, "compare", page);
  return (
    <section>
      <h2>Map by map</h2>
      <p class="muted">
        The maps on which they differ most, over all replicates, come first. Open one to watch both side by
        side.
      </p>
      <table class="pairs" aria-label="Map by map">
        <thead>
          <tr>
            <th>Map</th>
            <th>A</th>
            <th>B</th>
          </tr>
        </thead>
        <tbody>
          {shown.map((pair) => (
            <PairRow key={pair[0][0]!.key} pair={pair} />
          ))}
        </tbody>
      </table>
      {pager}
    </section>
  );
}

function PairRow({ pair }: { pair: Pair }): VNode {
  const isRepeated = pair.some(({ length }) => length > 1);
  const watch = (place: number): string => {
    const [a, b] = pair.map((entries) => entries[place] ?? entries[0]!);
    return linkTo("replay", { episode: a!.key, beside: b!.key });
  };
  return (
    <tr>
      <th scope="row">
        <a href={watch(0)}>{printable(pair[0][0]!.map_id)}</a>
      </th>
      {pair.map((entries, side) => (
        <td key={side} data-label={"AB"[side]}>
          {isRepeated && (
            <b class="won">
              Won {entries.filter(({ success }) => success).length} of {entries.length}
            </b>
          )}
          {entries.map((entry, place) => (
            <div key={entry.key}>
              <EndingBadge entry={entry} />{" "}
              <span class="tally">
                {counted(entry.steps, "step")}, {counted(entry.union_errors, "error")}
              </span>{" "}
              {isRepeated && (
                <a class="note" href={watch(place)}>
                  replicate {entry.replicate}
                </a>
              )}
            </div>
          ))}
        </td>
      ))}
    </tr>
  );
}

/** By the share won, then by errors, then by steps. */
function mostApartFirst(pairs: Pair[]): Pair[] {
  const gaps = (pair: Pair): [number, number, number] => {
    const gap = (value: (entry: EpisodeEntry) => number): number =>
      Math.abs(meanOf(pair[0].map(value))! - meanOf(pair[1].map(value))!);
    return [
      gap((entry) => Number(entry.success)),
      gap((entry) => entry.exploration_errors) + gap((entry) => entry.exploitation_errors),
      gap((entry) => entry.steps),
    ];
  };
  return pairs
    .map((pair) => ({ pair, by: gaps(pair) }))
    .sort((x, y) => y.by[0] - x.by[0] || y.by[1] - x.by[1] || y.by[2] - x.by[2])
    .map(({ pair }) => pair);
}
