import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { packagePath } from "../../common/package.js";
import { printable } from "../../common/text.js";
import { formatTable } from "../../evaluate/format/table.js";
import type { Evaluation, ScoredEpisode } from "../../evaluate/row.js";
import { fitsOf } from "../../evaluate/stats/fits.js";
import { entriesOf, recordingsOf } from "./recordings.js";
import { summarize } from "./summary.js";

/** One page that needs no other file, and whose policy lets it reach nothing. */
export function reportHtml(evaluation: Evaluation, title: string): string {
  const { episodes } = evaluation;
  const summary = summarize(evaluation, printable(title));
  const script = readFileSync(packagePath("dist", "report-page.js"), "utf8");
  const policy =
    "default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; style-src 'unsafe-inline'; " +
    `script-src 'sha256-${createHash("sha256").update(script).digest("base64")}'`;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="generator" content="forage ${summary.version}">
${canariesOf(episodes)
  .map((canary) => `<meta name="canary" content="${asText(canary)}">\n`)
  .join("")}\
<title>${asText(summary.title)}</title>
<link rel="icon" href="data:,">
<style>${readFileSync(packagePath("dist", "report-page.css"), "utf8")}</style>
</head>
<body>
<noscript>
<p>The charts and replays need JavaScript.</p>
<pre>${asText(formatTable(summary.groups, { fits: fitsOf(summary.groups) }))}</pre>
</noscript>
<div id="app"></div>
${packed("summary", summary)}
${packed("entries", entriesOf(episodes, summary.groups))}
${packed("recordings", recordingsOf(episodes))}
<script>${script}</script>
</body>
</html>
`;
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

function asText(text: string): string {
  return text.replace(/[&<>"]/g, (char) => `&#${char.charCodeAt(0)};`);
}
