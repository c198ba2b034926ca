import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { evaluateJson, ROOT } from "../support/cli.js";
import { scratchDir } from "../support/files.js";

test("the demo tells a careful agent from a sloppy one, writes a report, and can be run twice", async () => {
  const cwd = scratchDir();
  const args = [join(ROOT, "node_modules", "tsx", "dist", "cli.mjs"), join(ROOT, "scripts", "demo.ts")];
  const demo = () => execFileSync(process.execPath, args, { cwd, encoding: "utf8", stdio: "pipe" });
  const output = demo();
  expect(demo()).toBe(output);

  const [, table] = /```text\n(.*?)```/s.exec(readFileSync(join(ROOT, "README.md"), "utf8"));
  expect(output, "the README shows this diagnosis").toContain(table);

  const report = join(cwd, "demo-run", "report.html");
  expect(output).toContain(report);
  expect(existsSync(report)).toBe(true);
  expect(output).toMatch(/Wall +hit a wall that had been seen/);
  expect(output).toMatch(/Forgot +as if/);
  const [careful, sloppy] = (await evaluateJson(join(cwd, "demo-run"))).groups;
  expect(careful).toMatchObject({ agent: "careful", episodes: 10, success: 1 });
  expect(sloppy.exploration_error_rate).toBeGreaterThan(careful.exploration_error_rate + 0.05);
});
