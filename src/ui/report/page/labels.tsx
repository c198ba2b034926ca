import type { VNode } from "preact";
import { printable } from "../../../common/text.js";
import { cautionsOn } from "../../../evaluate/format/wording.js";
import type { EpisodeEntry, RankedGroup } from "../data.js";
import { type Series, Sign } from "./charts/series.js";
import { useReport } from "./store.js";

/** A group's mark in every chart. */
export function Swatch({ group }: { group: Series }): VNode {
  return (
    <svg viewBox="-8 -8 16 16" class="icon" aria-hidden="true">
      <Sign group={group} />
    </svg>
  );
}

export function GroupName({ group, href }: { group: number; href?: string }): VNode {
  const { agent, differing } = useReport().groups[group]!;
  return (
    <span class="group-name">
      <Swatch group={group} />
      <span>
        {href ? <a href={href}>{printable(agent)}</a> : <b>{printable(agent)}</b>}{" "}
        <Settings words={differing} />
      </span>
    </span>
  );
}

export function Settings({ words }: { words: readonly string[] }): VNode {
  return (
    <>
      {words.map((word) => (
        <>
          <span class="setting">{printable(word)}</span>{" "}
        </>
      ))}
    </>
  );
}

interface PickerProps {
  label: string;
  value: number | undefined;
  /** The name of the choice of no group, if there is one. */
  none?: string;
  onPick(value: string): void;
}

export function GroupPicker({ label, value, none, onPick }: PickerProps): VNode {
  return (
    <label class="field">
      <span>{label}</span>
      <select value={value ?? ""} onChange={(event) => onPick(event.currentTarget.value)}>
        {none && <option value="">{none}</option>}
        {useReport().groups.map((group, rank) => (
          <option key={rank} value={rank}>
            {rank + 1}. {group.label}
          </option>
        ))}
      </select>
    </label>
  );
}

export function endingWords({ ending, fault }: EpisodeEntry): string {
  return `${fault === undefined ? "" : "fault: "}${printable(ending).replaceAll("_", " ")}`;
}

/** Which replicate an episode is, in a group that played a map more than once. */
export function replicateOf({ group, replicate }: EpisodeEntry, groups: readonly RankedGroup[]): string {
  const { episodes, maps } = groups[group]!;
  return replicate > 0 || maps < episodes ? `replicate ${replicate}` : "";
}

export function Replicate({ entry }: { entry: EpisodeEntry }): VNode | null {
  const words = replicateOf(entry, useReport().groups);
  return words === "" ? null : <small>{words}</small>;
}

export function Cautions({ group }: { group: RankedGroup }): VNode | null {
  const cautions = cautionsOn(group);
  return cautions.length > 0 ? <p class="note caution">{printable(cautions.join(" "))}</p> : null;
}

export function EndingBadge({ entry }: { entry: EpisodeEntry }): VNode {
  const kind = entry.fault !== undefined ? "unclear" : entry.success ? "better" : "worse";
  return <span class={`badge ${kind}`}>{endingWords(entry)}</span>;
}
