import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { printable } from "../../../common/text.js";
import { remarksOn } from "../../../evaluate/format/compare-text.js";
import { type Subject, subjectOf } from "../../../evaluate/row.js";
import { compareWhole } from "../../../evaluate/stats/compare.js";
import type { EpisodeEntry } from "../data.js";
import { GroupPicker } from "./labels.js";
import { MapByMap } from "./map-by-map.js";
import { Differences } from "./results/differences.js";
import { adjust, indexSetting, type Route } from "./route.js";
import { useReport } from "./store.js";
import { StraySettings } from "./stray-settings.js";

type Members = (EpisodeEntry & Subject)[];

export function CompareView({ settings }: Pick<Route, "settings">): VNode {
  const { groups, entries } = useReport();
  const asked = { a: indexSetting(settings.a, groups), b: indexSetting(settings.b, groups) };
  const a = asked.a ?? 0;
  const b = asked.b ?? (a === 0 ? Math.min(1, groups.length - 1) : 0);
  const { comparison, sides } = useMemo(() => {
    const membersOf = (group: number): Members => {
      const subject = subjectOf(groups[group]!);
      return entries.filter((entry) => entry.group === group).map((entry) => ({ ...entry, ...subject }));
    };
    const sides: [Members, Members] = [membersOf(a), membersOf(b)];
    return { comparison: compareWhole(...sides), sides };
  }, [groups, entries, a, b]);
  const pick = (side: string) => (value: string) =>
    adjust("compare", { a, b, [side]: value, page: undefined });

  return (
    <>
      <StraySettings settings={settings} used={asked} />
      <div class="fields">
        <GroupPicker label="Group A" value={a} onPick={pick("a")} />
        <GroupPicker label="Group B" value={b} onPick={pick("b")} />
      </div>
      {!comparison && <p class="warning">A and B have no map in common, so nothing can be paired.</p>}
      {comparison && (
        <>
          <Differences
            title="How B differs from A"
            contrasts={[{ a, b, comparison, change: `against A, ${groups[a]!.label}` }]}
          >
            <p class="note remarks">{printable(remarksOn(comparison, []).join(" "))}</p>
          </Differences>
          <MapByMap sides={sides} page={settings.page} />
        </>
      )}
    </>
  );
}
