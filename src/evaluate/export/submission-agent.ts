import type { JsonObject } from "../../common/json.js";
import { PRODUCT_VERSION } from "../../common/package.js";
import { counted } from "../../common/text.js";
import type { ScoredEpisode } from "../row.js";
import { recordedPrompt } from "./submission-prompt.js";

/** A baseline has none of these. */
const MODEL_SETTINGS = ["model", "assistant", "command"];
const DECODING_SETTINGS = ["temperature", "reasoning", "max_output_tokens", "extra_body"];

/** A submission's `run.agent`, as far as logs can tell it, and what its author should know before sending it. */
export function describeAgent(episodes: readonly ScoredEpisode[]): { agent: JsonObject; warnings: string[] } {
  const { row } = episodes[0]!;
  const { budget_factor: _, ...configuration } = row.condition;
  const { wasRun, isModel } = kindOf(episodes);
  const decoding = DECODING_SETTINGS.filter((key) => configuration[key] != null);
  const restarts = episodes.filter((episode) => episode.row.attempt).length;
  const history = configuration.history ?? "all";
  const prompt = recordedPrompt(episodes);
  const lost = `Not recorded: forage's rules, wording ${configuration.wording}, strategy ${configuration.strategy}.`;
  const departures = wasRun && isModel ? departuresOf(configuration) : [];
  const departure = `It departs from the leaderboard's protocol: ${departures.join("; ")}.`;
  const unseen = "Set by the agent, which ran outside forage.";
  const scorer = `${row.agent}, scored by forage ${PRODUCT_VERSION} and not by the benchmark's own package.`;
  const agent = {
    description: departures.length > 0 ? `${scorer} ${departure}` : scorer,
    source_url: null,
    revision: wasRun ? `forage ${PRODUCT_VERSION}` : row.agent,
    configuration,
    model: isModel ? String(configuration.model ?? row.agent) : null,
    prompt: isModel ? (prompt ?? (wasRun ? lost : unseen)) : null,
    decoding: isModel
      ? decodingOf(decoding, configuration, wasRun ? "The provider's defaults." : unseen)
      : null,
    history_policy: wasRun
      ? `${history === "all" ? "All" : `The last ${history}`} turns of the episode.`
      : unseen,
    reset_policy: wasRun ? "Each episode is a new session, with a new agent that remembers nothing." : unseen,
    retry_policy: wasRun
      ? `No failure is played again. ${counted(restarts, "episode")} restarted after a provider's or a machine's fault.`
      : unseen,
    training_map_ids: [],
    development_map_ids: [],
  };
  const warnings = [
    departures.length > 0 && `This submission is not comparable with the leaderboard's rows. ${departure}`,
    isModel &&
      prompt === undefined &&
      'The leaderboard asks for the exact prompt, and these files do not hold it. Write it in "run.agent.prompt".',
  ];
  return { agent, warnings: warnings.filter((warning) => warning !== false) };
}

export function kindOf(episodes: readonly ScoredEpisode[]): { wasRun: boolean; isModel: boolean } {
  const { condition } = episodes[0]!.row;
  // Only a runner's own agents are known to start each episode afresh.
  const wasRun = episodes.every(({ planned }) => planned && "all" in planned);
  const isModel = wasRun ? MODEL_SETTINGS.some((key) => key in condition) : condition.player !== "human";
  return { wasRun, isModel };
}

/** How an agent that forage ran was asked otherwise than the authors ask a model. */
export function departuresOf(condition: JsonObject): string[] {
  const { protocol, preset, system_prompt, prompt_file, history, timeout } = condition;
  const ofModel = [
    preset !== "leaderboard" && "it was sent forage's observations (use --preset leaderboard)",
    !system_prompt && "it was told forage's rules (give the authors' as --system-prompt)",
    prompt_file != null && "--prompt-file added to its prompt",
    protocol !== "text" && "it answered with tool calls",
    typeof history === "number" && `it was sent only its last ${counted(history, "turn")}`,
  ];
  return [
    ...(protocol === undefined
      ? ["it played through forage's MCP tools, under a system prompt of its own"]
      : ofModel),
    timeout != null && `an episode failed after ${timeout} s`,
  ].filter((departure) => departure !== false);
}

function decodingOf(keys: string[], settings: JsonObject, otherwise: string): JsonObject | string {
  return keys.length === 0 ? otherwise : Object.fromEntries(keys.map((key) => [key, settings[key]]));
}
