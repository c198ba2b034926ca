import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CONNECT, installFake } from "../support/fake-program.js";
import { recordsOf } from "../support/files.js";
import { startMockModel } from "../support/mock-model.js";
import { withPicturesHashed } from "./pictures.js";

const MODEL = "--agent model:compatible/mock";
const HALL = "--map hall";

const INIT = ["print", { type: "system", subtype: "init", session_id: "talk-1", model: "some-model" }];
const RESULT = ["print", { type: "result", is_error: false, usage: { input_tokens: 10, output_tokens: 5 } }];
const REPORT = ["report", '{"input_tokens":3,"output_tokens":2}'];
const OPEN = ["call", "request_next_batch"];
const WIN = ["move", "right", "right"];

/**
 * The commands whose folders are stored. `stop` is the signal that interrupts one: at a model's request number
 * `at`, or in a program's second episode. `hasTwins` marks arms that send the same, and need be played only once.
 */
export const RUNS = {
  baselines: {
    flags:
      "--agent baseline:frontier_revisit --agent luck=baseline:random_walk --agent baseline:noisy:0.3:0.3 " +
      "--names given,symbolic --map pantry --seed 7",
  },
  "baselines-fresh": {
    flags: "--agent baseline:online_planner --suite fresh --seed 7 --limit 1 --repeats 2",
  },
  "baselines-voxel": { flags: "--agent baseline:frontier_revisit --world voxel" },
  "model-tools": {
    flags:
      `${MODEL} ${HALL} --strategy base,exploration --memory probe,summary --prompt-file advice.txt ` +
      '--extra-body {"top_k":3} --temperature 0.5 --max-output-tokens 500 --timeout 900 --max-calls 50',
    stop: "SIGKILL",
    at: 3,
  },
  "model-text": {
    flags: `${MODEL} --protocol text --memory none,probe --max-batch 1,32 --repeats 2 ${HALL}`,
    stop: "SIGKILL",
    at: 9,
    hasTwins: true,
  },
  "model-paper": { flags: `${MODEL} --preset paper --history 3 ${HALL} --repeats 2`, stop: "SIGINT", at: 1 },
  "model-voxel": {
    flags: `${MODEL} --world voxel --frames 1 ${HALL} --budget-factor 0.5 --repeats 2`,
    stop: "SIGKILL",
    at: 2,
  },
  "model-providers": {
    flags:
      "--agent model:anthropic/claude-sonnet-4-5 --agent model:openai/gpt-5.1 " +
      `--reasoning low --keep-reasoning --feedback step ${HALL} --repeats 2`,
    stop: "SIGINT",
    at: 3,
  },
  "model-google": {
    flags: `--agent model:google/gemini-3-flash --reasoning low ${HALL} --repeats 2`,
    stop: "SIGKILL",
    at: 1,
  },
  assistant: {
    flags: `--agent assistant:claude/some-model --nudges 1 ${HALL} --repeats 2`,
    acts: [INIT, CONNECT, OPEN, WIN, RESULT],
    stop: "SIGKILL",
  },
  command: {
    flags: `--agent mine=command:fake-agent --max-calls 50 ${HALL} --repeats 2`,
    acts: [CONNECT, OPEN, WIN, REPORT],
    stop: "SIGINT",
  },
};

/** Starts a build's command in `home`, with none of this machine's variables. */
export function startBuild(cli, home, args, variables = {}) {
  const { SystemRoot, ComSpec, PATHEXT } = process.env;
  const env = { SystemRoot, ComSpec, PATHEXT, HOME: home, USERPROFILE: home, ...variables };
  const child = spawn(process.execPath, [cli, ...args], {
    cwd: home,
    env,
    stdio: ["ignore", "pipe", "pipe"],
  });
  const textOf = async (stream) => (await stream.setEncoding("utf8").toArray()).join("");
  const done = Promise.all([once(child, "close"), textOf(child.stdout), textOf(child.stderr)]).then(
    ([[code], stdout, stderr]) => ({ code, stdout, stderr }),
  );
  return { child, done };
}

/** Gives a run's command in `home`, with its folder at `out`, and tells what it printed, sent and started. */
export async function playRun(cli, home, out, { flags, acts, stop, at }, { interrupt = false } = {}) {
  const bin = join(home, "bin");
  const diaryPath = join(bin, "diary");
  mkdirSync(bin, { recursive: true });
  writeFileSync(diaryPath, "");
  for (const name of ["claude", "fake-agent"]) installFake(bin, name);

  const mock = await startMockModel({
    script({ step }, index) {
      if (!interrupt || index !== at) return { id: step, reasoning: "Let me think." };
      child.kill(stop);
      return { fault: "hang" };
    },
  });
  const hanging = [...(acts ?? []).slice(0, acts?.indexOf(WIN)), ["move", "right"], ["hang"]];
  const { child, done } = startBuild(
    cli,
    home,
    [
      ...["run", "--out", out, "--format", "jsonl", "--jobs", "1", ...flags.split(" ")],
      ...(flags.includes("--suite") ? [] : ["--suite", "maps.jsonl"]),
      ...(flags.includes("model:")
        ? ["--base-url", flags.includes("google") ? `${mock.origin}/v1beta` : mock.url]
        : []),
    ],
    {
      PATH: bin,
      ANTHROPIC_API_KEY: "a-key-for-no-one",
      OPENAI_API_KEY: "a-key-for-no-one",
      GOOGLE_GENERATIVE_AI_API_KEY: "a-key-for-no-one",
      FAKE_ACTS: JSON.stringify(interrupt ? [acts, hanging] : [acts]),
      FAKE_DIARY: diaryPath,
    },
  );
  const diary = () => (existsSync(diaryPath) ? recordsOf(diaryPath) : []);
  const watch =
    interrupt && setInterval(() => diary().at(-1)?.hangs && !child.killed && child.kill(stop), 50);
  const result = await done;
  clearInterval(watch);
  await mock.close();
  return {
    ...result,
    requests: mock.requests.map(({ url, body }) => withPicturesHashed({ url, body })),
    starts: diary().filter(({ args }) => args).length,
  };
}
