import type { Command } from "commander";
import { type AgentSpec, createAgent, parseAgentSpec } from "../agents/registry.js";
import { collect } from "../common/flag-values.js";
import { STOP_SIGNALS } from "../common/signals.js";
import { AGENT_SETTINGS, resolveCondition } from "../conditions/condition.js";
import { combinations, type Sweep } from "../run/arms.js";
import { addWorkerFlags, jobsOf, kindsOf } from "./setting-flags.js";
import { addExamples, say, warn } from "./terminal.js";

interface WorkerFlags extends Sweep {
  queue: string;
  agent?: string[];
  jobs: string;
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
      collect,
    )
    .option("--jobs <n>", "episodes at once on this worker, for each agent", "1")
    .action(runWorker);
  addWorkerFlags(command);
  addExamples(
    command,
    "forage worker --queue redis://127.0.0.1:6379",
    "forage worker --queue redis://127.0.0.1:6379 --agent model:openai/gpt-4.1 --jobs 16",
  );
}

async function runWorker({ queue, agent, jobs: jobsGiven, ...flags }: WorkerFlags): Promise<void> {
  const jobs = jobsOf(jobsGiven);
  const server = new (await import("../run/queue/queue-server.js")).QueueServer(queue);
  const agents = agent?.map(parseAgentSpec) ?? (await plainBaselines());
  for (const setting of AGENT_SETTINGS) {
    if (flags[setting.name] === undefined || agents.some(({ kind }) => setting.readers.includes(kind)))
      continue;
    warn(`${setting.flag} changes nothing here: only ${kindsOf(setting)} read it.`);
  }
  // A missing key or program should stop the worker now, and not someone's run later.
  const condition = resolveCondition({});
  for (const own of combinations(flags, AGENT_SETTINGS))
    for (const spec of agents) await (await createAgent(spec, own, condition)).check?.();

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
