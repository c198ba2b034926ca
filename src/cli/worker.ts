import type { Command } from "commander";
import { type AgentSpec, createAgent, parseAgentSpec } from "../agents/registry.js";
import { wholeNumber } from "../common/number.js";
import { STOP_SIGNALS } from "../common/signals.js";
import { resolveSetup } from "../session/setup.js";
import { addExamples, say } from "./terminal.js";

const MAX_JOBS = 1024;

interface WorkerFlags {
  queue: string;
  agent?: string[];
  jobs: string;
  baseUrl?: string;
  extraBody?: string;
  allowTools?: boolean;
}

export function define(command: Command): void {
  command
    .description(
      'Play episodes that "forage run --queue" sends, until stopped. Keys stay in this environment.',
    )
    .requiredOption("--queue <url>", "the run's Redis or Valkey, as redis://HOST:PORT or rediss://…")
    .option(
      "--agent <agent>",
      "an agent that jobs may use, written as in the run; may be repeated (default: the baselines that take no number)",
      (agent, earlier: string[] = []) => [...earlier, agent],
    )
    .option("--jobs <n>", "episodes at once on this worker, for each agent", "1")
    .option("--base-url <url>", "the server of model:compatible, or another address for a named provider")
    .option("--extra-body <json>", "the run's --extra-body, if it holds a key or an address")
    .option("--allow-tools", "accept jobs in which an assistant uses its own shell, file and web tools here")
    .action(runWorker);
  addExamples(
    command,
    "forage worker --queue redis://127.0.0.1:6379",
    "forage worker --queue redis://127.0.0.1:6379 --agent model:openai/gpt-4.1 --jobs 16",
  );
}

async function runWorker({ queue, agent, jobs: jobsGiven, ...flags }: WorkerFlags): Promise<void> {
  const jobs = wholeNumber("--jobs", jobsGiven, 1, MAX_JOBS);
  const server = new (await import("../run/queue/queue-server.js")).QueueServer(queue);
  const agents = agent?.map(parseAgentSpec) ?? (await plainBaselines());
  // A missing key or program should stop the worker now, and not someone's run later.
  const { condition } = resolveSetup({});
  for (const spec of agents) await (await createAgent(spec, flags, condition)).check?.();

  const { work } = await import("../run/queue/worker.js");
  const stop = new AbortController();
  for (const signal of STOP_SIGNALS) process.on(signal, () => stop.abort());
  await work(server, { agents, flags, jobs, stop: stop.signal, tell: say });
  // With the queue's server away, its library would wait for it for ever.
  process.exit();
}

async function plainBaselines(): Promise<AgentSpec[]> {
  const { PLAIN_BASELINES } = await import("../agents/baselines/catalog.js");
  return PLAIN_BASELINES.map((name) => parseAgentSpec(`baseline:${name}`));
}
