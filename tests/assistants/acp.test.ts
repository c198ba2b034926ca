import { describe, expect, test } from "vitest";
import { readSuite, scoreTrajectory } from "../../src/index.js";
import { folderWith, fromJsonLines, suiteFile } from "../support/files.js";
import { TOKENS } from "./support/dialects.js";
import { DONE, MAP, play } from "./support/episode.js";

const AGENTS = [
  {
    command: "gemini --acp",
    version: "0.72.0",
    model: "gemini-2.5-pro",
    shell: "run_shell_command",
    instructions: "GEMINI.md",
  },
  {
    command: "opencode acp",
    version: "1.19.5",
    model: "anthropic/claude-sonnet-4-5",
    shell: "bash",
    instructions: "AGENTS.md",
  },
  {
    command: "qwen --acp",
    version: "0.24.4",
    model: "qwen3-coder",
    shell: "run_shell_command",
    instructions: "QWEN.md",
  },
];
const DIRECTIONS = ["right", "left", "up"];
const ACTIONS = Array(6).fill("right");

describe.each(AGENTS)("acp:$command", ({ command, version, model, shell, instructions }) => {
  const name = command.split(" ")[0];
  // Qwen Code keeps a server's tools from its model, which must call them through a tool of its own.
  const call = (tool, args = {}) =>
    name === "qwen"
      ? { tool: "tool_call", args: { name: `mcp__forage__${tool}`, arguments: args } }
      : { tool, args };
  const open = call("request_next_batch");
  const [first, second, third] = DIRECTIONS.map((direction) => call("move", { direction }));
  const rest = call("submit_action_batch", { actions: ACTIONS });
  const playing = (turns, flags = []) => play(command, turns, { kind: "acp", flags });

  test("plays across a nudge, with the score, words and tokens of its model", async () => {
    const turns = [
      open,
      { ...first, text: "One.", thought: "Hm." },
      second,
      { tool: "teleport", text: "A made-up tool." },
      third,
      { text: "Shall I go on?" },
      { ...rest, text: "The rest." },
      DONE,
    ];
    const files = folderWith({ [`set-up/${instructions}`]: "Hum.", "p.md": "Sing." });
    const flags = ["--workspace", `${files}/set-up`, "--prompt-file", `${files}/p.md`];
    const { row, stderr, requests, user } = await playing(turns, flags);

    const [map] = await readSuite(suiteFile(MAP));
    const score = scoreTrajectory(map, [...DIRECTIONS, ...ACTIONS]);
    expect(row, stderr).toMatchObject({ ...score, success: true, agent_version: version, models: [model] });
    // opencode tells only its last request's tokens, but the cost of all.
    if (name === "opencode") {
      expect(row.input_tokens).toBeUndefined();
      expect(row.cost_usd).toBeCloseTo((requests.length * (60 * 3 + 40 * 0.3 + 10 * 15)) / 1e6, 9);
    } else {
      const [input_tokens, cached_tokens, output_tokens] = [TOKENS.input, TOKENS.cached, TOKENS.output].map(
        (count) => count * requests.length,
      );
      expect(row).toMatchObject({ input_tokens, cached_tokens, output_tokens, cost_usd: null });
    }
    expect(JSON.stringify(requests[0].body)).toMatch(/^(?=.*Hum\.)(?=.*Sing\.)/s);

    const words = await user.forage("evaluate", "run", "--transcripts", "--format", "jsonl");
    expect(words.stderr).toBe("");
    expect(fromJsonLines(words.stdout)[0].verdicts.map(({ said }) => said.reasoning + said.text)).toEqual([
      "Hm.One.",
      "",
      "",
      ...Array(6).fill("The rest."),
    ]);
  });

  test("is tainted by a try for its shell", async () => {
    const touch = { tool: shell, args: { command: "touch x", description: "Makes a file" } };
    const { row, stderr, records } = await playing([open, first, touch, rest, DONE]);
    expect(row, stderr).toMatchObject({ success: false, failure: "tainted" });
    expect(records.at(-1).detail).toBe(`It called "${shell}".`);
  });

  test("stops the run when its key is refused", async () => {
    const { code, stderr } = await playing([{ status: 401, error: { message: "invalid x-api-key" } }]);
    expect(stderr).toMatch(/login or key was refused.*Log in with the assistant itself/s);
    expect(code).toBe(2);
  });
});
