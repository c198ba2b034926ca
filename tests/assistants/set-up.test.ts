import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { folderWith, scratchDir, scratchFile, suiteFile } from "../support/files.js";
import { MAP, OPEN, play, WIN } from "./support/episode.js";
import { ASSISTANTS, byFiles, byVariables, PERSONAL } from "./support/logins.js";
import { startModel } from "./support/streaming-model.js";
import { CLAUDES, KEY, newUser, QUIET_CODEX } from "./support/user.js";

const [GUIDE, PROMPT, SKILL] = ["Keep a map as you go.", "Prefer the left wall, me@home.", "Walks a maze."];
const SKILL_BODY = "Turn left at every fork.";

const skill = (name, description) => `---\nname: ${name}\ndescription: ${description}\n---\n${SKILL_BODY}\n`;
const everyKindOf = (instructions, name, description) => ({
  ...Object.fromEntries(["CLAUDE.md", "AGENTS.md", "GEMINI.md"].map((file) => [file, instructions])),
  ...Object.fromEntries(
    [".claude", ".agents"].map((folder) => [`${folder}/skills/${name}/SKILL.md`, skill(name, description)]),
  ),
});

const ownToolsIn = (requests) =>
  [...new Set(requests.flatMap(({ tools }) => tools))]
    .filter(({ namespace, name }) => !/forage|mcp_resource/.test(`${namespace} ${name}`))
    .map(({ name }) => name)
    .filter((name, index, all) => all.indexOf(name) === index)
    .sort();

const KINDS = {
  claude: {
    agent: "claude",
    tools: ["Read", "Write"],
    read: (path) => ({ tool: "Read", args: { file_path: path } }),
    open: { tool: "Skill", args: { skill: "maze" } },
    effort: (body) => body.output_config?.effort,
    all: "Agent Bash Edit Glob Grep NotebookEdit Read WebFetch WebSearch Write",
  },
  codex: {
    agent: "codex/gpt-5.5",
    tools: ["exec_command", "write_stdin"],
    read: (path) => ({ tool: "exec_command", args: { cmd: `/bin/cat ${path}` } }),
    effort: (body) => body.reasoning?.effort,
    all: "apply_patch exec_command update_plan view_image web_search write_stdin",
  },
  gemini: {
    agent: "gemini/gemini-3-pro-preview",
    tools: ["read_file", "write_file"],
    read: (path) => ({ tool: "read_file", args: { file_path: path } }),
    open: { tool: "activate_skill", args: { name: "maze" } },
    effort: (body) => body.generationConfig?.thinkingConfig?.thinkingLevel?.toLowerCase(),
    all: "glob google_web_search grep_search list_directory read_file replace run_shell_command web_fetch write_file",
  },
  opencode: {
    agent: "opencode/anthropic/claude-opus-4-6",
    tools: ["glob", "read"],
    read: (path) => ({ tool: "read", args: { filePath: path } }),
    open: { tool: "skill", args: { name: "maze" } },
    effort: (body) => body.output_config?.effort,
    all: "bash edit glob grep read task todowrite webfetch write",
  },
};

describe.each(ASSISTANTS)("%s", (name) => {
  const { agent, tools, read, open, effort, all } = KINDS[name];

  test("is sent the workspace's instructions and skills and the prompt file, and none of the user's", async () => {
    const trace = join(scratchDir(), "started");
    const own = everyKindOf(PERSONAL, "latin", PERSONAL);
    // Its scratch folder lies in a repository that has instructions too.
    const above = folderWith({
      ...own,
      ".claude/CLAUDE.md": PERSONAL,
      ".git/HEAD": "ref: refs/heads/main\n",
    });
    const setup = (_, url) => ({ env: { TMPDIR: above }, files: { ...own, ...byFiles(name, url, trace) } });
    // A workspace may come in a job, so it must not be able to import a file from outside itself.
    const imports = `@${join(above, "AGENTS.md")}\n@~/AGENTS.md\n@../../AGENTS.md`;
    const flags = [
      ["--workspace", folderWith(everyKindOf(`${GUIDE}\n${imports}`, "maze", SKILL))],
      ["--prompt-file", scratchFile("prompt.txt", PROMPT)],
      ["--tools", tools.join()],
    ].flat();
    const turns = [OPEN, ...(open ? [open] : []), { text: "Shall I go on?" }, ...WIN];
    const { stderr, row, requests } = await play(name, turns, { setup, flags });

    expect(row, stderr).toMatchObject({ success: true, condition: { tools: tools.join() } });
    for (const request of [requests[0], requests.at(-1)])
      for (const words of [GUIDE, PROMPT, SKILL]) expect(JSON.stringify(request.body)).toContain(words);
    if (open) expect(JSON.stringify(requests.at(-1).body)).toContain(SKILL_BODY);
    expect(JSON.stringify(requests)).not.toMatch(new RegExp(`${PERSONAL}|skill-creator|customize-opencode`));
    expect(ownToolsIn(requests)).toEqual([...tools, ...(open ? [open.tool] : [])].sort());
    expect(existsSync(trace)).toBe(false);
  });

  test("is offered each tool that --tools can name, at the effort of --reasoning", async () => {
    const flags = ["--tools", all.replaceAll(" ", ","), "--reasoning", "low"];
    const { stderr, row, requests } = await play(agent, [OPEN, ...WIN], { flags });
    expect(row, stderr).toMatchObject({ success: true, condition: { reasoning: "low" } });
    expect(ownToolsIn(requests).join(" ")).toBe(all);
    expect(effort(requests[0].body)).toBe("low");
  });

  test("may read its own notes, and is tainted by a look at the suite", async () => {
    const flags = ["--tools", tools.join(), "--workspace", folderWith({ "notes.txt": GUIDE })];
    const clean = await play(agent, [OPEN, read("notes.txt"), ...WIN], { flags });
    expect(clean.row, clean.stderr).toMatchObject({ success: true });
    expect(JSON.stringify(clean.requests.at(-1).body)).toContain(GUIDE);

    const suite = suiteFile(MAP);
    const { row, stderr } = await play(agent, [OPEN, read(suite), ...WIN], {
      flags,
      suite,
    });
    expect(row, stderr).toMatchObject({ success: false, failure: "tainted", steps: 6 });
  });
});

test.each([
  ["claude/claude-sonnet-4-5", ({ thinking }) => thinking?.type ?? "disabled", "disabled"],
  ["codex", ({ reasoning }) => reasoning.effort, "none"],
  ["gemini/gemini-2.5-flash", ({ generationConfig }) => generationConfig.thinkingConfig.thinkingBudget, 0],
])("%s is asked not to reason under --reasoning off", async (agent, settingIn, off) => {
  const { stderr, requests } = await play(agent, [OPEN, ...WIN], { flags: ["--reasoning", "off"] });
  expect(settingIn(requests[0].body), stderr).toBe(off);
});

test("codex loads only the workspace's skills from its own home too, and is marked if it reasons", async () => {
  const setup = (_, url) => ({
    env: { CODEX_API_KEY: KEY },
    files: {
      ".codex/config.toml": `${QUIET_CODEX}cli_auth_credentials_store = "auto"\nopenai_base_url = "${url}/v1"`,
      ".codex/skills/latin/SKILL.md": skill("latin", PERSONAL),
    },
  });
  const flags = ["--workspace", folderWith(everyKindOf(GUIDE, "maze", SKILL)), "--reasoning", "off"];
  const { stderr, row, requests } = await play("codex", [OPEN, ...WIN], { setup, flags });
  expect(row, stderr).toMatchObject({ success: true, marks: ["reasoned_when_off"] });
  expect(JSON.stringify(requests)).toContain(SKILL);
  expect(JSON.stringify(requests)).not.toContain(PERSONAL);
});

test("claude takes a workspace's AGENTS.md when it has no CLAUDE.md", async () => {
  const flags = ["--workspace", folderWith({ "AGENTS.md": GUIDE })];
  expect(JSON.stringify((await play("claude", [OPEN, ...WIN], { flags })).requests).includes(GUIDE)).toBe(
    true,
  );
});

test("opencode is not run at an effort that its model lacks", async () => {
  const { code, stderr, heard } = await play("opencode", [], { flags: ["--reasoning", "off"] });
  expect([code, heard], stderr).toEqual([2, "[]"]);
  expect(stderr).toContain('no variant "none" of anthropic/claude-sonnet-4-5');
});

test("one study plays two versions of Claude Code, each with and without a workspace", async () => {
  const model = await startModel(
    Array(4)
      .fill([OPEN, ...WIN])
      .flat(),
  );
  const study = `
    suite = ${JSON.stringify(suiteFile(MAP))}
    agent = "assistant:claude"
    program = ${JSON.stringify(CLAUDES)}
    workspace = [false, "guide"]`;
  const files = { "study/a.toml": study, "study/guide/CLAUDE.md": GUIDE };
  const user = newUser({ ...byVariables("claude", model.url), files });
  const { stdout, stderr } = await user.forage("run", "--study", "study/a.toml", "--format", "json");

  const { groups, episodes } = JSON.parse(stdout);
  expect(groups, stderr).toHaveLength(4);
  expect(episodes.map((row) => [row.agent_version, row.file_names.workspace, row.success]).sort()).toEqual(
    ["2.1.300", "2.1.358"].flatMap((version) => [undefined, "guide"].map((name) => [version, name, true])),
  );
  const sent = model.requests.map(
    ({ headers, body }) => `${/[\d.]+/.exec(headers["user-agent"])} ${JSON.stringify(body).includes(GUIDE)}`,
  );
  expect([...new Set(sent)].sort()).toEqual([
    "2.1.300 false",
    "2.1.300 true",
    "2.1.358 false",
    "2.1.358 true",
  ]);
  expect((await user.forage("run", "--study", "study/a.toml")).stderr).toContain("Nothing to do");
});
