import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { JsonObject } from "../../src/common/json.js";
import { callTool } from "../../src/mcp/call-tool.js";
import { TOOLS } from "../../src/mcp/tools.js";
import { resolveSetup } from "../../src/session/setup.js";
import { SessionStore } from "../../src/session/store.js";
import { rulesFor } from "../../src/session/wording.js";
import { parseMap } from "../../src/suite/parse-map.js";
import { fenced, GENERATED, page } from "./markdown.js";

const EXAMPLE_MAP = parseMap({
  id: "example",
  rows: ["....", ".###"],
  start: [0, 0],
  goal: "door",
  tasks: { door: { at: [1, 1], needs: [["key"]] }, key: { at: [3, 1] } },
});

/** For each tool, in the order of one session: a call to make, and what its definition does not say. */
const GUIDE: Record<string, { example: JsonObject; notes: string }> = {
  request_next_batch: {
    example: {},
    notes:
      "It opens episodes in suite order until `count` are open, and returns all that are, so a second call hands " +
      "out nothing new. `remaining` counts the maps still to come, and is null for `fresh`. A map that is won at " +
      "its start is logged and passed over.",
  },
  move: {
    example: { direction: "up" },
    notes:
      "Letter case and surrounding spaces do not matter. A wall or any other word costs a step, and the " +
      "observation's `invalid` says why. A missing direction, or an episode that is unknown or ended, costs nothing.",
  },
  submit_action_batch: {
    example: { actions: ["right", "right"] },
    notes:
      "Each action is a step, judged on its own. When some are `skipped`, `stopped` says why: `invalid`, " +
      "`discovered`, `ended`, or in the voxel world `seen`. A list over the limit is refused whole.",
  },
  probe_batch: {
    example: { queries: ["summary", "map", "cell 2,1", "task key"] },
    notes:
      "It never plans a route. What has not been observed is `unknown`, whether or not it exists. A bad query " +
      "gets an `error`, and the others are still answered.",
  },
  calculator: {
    example: { expression: "-2^2 + abs(3 - 10)" },
    notes:
      "`^` and `**` are power, which binds tighter than a sign and groups from the right. `%` keeps the sign of " +
      "its left side, and `round` takes halves up. A result that is not finite is an error.",
  },
};

const INTRODUCTION = `A reply is one text block that holds one JSON object; in [the voxel world](voxel.md), pictures follow it.
There is no \`structuredContent\`, because some clients then drop the text and the pictures. A call that cannot be
understood gets \`isError\` and a sentence that says how to fix it. It is logged, and costs no step.`;

const OBSERVATIONS = `- \`step\` and \`status\`: \`open\`, \`success\`, \`budget_exhausted\` or \`gave_up\`
- on the grid, \`position\` and \`legal_moves\`
- where they apply, \`invalid\`, \`discovered\` and \`activated\`; under a preset, \`all_discovered\` and \`all_activated\`
- under \`--memory summary\`, \`memory\`: the \`summary\` probe, once in a batch
- under \`--feedback\`, the \`score\` at the end and \`totals\`; with \`step\`, each \`verdict\``;

const HANDLES = `An episode's handle is \`SESSION.N\`, and the session's name locates its log. So a handle works from any
connection and after any restart, under the conditions in that log. A stdio process, and the HTTP path
\`/mcp/NAME\`, have a session of their own: there \`session\` may be left out, and so may \`episode\` while just one is
open. On bare \`/mcp\` and under \`--view\`, \`request_next_batch\` with no \`session\` starts a new one.

\`forage serve --session NAME\` resumes a session. Other flags are refused.

After a broken connection, a client cannot tell whether its move was made. Put a key in \`_meta["forage/call"]\`, and a
repeat within the session gets the first answer. The call that begins a session on bare \`/mcp\` has none yet.`;

const TOLERANCE = `Lists, numbers and booleans that arrive as text are repaired, and so are numbers sent for text. \`null\`, \`""\`
and \`"null"\` count as absent. An unknown argument is ignored unless it looks like a misspelling. Schemas are flat,
with their limits in the descriptions, because some clients refuse anything more. Calls sent at once are applied in
order of arrival.`;

export function toolsPage(): string {
  const setup = { ...resolveSetup({}), maps: [EXAMPLE_MAP] };
  const store = new SessionStore(mkdtempSync(join(tmpdir(), "forage-docs-")), setup);
  const connection = { store, condition: setup.condition, ownSession: "demo" };
  const rules = rulesFor(setup.condition);

  const sections = TOOLS.flatMap((tool) => {
    const { description, inputSchema } = tool.listing(setup.condition);
    const { example, notes } = GUIDE[tool.name]!;
    const reply = callTool(connection, { tool: tool.name, arguments: example }).content[0].text;
    const items = Object.entries(inputSchema.properties).map(
      ([name, { type, description }]) =>
        `- \`${name}\` (${inputSchema.required?.includes(name) ? "" : "optional "}${type}): ${description}`,
    );
    const exchange = `→ ${JSON.stringify(example)}\n← ${reply.replace(JSON.stringify(rules), '"…"')}`;
    return [`## ${tool.name}`, `> ${description}`, items.join("\n"), notes, fenced("text", exchange)];
  });
  store.close();
  rmSync(store.logDir, { recursive: true });

  return page(
    GENERATED,
    "# Tools",
    INTRODUCTION,
    ...sections,
    "## Observations",
    OBSERVATIONS,
    "## The rules that an agent reads",
    `> ${rules}`,
    "## Sessions and handles",
    HANDLES,
    "## What clients may send",
    TOLERANCE,
  );
}
