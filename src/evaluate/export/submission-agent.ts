import type { JsonObject } from "../../common/json.js";
import { PRODUCT_VERSION } from "../../common/package.js";
import { counted } from "../../common/text.js";
import type { ScoredEpisode } from "../row.js";

/** A baseline has none of these. */
const MODEL_SETTINGS = ["model", "assistant", "command"];
const DECODING_SETTINGS = ["temperature", "reasoning", "max_output_tokens", "extra_body"];

/** A submission's `run.agent`, as far as logs can tell it. */
export function describeAgent(episodes: readonly ScoredEpisode[]): JsonObject {
  const { row } = episodes[0]!;
  const { budget_factor: _, ...configuration } = row.condition;
  // Only a runner's own agents are known to start each episode afresh.
  const wasRun = episodes.every(({ planned }) => planned && "all" in planned);
  const isModel = wasRun
    ? MODEL_SETTINGS.some((key) => key in configuration)
    : configuration.player !== "human";
  const decoding = DECODING_SETTINGS.filter((key) => configuration[key] != null);
  const restarts = episodes.filter((episode) => episode.row.attempt).length;
  const history = configuration.history ?? "all";
  const prompt = `forage's rules, wording ${configuration.wording}, strategy ${configuration.strategy}.`;
  const unseen = "Set by the agent, which ran outside forage.";
  return {
    description: `${row.agent}, scored by forage ${PRODUCT_VERSION} and not by the benchmark's own package.`,
    source_url: null,
    revision: wasRun ? `forage ${PRODUCT_VERSION}` : row.agent,
    configuration,
    model: isModel ? String(configuration.model ?? row.agent) : null,
    prompt: isModel ? (wasRun ? prompt : unseen) : null,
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
}

function decodingOf(keys: string[], settings: JsonObject, otherwise: string): JsonObject | string {
  return keys.length === 0 ? otherwise : Object.fromEntries(keys.map((key) => [key, settings[key]]));
}
