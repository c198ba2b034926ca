import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { commandsPage } from "../../scripts/docs/commands-page.js";
import { toolsPage } from "../../scripts/docs/tools-page.js";
import { COMMANDS } from "../../src/cli/commands.js";
import { createProgram } from "../../src/cli/main.js";
import { evaluateRows, forage, ROOT } from "../support/cli.js";
import { scratchFile } from "../support/files.js";

const read = (name) => readFileSync(join(ROOT, name), "utf8");
const blocksOf = (name, language) =>
  [...read(name).matchAll(new RegExp(`\`\`\`${language}\\n(.*?)\`\`\``, "gs"))].map((match) => match[1]);
const PAGES = [
  "README.md",
  ...readdirSync(join(ROOT, "docs")).flatMap((name) => (name.endsWith(".md") ? [`docs/${name}`] : [])),
];

const anchorsOf = (name) =>
  [...read(name).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

test("the generated pages are up to date (npm run docs)", async () => {
  expect(read("docs/tools.md")).toBe(toolsPage());
  expect(read("docs/commands.md")).toBe(await commandsPage());
});

test("every link leads to a file and a heading, and the README lists every page", () => {
  for (const name of PAGES) {
    for (const [, target, anchor] of read(name).matchAll(/]\((?!https?:)([^)#]*)#?([^)]*)/g)) {
      const path = target ? join(dirname(name), target) : name;
      expect(existsSync(join(ROOT, path)), `${name} links to ${target}`).toBe(true);
      if (anchor) expect(anchorsOf(path), `${name} links to ${path}`).toContain(anchor);
    }
  }
  for (const name of PAGES.slice(1)) expect(read("README.md")).toContain(`](${name})`);
});

test("the library example runs", () => {
  const [code] = blocksOf("docs/library.md", "js");
  const output = execFileSync(process.execPath, ["--input-type=module", "-e", code], {
    cwd: ROOT,
    encoding: "utf8",
  });
  expect(output).toMatch(/^0\.5\n.*\nbudget_exhausted\n$/s);
});

test("the example trajectory wins on the example map", async () => {
  const [map, trajectory] = blocksOf("docs/formats.md", "json");
  const rows = await evaluateRows(scratchFile("t.jsonl", trajectory), "--maps", scratchFile("m.jsonl", map));
  expect(rows).toMatchObject([{ success: true, invalid_actions: 1 }]);
});

test("every command's help has an example, and a misspelt command gets a hint", async () => {
  for (const command of (await createProgram(COMMANDS)).commands) {
    expect(await forage([command.name(), "--help"])).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(new RegExp(`Examples?:\\n.*forage ${command.name()}`)),
    });
  }
  expect(await forage(["evalute"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("Did you mean evaluate"),
  });
});
