import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { readSuite, scoreTrajectory } from "../../src/index.js";
import { fromJsonLines, scratchDir, suiteFile } from "../support/files.js";
import { TOKENS } from "./support/dialects.js";
import { DONE, MAP, moves, OPEN, play, WIN } from "./support/episode.js";
import { ASSISTANTS, byFiles, PERSONAL } from "./support/logins.js";
import { KEY } from "./support/user.js";

const PINNED = JSON.parse(readFileSync(new URL("package.json", import.meta.url), "utf8")).devDependencies;
const FORAGE_TOOL = /forage.+(request_next_batch|move|submit_action_batch|probe_batch|calculator)$/;
/** Codex offers these whatever it is told. forage has no resources. */
const RESOURCE_TOOL = /(list|read)_mcp_resource/;

const SHELL = {
  claude: { tool: "Bash", args: { command: "echo $((6*7))" } },
  codex: { tool: "exec_command", args: { cmd: "echo $((6*7))" } },
  gemini: { tool: "run_shell_command", args: { command: "echo hello" } },
  opencode: { tool: "bash", args: { command: "echo $((6*7))" } },
};

const namesOffered = (requests) => [
  ...new Set(
    requests.flatMap(({ tools }) => tools.map(({ namespace, name }) => `${namespace ?? ""}.${name}`)),
  ),
];
const othersOffered = (requests) =>
  namesOffered(requests).filter((tool) => !FORAGE_TOOL.test(tool) && !RESOURCE_TOOL.test(tool));
const tokensOf = ({ length }) => ({
  input_tokens: TOKENS.input * length,
  cached_tokens: TOKENS.cached * length,
  output_tokens: TOKENS.output * length,
});

describe.each(ASSISTANTS)("%s", (name) => {
  test("is told to go on, finishes, and scores as the model's moves", async () => {
    const [first, rest] = [["right", "left", "up"], Array(6).fill("right")];
    const pause = { text: "Shall I go on?" };
    const { code, stderr, row, requests, transcript, records } = await play(name, [
      OPEN,
      ...moves(...first),
      pause,
      ...moves(...rest),
      DONE,
    ]);

    expect(code, stderr).toBe(0);
    const [map] = await readSuite(suiteFile(MAP));
    expect(row).toMatchObject({ ...scoreTrajectory(map, [...first, ...rest]), success: true });
    expect(row).toMatchObject(tokensOf(requests));
    expect(row.marks).toBeUndefined();
    expect(JSON.stringify(requests.at(-1).body)).toMatch(/Shall I go on.*The episode is still open/);

    expect(namesOffered(requests).filter((tool) => FORAGE_TOOL.test(tool))).toHaveLength(5);
    expect(othersOffered(requests)).toEqual([]);

    const version = Object.entries(PINNED).find(([npmPackage]) => npmPackage.includes(name))[1];
    expect(row.agent_version).toBe(version);
    expect(fromJsonLines(transcript)[0]).toMatchObject({ program: name, version });
    expect(records.find(({ type }) => type === "note").note).toMatchObject({ version, nudges: 1 });
  });

  test("uses the stored login, and none of the user's instructions or servers", async () => {
    const trace = join(scratchDir(), "started");
    let files = {};
    const setup = (_, url) => {
      files = byFiles(name, url, trace);
      return { files };
    };
    const { stderr, row, requests, user } = await play(name, [OPEN, ...WIN], { setup });

    expect(row, stderr).toMatchObject({ success: true });
    expect(JSON.stringify(requests[0].headers)).toContain(KEY);
    expect(JSON.stringify(requests)).not.toContain(PERSONAL);
    expect(existsSync(trace)).toBe(false);
    // Claude Code keeps its own counters in .claude.json.
    for (const [file, content] of Object.entries(files).filter(([file]) => file !== ".claude.json")) {
      expect(user.read(file)).toBe(typeof content === "string" ? content : JSON.stringify(content));
    }
  });

  test("sends the model each picture of the voxel world", async () => {
    const map = { rows: [".", ".", "."], start: [0, 0], goal: "G", tasks: { G: { at: [0, 2] } } };
    const turns = [OPEN, ...moves("forward", "forward"), DONE];
    const { stderr, row, requests, transcript } = await play(name, turns, {
      map,
      flags: ["--world", "voxel"],
    });

    expect(row, stderr).toMatchObject({ success: true, steps: 2 });
    const asPicture = /"(?:data|url|image_url)":"(?:data:image\/png;base64,)?(iVBORw0KGgo[^"]+)"/g;
    const pictures = requests.map(({ body }) =>
      [...JSON.stringify(body).matchAll(asPicture)].map((match) => match[1]),
    );
    expect(pictures.map((sent) => new Set(sent).size)).toEqual([0, 1, 2, 3]);
    const png = Buffer.from(pictures[3].at(-1), "base64");
    expect([png.readUInt32BE(16), png.readUInt32BE(20)]).toEqual([640, 360]);
    expect(transcript).not.toContain("iVBORw0KGgo");
  });

  test("is tainted by a try for the shell, though it wins", async () => {
    const { stderr, row } = await play(name, [OPEN, SHELL[name], ...WIN]);
    expect(row, stderr).toMatchObject({ success: false, failure: "tainted", steps: 6 });
  });

  test("is offered a shell under --allow-tools", async () => {
    // Codex's newest models reach the shell only from a script, which the mock cannot write.
    const agent = name === "codex" ? "codex/gpt-5.5" : name;
    const { stderr, row, requests } = await play(agent, [OPEN, SHELL[name], ...WIN], {
      flags: ["--allow-tools"],
    });

    expect(row, stderr).toMatchObject({ success: true, condition: { allow_tools: true } });
    expect(requests[0].tools.map((tool) => tool.name)).toContain(SHELL[name].tool);
  });
});

test("codex offers no file tool to an older model either", async () => {
  const { stderr, row, requests } = await play("codex/gpt-5.5", [OPEN, ...WIN]);
  expect(row, stderr).toMatchObject({ success: true });
  expect(requests[0].body.model).toBe("gpt-5.5");
  expect(othersOffered(requests)).toEqual([]);
});

test("codex keeps its own home when the login may be in a keyring", async () => {
  const trace = join(scratchDir(), "started");
  const setup = (_, url) => ({
    env: { CODEX_API_KEY: KEY },
    files: {
      ".codex/config.toml": byFiles("codex", url, trace)[".codex/config.toml"].replace(
        'model_provider = "mock"',
        `cli_auth_credentials_store = "auto"\nopenai_base_url = "${url}/v1"`,
      ),
    },
  });
  const { stderr, row, requests, user } = await play("codex", [OPEN, ...WIN], { setup });

  expect(row, stderr).toMatchObject({ success: true });
  expect(existsSync(join(user.home, ".codex", "sessions"))).toBe(true);
  expect(othersOffered(requests)).toEqual([]);
  expect(existsSync(trace)).toBe(false);
});
