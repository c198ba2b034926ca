import { chmodSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { scratchFile } from "../support/files.js";
import { TOKENS } from "./support/dialects.js";
import { DONE, moves, OPEN, play, WIN } from "./support/episode.js";
import { ASSISTANTS } from "./support/logins.js";
import { KEY } from "./support/user.js";

const OVERFLOWS = {
  claude: { type: "invalid_request_error", message: "prompt is too long: 250000 tokens > 200000 maximum" },
  codex: { code: "context_length_exceeded", message: "Your input exceeds the context window of this model." },
  gemini: {
    message: "The input token count (2000000) exceeds the maximum number of tokens allowed (1048576).",
  },
};
OVERFLOWS.opencode = OVERFLOWS.claude;

describe.each(ASSISTANTS)("%s", (name) => {
  test("stops the run on a bad key, and shows the key nowhere", async () => {
    const error = { type: "authentication_error", message: `Refused: ${KEY}` };
    const { code, stderr, transcript, records } = await play(name, [{ status: 401, error }]);

    expect(stderr).toContain("login or key was refused");
    expect(code).toBe(2);
    expect(stderr + transcript + JSON.stringify(records)).not.toContain(KEY);
  });

  test("stops the run on an unknown model", async () => {
    const error = { type: "not_found_error", message: "model: nonesuch" };
    const { code, stderr } = await play(name, [{ status: 404, error }]);
    expect(stderr).toContain("cannot use its model");
    expect(code).toBe(2);
  });

  test("fails by a context overflow, with its tokens counted", async () => {
    const { stderr, row } = await play(name, [
      OPEN,
      ...moves("right"),
      { status: 400, error: OVERFLOWS[name] },
    ]);
    expect(row, stderr).toMatchObject({ failure: "context_overflow", steps: 1 });
    expect(row.input_tokens).toBeGreaterThanOrEqual(2 * TOKENS.input);
  });

  // gh:earendil-works/pi/issues/4943
  test("fails by an overflow in another server's words", async () => {
    const error = { message: "Range of input length should be [1, 30720]" };
    const { stderr, row } = await play(name, [OPEN, ...moves("right"), { status: 400, error }]);
    expect(row, stderr).toMatchObject({ failure: "context_overflow" });
  });

  test("loses only the episode to an error that nobody knows", async () => {
    const error = { message: "The flux capacitor is misaligned." };
    const { code, stderr, row } = await play(name, [OPEN, ...moves("right"), { status: 400, error }]);
    expect([code, row.fault], stderr).toEqual([1, expect.stringMatching(/^(refused|provider_error)$/)]);
  });

  test("is not to blame for a provider that accepts a request and never answers", async () => {
    let played = { requests: [] };
    for (let seconds = 6; played.requests.length < 2; seconds *= 3) {
      played = await play(name, [OPEN, { hang: true }], { flags: ["--timeout", String(seconds)] });
    }
    expect(played.row, played.stderr).toMatchObject({ fault: "connection" });
  });

  test("is not to blame for a provider's filter", async () => {
    const finish = { claude: "refusal", codex: "content_filter", gemini: "SAFETY", opencode: "refusal" }[
      name
    ];
    const { stderr, row } = await play(name, [OPEN, { text: "", finish }]);
    expect(row, stderr).toMatchObject({ fault: "content_filter" });
  });

  test("is not to blame for a provider that stays down", async () => {
    const down = { status: 500, error: { type: "api_error", message: "Internal error" } };
    let played = { requests: [] };
    // A busy machine needs longer to get as far as a second try.
    for (let seconds = 12; played.requests.length < 3; seconds *= 3) {
      played = await play(name, [OPEN, down], { flags: ["--timeout", String(seconds)] });
    }
    expect(played, played.stderr).toMatchObject({ code: 1, row: { fault: "provider_error" } });
  });

  test("is stopped by --max-calls, with its tokens counted", async () => {
    const probe = { tool: "probe_batch", args: { queries: ["map"] } };
    const { stderr, row } = await play(name, [OPEN, probe], { flags: ["--max-calls", "8"] });
    expect(row, stderr).toMatchObject({ failure: "max_calls" });
    expect(row.input_tokens).toBeGreaterThanOrEqual(6 * TOKENS.input);
  });
});

// Gemini CLI reports it only of an answer with no text.
test.each(["claude", "codex", "opencode"])("%s fails by the output limit", async (name) => {
  const { stderr, row } = await play(name, [OPEN, { text: "Let me think", cutOff: true }]);
  expect(row, stderr).toMatchObject({ failure: "output_limit" });
});

test.each([
  ["output_limit", { text: "", cutOff: true }],
  ["no_action", { text: "" }],
  ["malformed_call", { text: "", finish: "MALFORMED_FUNCTION_CALL" }],
])("gemini's error event gives the failure %s", async (failure, turn) => {
  const { code, stderr, row } = await play("gemini", [OPEN, turn], { flags: ["--nudges", "1"] });
  expect([code, row.failure], stderr).toEqual([0, failure]);
});

test.each([
  ["claude/claude-sonnet-4-5", "claude-sonnet-4-5-20250929", undefined],
  ["claude/claude-sonnet-4-5", "claude-haiku-4-5", ["other_model"]],
  ["gemini/gemini-2.5-pro", "gemini-2.5-flash", ["other_model"]],
])("%s, answered by %s, has the marks %j", async (agent, model, marks) => {
  const { stderr, row } = await play(
    agent,
    [OPEN, ...WIN].map((turn) => ({ ...turn, model })),
  );
  expect([row.models, row.marks], stderr).toEqual([[model], marks]);
});

/** The real program, with its arguments changed by a line of shell. */
function bent(name, line) {
  const path = scratchFile(`bent-${name}`, `#!/bin/sh\n${line}\nexec ${name} "$@"\n`);
  chmodSync(path, 0o755);
  return path;
}

// gh:anthropics/claude-code/issues/88392, gh:openai/codex/issues/16685
test.each([
  ["claude", '[ "$1" = -p ] && set -- "$@" --disallowedTools mcp__forage', "listed none of forage's tools"],
  [
    "codex",
    'for a; do shift; case $a in *approval_mode*) a=mcp_servers.forage.default_tools_approval_mode=prompt;; esac; set -- "$@" "$a"; done',
    "kept its model's calls from forage",
  ],
])("%s is not to blame when it keeps forage's tools from its model", async (name, line, words) => {
  const { stderr, row } = await play(name, [OPEN, ...WIN], { flags: ["--program", bent(name, line)] });
  expect(row, stderr).toMatchObject({ fault: "no_tools" });
  expect(stderr).toContain(words);
});

test("opencode outlives six equal calls in one turn", async () => {
  const [first, ...more] = moves(...Array(6).fill("right"));
  const { stderr, row } = await play("opencode", [OPEN, { ...first, more }, DONE], {
    flags: ["--nudges", "0"],
  });
  expect(row, stderr).toMatchObject({ success: true });
});

test("opencode stops the run on a model that it does not list", async () => {
  const { code, stderr } = await play("opencode/anthropic/nonesuch", []);
  expect(stderr).toContain("Model not found: anthropic/nonesuch");
  expect(code).toBe(2);
});

test.each(ASSISTANTS)("%s with no login is refused before the run", async (name) => {
  const agent = name === "opencode" ? "opencode/anthropic/claude-sonnet-4-5" : name;
  const { code, stderr, records } = await play(agent, [], { setup: () => ({}) });
  expect(stderr).toContain(`${name} is not logged in. Run "${name}`);
  expect([code, records]).toEqual([2, undefined]);
});
