import { InputError } from "../common/errors.js";
import { choose } from "../common/flag-values.js";
import { quote } from "../common/text.js";
import type { Condition, Flags } from "../conditions/condition.js";
import { AGENT_KINDS, type AgentKind } from "../conditions/setting.js";
import type { Agent, AgentFactory } from "./agent.js";

// Each kind is loaded when it is first used: the model libraries alone take longer than a baseline's run.
const FACTORIES: Record<AgentKind, () => Promise<AgentFactory>> = {
  baseline: async () => (await import("./baselines/baseline.js")).createBaseline,
  model: async () => (await import("./model/model-agent.js")).createModelAgent,
  assistant: async () => (await import("./assistant/assistant-agent.js")).createAssistant,
  acp: async () => (await import("./acp/acp-agent.js")).createAcpAgent,
  command: async () => (await import("./command/command-agent.js")).createCommandAgent,
};

/** `[LABEL=]KIND:NAME`, taken apart. */
export interface AgentSpec {
  /** What results call it: the label, or else `KIND:NAME`. */
  label: string;
  kind: AgentKind;
  name: string;
}

/** `KIND:NAME`, whatever its label. */
export function agentName({ kind, name }: Pick<AgentSpec, "kind" | "name">): string {
  return `${kind}:${name}`;
}

export function parseAgentSpec(text: string): AgentSpec {
  // A command may hold "=" itself, so text that starts with a kind has no label.
  const hasLabel = !new RegExp(`^(${AGENT_KINDS.join("|")}):`, "i").test(text) && text.includes("=");
  const whole = hasLabel ? text.slice(text.indexOf("=") + 1) : text;
  const label = hasLabel ? text.slice(0, text.indexOf("=")) : text;
  const colon = whole.indexOf(":");
  if (colon < 0 || colon === whole.length - 1 || label === "") {
    throw new InputError(
      `--agent cannot be ${quote(text)}. Use baseline:NAME, model:PROVIDER/ID, assistant:NAME, acp:COMMAND or command:PROGRAM, ` +
        "with an optional LABEL= in front.",
    );
  }
  const kind = choose("The kind in --agent", whole.slice(0, colon), AGENT_KINDS);
  // Another letter case names the same baseline, and must not make a second group of it.
  const name = kind === "baseline" ? whole.slice(colon + 1).toLowerCase() : whole.slice(colon + 1);
  return { label: hasLabel ? label : agentName({ kind, name }), kind, name };
}

export async function createAgent(
  { kind, name }: AgentSpec,
  flags: Flags,
  condition: Condition,
): Promise<Agent> {
  return (await FACTORIES[kind]())(name, flags, condition);
}
