import { agentOptions, agentSettings } from "../../conditions/condition.js";
import type { Agent, AgentFactory } from "../agent.js";
import { parseModelName } from "./options.js";
import { PROMPT_VERSION } from "./prompt.js";

export const createModelAgent: AgentFactory = (name, flags, condition) => {
  const options = { ...parseModelName(name), ...agentOptions("model", flags, condition) };
  // Keys and libraries are loaded only where episodes are played: a dry run or a queue's coordinator needs neither.
  const load = async (): Promise<Agent["play"]> => {
    const [{ Model }, { playEpisode }] = await Promise.all([import("./model.js"), import("./play.js")]);
    const model = await Model.load(options);
    return (context, signal) => playEpisode(model, context, signal);
  };
  return {
    settings: agentSettings("model", flags, condition, {
      model: `${options.provider}/${options.id}`,
      prompt_version: PROMPT_VERSION,
    }),
    billing:
      options.provider === "compatible"
        ? { url: options.baseUrl ?? process.env.FORAGE_BASE_URL, model: options.id }
        : { provider: options.provider, url: options.baseUrl, model: options.id },
    // Starting again would favour short, successful episodes.
    afterInterruption: "continue",
    check: async () => void (await load()),
    play: async (context, signal) => (await load())(context, signal),
  };
};
