import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { packagePath } from "../../common/package.js";
import { formatTable } from "../../evaluate/format/table.js";
import { endingOf } from "../../evaluate/group-endings.js";
import { groupKey } from "../../evaluate/groups.js";
import { type ScoredEpisode, TALLY_FIELDS, type Tally } from "../../evaluate/row.js";
import { fitsOf } from "../../evaluate/stats/fits.js";
import { toLetters } from "../../suite/actions.js";
import { escapeMarkup } from "../markup.js";
import type { EpisodeEntry, Recordings } from "./data.js";
import { toStepCauses } from "./step-causes.js";
import type { Summarized } from "./summary.js";

/** One page that needs no other file, and whose policy lets it reach nothing. */
export function reportHtml(episodes: readonly ScoredEpisode[], { summary, diagnosed }: Summarized): string {
  const script = readFileSync(packagePath("dist", "report-page.js"), "utf8");
  const policy =
    "default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; style-src 'unsafe-inline'; " +
    `script-src 'sha256-${createHash("sha256").update(script).digest("base64")}'`;
  const canaries = canariesOf(episodes).map(
    (canary) => `<meta name="canary" content="${escapeMarkup(canary)}">\n`,
  );
  const words = episodes[0]?.remarks && episodes.map(({ remarks }) => remarks!());
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="generator" content="forage ${summary.version}">
${canaries.join("")}\
<title>${escapeMarkup(summary.title)}</title>
<link rel="icon" href="data:,">
<style>${readFileSync(packagePath("dist", "report-page.css"), "utf8")}</style>
</head>
<body>
<noscript>
<p>The charts and replays need JavaScript.</p>
<pre>${escapeMarkup(formatTable(summary.groups, { fits: fitsOf(summary.groups) }))}</pre>
</noscript>
<div id="app"></div>
${packed("summary", summary)}
${packed("entries", entriesOf(episodes, { summary, diagnosed }))}
${packed("recordings", recordingsOf(episodes))}
${words ? packed("words", words) : ""}
<script>${script}</script>
</body>
</html>
`;
}

function entriesOf(episodes: readonly ScoredEpisode[], { summary, diagnosed }: Summarized): EpisodeEntry[] {
  const ranks = new Map(summary.groups.map((group, rank) => [groupKey(group), rank]));
  const keys = new Set<string>();
  return episodes.map(({ row }, index) => {
    // Through UTF-8, as a link goes, which a lone surrogate does not survive.
    let key = Buffer.from(row.id).toString();
    while (keys.has(key)) key += `~${index}`;
    keys.add(key);
    const tally = Object.fromEntries(TALLY_FIELDS.map((field) => [field, row[field]])) as Tally;
    const { search_steps, finish_steps, shortest_finish, detour_steps, stage, errors } = diagnosed.get(row)!;
    const measures = { search_steps, finish_steps, shortest_finish, detour_steps, stage };
    const group = ranks.get(groupKey(row))!;
    return { ...tally, ...measures, key, group, ending: endingOf(row), causes: toStepCauses(errors) };
  });
}

/** Only maps and moves: the page holds the real engine, and works out the rest. */
function recordingsOf(episodes: readonly ScoredEpisode[]): Recordings {
  const maps: Recordings["maps"] = [];
  const numbers = new Map<string, number>();
  const plays = episodes.map(({ row, map: { rows, start, goal, tasks }, play }) => {
    // The same map may have been shown with other task names.
    const key = JSON.stringify([row.map_hash, Object.keys(tasks)]);
    if (!numbers.has(key)) numbers.set(key, maps.push({ rows, start, goal, tasks }) - 1);
    const { world, actions, sentAt } = play();
    const batched = world.picture && sentAt && [...sentAt];
    return { map: numbers.get(key)!, world: world.name, actions: toLetters(world, actions), sentAt: batched };
  });
  return { maps, plays };
}

/** Base64 is also what keeps anyone's text from closing the element. */
function packed(id: string, value: unknown): string {
  const text = gzipSync(JSON.stringify(value)).toString("base64");
  return `<script type="application/gzip" id="${id}">${text}</script>`;
}

/** The page holds whole maps, so it carries the markers that keep them out of training data. */
function canariesOf(episodes: readonly ScoredEpisode[]): string[] {
  const markers = episodes.flatMap(({ map: { canary = {} } }) =>
    typeof canary === "string" ? canary : Object.values(canary),
  );
  return [...new Set(markers)];
}
