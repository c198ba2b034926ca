import { readFileSync } from "node:fs";
import { onTestFinished, vi } from "vitest";
import { EpisodeContext } from "../../../src/agents/episode-context.js";
import { createModelAgent } from "../../../src/agents/model/model-agent.js";
import { logPath } from "../../../src/log/location.js";
import { provenanceIn } from "../../../src/log/marks.js";
import { resolveSetup } from "../../../src/session/setup.js";
import { recordsOf, scratchDir, suiteFile } from "../../support/files.js";
import { startMockModel } from "../../support/mock-model.js";

export const KEY = "test-key-0123456789";

export const PROVIDERS = {
  compatible: { id: "vendor/small", keyVariable: "FORAGE_API_KEY", path: "/v1" },
  openai: { id: "gpt-5.1", keyVariable: "OPENAI_API_KEY", path: "/v1" },
  anthropic: { id: "claude-sonnet-4-5", keyVariable: "ANTHROPIC_API_KEY", path: "/v1" },
  google: { id: "gemini-3-flash", keyVariable: "GOOGLE_GENERATIVE_AI_API_KEY", path: "/v1beta" },
};

/** The mock passes G, activates A, and comes back. */
export const CORRIDOR = {
  rows: ["...."],
  start: [0, 0],
  goal: "G",
  tasks: { G: { at: [1, 0], needs: [["A"]] }, A: { at: [3, 0] } },
  budget: 20,
};
export const SOLUTION = ["right", "right", "right", "left", "left"];

export async function mockModel(options) {
  const mock = await startMockModel(options);
  onTestFinished(() => mock.close());
  return mock;
}

/** A model agent, its mock and one episode's context, all within this process. `flags` holds those of `run`. */
export async function table({
  provider = "compatible",
  id = PROVIDERS[provider].id,
  script = [],
  routes = {},
  flags = {},
  map = CORRIDOR,
} = {}) {
  const mock = await mockModel({ script, routes });
  const { keyVariable, path } = PROVIDERS[provider];
  vi.stubEnv(keyVariable, KEY);
  const warnings = [];
  const stderr = vi.spyOn(process.stderr, "write").mockImplementation((text) => warnings.push(text) > 0);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    stderr.mockRestore();
  });
  const setup = resolveSetup({ suite: suiteFile(map), ...flags });
  const logDir = scratchDir();
  const log = logPath(logDir, "episode");
  const { transcriptPath } = new EpisodeContext(logDir, "episode", setup);
  const records = (type) => recordsOf(log).filter((record) => record.type === type);
  const calls = () => records("call").filter(({ tool, repeat }) => tool !== "request_next_batch" && !repeat);

  /** Each time with a new agent and context, as a new process would have. */
  async function play({ signal = new AbortController().signal, ...more } = {}) {
    const allFlags = { baseUrl: `${mock.origin}${path}`, ...flags, ...more };
    const agent = createModelAgent(`${provider}/${id}`, allFlags, setup.condition);
    const context = new EpisodeContext(logDir, "episode", { ...setup, agent_settings: agent.settings });
    try {
      const ending = await agent.play(context, signal);
      const { status, usage, notes } = context.episode;
      return { ...ending, status, usage, notes, marks: [], ...provenanceIn(notes) };
    } finally {
      context.close();
    }
  }

  return {
    mock,
    requests: mock.requests,
    play,
    warnings,
    log,
    transcriptPath,
    calls,
    moves: () => calls().flatMap(({ steps = [] }) => steps.map(({ action }) => action)),
    stored: () => [log, transcriptPath].map((file) => readFileSync(file, "utf8")).join(""),
  };
}
