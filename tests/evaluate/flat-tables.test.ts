import { execFileSync } from "node:child_process";
import { dirname } from "node:path";
import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { findProgram } from "../support/browser.js";
import { evaluateJson, forage } from "../support/cli.js";
import { scratchFile } from "../support/files.js";
import { eventfulRun, LOSE, trajectories } from "./results.js";

const HOSTILE = "=a|b_c *d* <e> & 5% #{f} \\input{g} ~^$ [h](i)";
const PDFLATEX = findProgram("pdflatex");

async function printed(...args) {
  const { code, stdout, stderr } = await forage(["evaluate", ...args]);
  expect(code, stderr).toBe(0);
  return stdout;
}
const csv = async (...args) => parse(await printed(...args), { columns: true });

test("groups, episodes and steps hold the figures of the JSON, with none of it in a cell", async () => {
  const { logs } = eventfulRun();
  const {
    groups: [group],
    episodes,
  } = await evaluateJson(logs, "--steps");
  const [groupRows, episodeRows, stepRows] = await Promise.all(
    ["groups", "episodes", "steps"].map((rows) => csv(logs, "--rows", rows, "--format", "csv")),
  );
  expect(groupRows).toMatchObject([
    {
      "condition.memory": "probe",
      success: String(group.success),
      success_low: String(group.intervals.success[0]),
      exploration_error_rate_high: String(group.intervals.exploration_error_rate[1]),
      success_bounds_high: String(group.success_bounds[1]),
      "failures.tainted": "1",
    },
  ]);
  expect(episodeRows.map((row) => [row.id, row["profile.exploration"], row.fault])).toEqual(
    episodes.map(({ id, profile, fault = "" }) => [id, profile.exploration, fault]),
  );
  expect(stepRows.map(({ id, step, error, acceptable }) => [id, step, error, acceptable])).toEqual(
    episodes.flatMap(({ id, verdicts }) =>
      verdicts.map(({ step, error, acceptable }) => [id, String(step), String(error), acceptable.join(";")]),
    ),
  );
  expect(
    [...groupRows, ...episodeRows, ...stepRows].flatMap(Object.values).filter((cell) => /^[[{]/.test(cell)),
  ).toEqual([]);
});

test("groups pool their errors, where a mean over episodes would rank two agents the other way", async () => {
  const args = trajectories({ bursts: ["RR", "RR", "RR", LOSE], steady: Array(4).fill("XRR") });
  const rateOf = (rows, agent) => {
    const own = rows.filter((row) => row.agent === agent);
    return own.reduce((sum, row) => sum + Number(row.exploration_error_rate), 0) / own.length;
  };
  const [groups, episodes] = [
    await csv(...args, "--rows", "groups"),
    await csv(...args, "--rows", "episodes"),
  ];
  expect(rateOf(groups, "bursts")).toBeGreaterThan(rateOf(groups, "steady"));
  expect(rateOf(episodes, "bursts")).toBeLessThan(rateOf(episodes, "steady"));
});

test("a name stays text in each format, and --columns picks", async () => {
  const args = [...trajectories({ [HOSTILE]: ["RR"] }), "--rows", "groups", "--columns", "agent,success_low"];
  expect(await csv(...args)).toEqual([{ agent: `'${HOSTILE}`, success_low: expect.stringMatching(/^0\.2/) }]);
  expect((await printed(...args, "--format", "markdown")).split("\n")[2]).toBe(
    String.raw`| =a\|b_c \*d\* &lt;e> \& 5% \#{f} \\input{g} \~^\$ \[h\](i) | 0.207 |`,
  );
  expect(await printed(...args, "--format", "latex")).toContain(
    String.raw`5\% \#\{f\} \textbackslash{}input\{g\}`,
  );
  expect((await forage(["evaluate", ...args, "--columns", "sucess"])).stderr).toContain(
    'Did you mean "success"?',
  );
});

test.skipIf(!PDFLATEX).each(["groups", "episodes", "steps"])(
  "the LaTeX table of %s compiles with no package",
  async (rows) => {
    const args = trajectories({ [HOSTILE]: ["XRR"], "[é] --助手 🙂": [LOSE] });
    const table = await printed(...args, "--rows", rows, "--format", "latex", "--columns", "all");
    const path = scratchFile(
      "table.tex",
      `\\documentclass{article}\\begin{document}\n${table}\\end{document}\n`,
    );
    expect(
      execFileSync(PDFLATEX, ["-interaction=nonstopmode", "-halt-on-error", path], {
        cwd: dirname(path),
        encoding: "utf8",
      }),
    ).toContain("Output written");
  },
);
