import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { counted, printable } from "../../../common/text.js";
import type { Subject } from "../../../evaluate/row.js";
import { compareGroups } from "../../../evaluate/stats/compare.js";
import { countedRows } from "../../../evaluate/stats/figures.js";
import type { EpisodeEntry } from "../data.js";
import { EndingBadge, GroupPicker } from "./labels.js";
import { paged } from "./pager.js";
import { Differences } from "./results/differences.js";
import { adjust, linkTo, type Route, wholeSetting } from "./route.js";
import { useReport } from "./store.js";

type Pair = [a: EpisodeEntry, b: EpisodeEntry];

export function CompareView({ settings }: Pick<Route, "settings">): VNode {
  const { groups, entries } = useReport();
  const a = wholeSetting(settings.a, groups.length - 1);
  const b = wholeSetting(settings.b, groups.length - 1, 1);
  const { comparison, pairs } = useMemo(() => {
    const rowsOf = (group: number): (EpisodeEntry & Subject)[] => {
      const { agent, suite, condition } = groups[group]!;
      return entries
        .filter((entry) => entry.group === group)
        .map((entry) => ({ ...entry, agent, suite, condition }));
    };
    const [rowsA, rowsB] = [rowsOf(a), rowsOf(b)];
    return { comparison: compareGroups(rowsA, rowsB), pairs: pairUp(rowsA, rowsB) };
  }, [groups, entries, a, b]);
  const [shown, pager] = paged(pairs, "compare", settings.page);
  const pick = (side: string) => (value: string) => adjust("compare", { [side]: value, page: undefined });

  return (
    <>
      <div class="fields">
        <GroupPicker label="Group A" value={a} onPick={pick("a")} />
        <GroupPicker label="Group B" value={b} onPick={pick("b")} />
      </div>
      {!comparison && <p class="warning">A and B have no map in common, so nothing can be paired.</p>}
      {comparison && (
        <>
          <Differences
            title="How B differs from A"
            contrasts={[{ a, b, comparison, change: `against ${groups[a]!.label}` }]}
          />
          <section>
            <h2>Map by map</h2>
            <p class="muted">
              The maps on which they differ most come first. Open one to watch both side by side.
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
                  <PairRow key={pair[0].key} pair={pair} />
                ))}
              </tbody>
            </table>
            {pager}
          </section>
        </>
      )}
    </>
  );
}

function PairRow({ pair: [a, b] }: { pair: Pair }): VNode {
  return (
    <tr>
      <th scope="row">
        <a href={linkTo("replay", { episode: a.key, beside: b.key })}>{printable(a.map_id)}</a>
      </th>
      {[a, b].map((entry, side) => (
        <td key={side} data-label={"AB"[side]}>
          <EndingBadge entry={entry} />{" "}
          <span class="tally">
            {counted(entry.steps, "step")}, {counted(entry.union_errors, "error")}
          </span>
        </td>
      ))}
    </tr>
  );
}

/** The first replicate of each map that both played. */
function pairUp(a: readonly EpisodeEntry[], b: readonly EpisodeEntry[]): Pair[] {
  const firsts = (entries: readonly EpisodeEntry[]): Map<string, EpisodeEntry> =>
    new Map(
      countedRows(entries)
        .reverse()
        .map((entry) => [entry.map_hash, entry]),
    );
  const others = firsts(b);
  const apart = ([x, y]: Pair): number => Number(x.success !== y.success);
  const gap = ([x, y]: Pair): number =>
    Math.abs(x.exploration_errors - y.exploration_errors) +
    Math.abs(x.exploitation_errors - y.exploitation_errors);
  return [...firsts(a)]
    .flatMap(([hash, entry]): Pair[] => (others.has(hash) ? [[entry, others.get(hash)!]] : []))
    .sort((x, y) => apart(y) - apart(x) || gap(y) - gap(x));
}
