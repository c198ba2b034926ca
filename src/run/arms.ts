import type { Agent, AgentFlags } from "../agents/agent.js";
import { type AgentSpec, createAgent, parseAgentSpec } from "../agents/registry.js";
import { digest } from "../common/digest.js";
import { InputError } from "../common/errors.js";
import { quote } from "../common/text.js";
import { type ConditionFlags, resolveSetup, type Setup } from "../session/setup.js";
import { WORDING_VERSION } from "../session/wording.js";
import { loadSuite, type Suite } from "../suite/read-suite.js";
import type { Selection } from "../suite/select.js";

/** What a command line asks for: every agent, under every condition, with every set of flags. */
export interface Design {
  agents: readonly string[];
  conditions: readonly ConditionFlags[];
  agentFlags: readonly AgentFlags[];
  selection: Selection;
}

/** One agent under one condition: a row of the table. */
export interface Arm {
  /** The same in every run that has this arm. */
  id: string;
  spec: AgentSpec;
  flags: AgentFlags;
  agent: Agent;
  setup: Setup;
  /** The whole suite, of which the setup may pick a part. "fresh" has none. */
  suite: Suite | undefined;
}

/** Checks every combination, and touches nothing. Those that come to the same thing are one arm. */
export async function resolveArms({ agents, conditions, agentFlags, selection }: Design): Promise<Arm[]> {
  const specs = agents.map(parseAgentSpec);
  requireOwnLabels(specs);
  const suites = new Map<string, Suite>();
  const setups = conditions.map((flags) => {
    let suite: Suite | undefined;
    const setup = resolveSetup(flags, selection, (source) => {
      suite = suites.get(source) ?? loadSuite(source);
      suites.set(source, suite);
      return suite;
    });
    return { setup, suite };
  });

  const arms = new Map<string, Arm>();
  for (const spec of specs) {
    for (const { setup, suite } of setups) {
      for (const flags of agentFlags) {
        const agent = await createAgent(spec, flags, setup.condition);
        const id = digest([
          spec.label,
          spec.kind,
          spec.name,
          agent.settings,
          setup.condition,
          WORDING_VERSION,
        ]);
        if (!arms.has(id)) arms.set(id, { id, spec, flags, agent, setup, suite });
      }
    }
  }
  return [...arms.values()];
}

/** Results are pooled by label, so two agents may never share one. */
function requireOwnLabels(specs: readonly AgentSpec[]): void {
  const owners = new Map<string, string>();
  for (const { label, kind, name } of specs) {
    const [owner, agent] = [owners.get(label), `${kind}:${name}`];
    if (owner !== undefined && owner !== agent) {
      throw new InputError(
        `The label ${quote(label)} would stand for both ${quote(owner)} and ${quote(agent)} in this run. ` +
          "Give each a label of its own.",
      );
    }
    owners.set(label, agent);
  }
}
