import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { evaluateLogs } from "../../src/evaluate/from-logs.js";
import { summarize } from "../../src/ui/report/summary.js";
import { corridors, runLogs } from "../evaluate/results.js";
import { forage } from "../support/cli.js";
import { logsIn, scratchDir, suiteFile } from "../support/files.js";

test("the page may reach nothing, keeps the maps' canary, and is written despite a bad log", async () => {
  const logs = runLogs(suiteFile({ ...corridors(1)[0], canary: "DO-NOT-TRAIN" }), [
    { actions: "RR" },
    { actions: "R" },
  ]);
  const [, damaged] = logsIn(logs);
  writeFileSync(damaged, readFileSync(damaged, "utf8").replace('"at":[1,0]', '"at":[2,0]'));
  const out = join(scratchDir(), "new", "page.html");
  const { code, stdout, stderr } = await forage(["report", logs, "--out", out]);
  expect([code, stdout, stderr]).toEqual([2, `${out}\n`, expect.stringContaining(damaged)]);
  const html = readFileSync(out, "utf8");
  expect(html).toContain(`content="default-src 'none';`);
  expect(html).toContain('<meta name="canary" content="DO-NOT-TRAIN">');
  expect(html).toMatch(/<noscript>.*\nbot +1 +100\.0%/s);
});

test("no episodes, or a log as --out, is refused and nothing is written", async () => {
  const out = join(scratchDir(), "page.html");
  const empty = await forage(["report", scratchDir(), "--out", out]);
  expect([empty.code, empty.stderr, existsSync(out)]).toEqual([
    2,
    expect.stringContaining("no episodes"),
    false,
  ]);
  const logs = runLogs(suiteFile(...corridors(1)), [{ actions: "RR" }]);
  expect((await forage(["report", logs, "--out", logsIn(logs)[0]])).stderr).toContain("would overwrite");
});

test("an --out of another format is refused, an odd name is warned of, and a reference is not overwritten", async () => {
  const logs = runLogs(suiteFile(...corridors(1)), [{ actions: "RR" }]);
  const cwd = scratchDir();
  const write = async (out, ...flags) => {
    const { code, stderr } = await forage(["report", logs, "--out", out, ...flags], { cwd });
    return [code, stderr, existsSync(join(cwd, out))];
  };
  for (const out of ["fig.pdf", "fig.SVG"])
    expect(await write(out)).toEqual([2, expect.stringMatching(/end it in \.html.*Save SVG/), false]);
  expect(await write("page.tmp")).toEqual([0, expect.stringContaining("page.tmp is an HTML page"), true]);
  expect(await write("page.HTM")).toEqual([0, "", true]);

  writeFileSync(join(cwd, "board"), "model,success,exploration,exploitation\nA,1,0,0\n");
  expect((await write("board", "--reference", "board"))[1]).toContain("would overwrite");
  expect((await write("page.html", "--reference", "board"))[1]).toMatch(/^warning: bot is not comparable/);
});

test("in a sweep, each condition is set against the one that differs by a single default", async () => {
  const sweep = ["balance", "base"].flatMap((strategy) =>
    ["none", "probe"].map((memory) => ({ actions: "RR", flags: { strategy, memory } })),
  );
  const logs = runLogs(suiteFile(...corridors(1)), [...sweep, { actions: "RR", agent: "alone" }]);
  const { groups, contrasts } = (await summarize(evaluateLogs([logs]), "")).summary;
  expect(contrasts.map(({ b, change }) => [groups[b].differing.join(), change])).toEqual([
    ["strategy=balance,memory=probe", "strategy: base → balance"],
    ["strategy=base,memory=none", "memory: probe → none"],
    ["strategy=balance,memory=none", "memory: probe → none"],
  ]);
});
