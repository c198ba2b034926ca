import type { Agent } from "../agents/agent.js";
import { type AgentSpec, agentName, createAgent } from "../agents/registry.js";
import { digest } from "../common/digest.js";
import { atPlace, InputError } from "../common/errors.js";
import { groupBy } from "../common/group-by.js";
import type { JsonObject } from "../common/json.js";
import { quote } from "../common/text.js";
import {
  AGENT_SETTINGS,
  ALL_SETTINGS,
  type Condition,
  circumstancesOf,
  effectOf,
  type Flags,
  type NamedSetting,
  SESSION_SETTINGS,
  type SettingName,
} from "../conditions/condition.js";
import type { Circumstances, Given } from "../conditions/setting.js";
import { resolveSetup, type Setup } from "../session/setup.js";
import { WORDING_VERSION } from "../session/wording.js";
import { FRESH, loadSuite, type Suite } from "../suite/read-suite.js";
import type { Selection } from "../suite/select.js";

const MAX_COMBINATIONS = 10_000;

/** The settings that were given, each with one value or a list of them. */
export type Sweep = { readonly [Name in SettingName]?: Given | readonly Given[] };

/** What is asked of some agents: each of them, under every combination of the settings. */
export interface Design extends Amounts {
  agents: readonly AgentSpec[];
  sweep: Sweep;
  selection: Selection;
  /** Where it was written, if not on the command line. */
  place?: string;
}

interface Amounts {
  repeats: number;
  /** How many episodes to play at once. By default, a baseline on each core, and one of any other agent. */
  jobs?: number;
}

/** One agent under one condition: a row of the table. */
export interface Arm extends Amounts {
  id: string;
  spec: AgentSpec;
  /** The agent's settings that were given, and that its kind reads. */
  flags: Flags;
  agent: Agent;
  circumstances: Circumstances;
  setup: Setup;
  /** The whole suite, of which the setup may pick a part. "fresh" has none. */
  suite: Suite | undefined;
}

/** Checks every combination, and touches nothing. Those that resolve to one condition are one arm. */
export async function resolveArms(designs: readonly Design[]): Promise<Arm[]> {
  requireOwnLabels(designs.flatMap(({ agents }) => agents));
  const load = suiteLoader();
  const arms = new Map<string, Arm>();
  for (const design of designs) {
    try {
      for (const arm of await armsOf(design, load)) if (!arms.has(arm.id)) arms.set(arm.id, arm);
    } catch (error) {
      throw atPlace(error, design.place);
    }
  }
  return [...arms.values()];
}

/** A `loadSuite` that reads each source once, however many arms share it. */
export function suiteLoader(): typeof loadSuite {
  const suites = new Map<string, Suite>();
  return (source) => {
    if (!suites.has(source)) suites.set(source, loadSuite(source));
    return suites.get(source)!;
  };
}

/** The same in every run that has this arm. */
export function armIdOf(
  { label, kind, name }: AgentSpec,
  settings: JsonObject,
  condition: Condition,
  wording = WORDING_VERSION,
): string {
  return digest([label, kind, name, settings, condition, wording]);
}

async function armsOf(
  { agents, sweep, selection, repeats, jobs }: Design,
  load: typeof loadSuite,
): Promise<Arm[]> {
  const count = ALL_SETTINGS.reduce((all, { name }) => all * [sweep[name]].flat().length, 1);
  if (count > MAX_COMBINATIONS) {
    throw new InputError(
      `The lists make ${count} combinations, and the limit is ${MAX_COMBINATIONS}. Shorten them.`,
    );
  }

  const setups = combinations(sweep, SESSION_SETTINGS).map((flags) => {
    let suite: Suite | undefined;
    const setup = resolveSetup(flags, selection, (source) => {
      suite = load(source);
      return suite;
    });
    return { setup, suite };
  });

  const arms: Arm[] = [];
  for (const spec of agents) {
    const read = AGENT_SETTINGS.filter(({ readers }) => readers.includes(spec.kind));
    for (const { setup, suite } of setups) {
      for (const flags of combinations(sweep, read)) {
        const agent = await createAgent(spec, flags, setup.condition);
        const id = armIdOf(spec, agent.settings, setup.condition);
        const circumstances = circumstancesOf(spec.kind, flags, setup.condition);
        arms.push({ id, spec, flags, agent, circumstances, setup, suite, repeats, jobs });
      }
    }
  }
  return arms;
}

/** Of arms that would send an agent the same, keeps those that a folder has begun, or else the first. */
export function withoutRepeats(arms: readonly Arm[], begun: readonly { id: string }[]): Arm[] {
  const ids = new Set(begun.map(({ id }) => id));
  const alike = groupBy(arms, ({ spec, agent, setup, circumstances }) =>
    digest([spec, agent.settings, effectOf(setup.condition, circumstances)]),
  );
  for (const same of alike) if (!same.some(({ id }) => ids.has(id))) ids.add(same[0]!.id);
  return arms.filter(({ id }) => ids.has(id));
}

/** Whether `--seed` changes its maps or its play. */
export function isSeeded({ agent, setup }: Arm): boolean {
  return agent.isSeeded === true || setup.condition.suite === FRESH;
}

/** One value for each of these settings that was given, in every way. */
export function combinations(sweep: Sweep, settings: readonly NamedSetting[]): Flags[] {
  let found: Flags[] = [{}];
  for (const { name } of settings) {
    if (sweep[name] === undefined) continue;
    found = found.flatMap((chosen) => [sweep[name]].flat().map((value) => ({ ...chosen, [name]: value })));
  }
  return found;
}

/** Results are pooled by label, so two agents may never share one. */
function requireOwnLabels(specs: readonly AgentSpec[]): void {
  const owners = new Map<string, string>();
  for (const spec of specs) {
    const { label } = spec;
    const [owner, agent] = [owners.get(label), agentName(spec)];
    if (owner !== undefined && owner !== agent) {
      throw new InputError(
        `The label ${quote(label)} would stand for both ${quote(owner)} and ${quote(agent)} in this run. ` +
          "Give each a label of its own.",
      );
    }
    owners.set(label, agent);
  }
}
