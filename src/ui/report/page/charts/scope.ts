import { counted, listed, printable } from "../../../../common/text.js";
import { cautionsOn, countedInThousands } from "../../../../evaluate/format/wording.js";
import type { RankedGroup } from "../../data.js";
import type { Report } from "../store.js";

// What a saved chart says of its data, which on screen the page around it does.

/** The suite, the counts and the conditions of some groups. */
export function scopeOf({ groups, entries, shared }: Report, ranks: readonly number[]): string[] {
  const wanted = new Set(ranks);
  const played = entries.filter(({ group, fault }) => wanted.has(group) && fault === undefined);
  const maps = new Set(played.map((entry) => entry.map_hash)).size;
  const suites = [...new Set(ranks.map((rank) => groups[rank]!.suite))];
  const episodes = countedInThousands(played.length, "episode");
  const conditions = shared.filter((word) => !word.startsWith("suite="));
  return [
    `Suite: ${listed(suites, "and")}. ${counted(wanted.size, "group")}, ${episodes} on ${counted(maps, "map")}.`,
    ...(conditions.length > 0 ? [`Conditions: ${conditions.join(", ")}.`] : []),
  ].map(printable);
}

export function playedBy({ episodes, maps }: RankedGroup): string {
  return `${counted(episodes, "episode")}${maps < episodes ? ` on ${counted(maps, "map")}` : ""}`;
}

/** A footnote for each of these groups that needs one. */
export function footnotesOn({ groups }: Report, ranks: readonly number[]): string[] {
  return [...new Set(ranks)].flatMap((rank) => {
    const cautions = cautionsOn(groups[rank]!);
    return cautions.length > 0 ? printable(`Group ${rank + 1}: ${cautions.join(" ")}`) : [];
  });
}
