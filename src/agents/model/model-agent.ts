import type { AgentFactory } from "../agent.js";
import { Model } from "./model.js";
import { resolveOptions, settingsOf } from "./options.js";
import { playEpisode } from "./play.js";

export const createModelAgent: AgentFactory = (name, flags, condition) => {
  const options = resolveOptions(name, flags, condition);
  return {
    settings: settingsOf(options, condition),
    // Starting again would favour short, successful episodes.
    afterInterruption: "continue",
    // Keys are read only where episodes are played: a dry run or a queue's coordinator needs none.
    check: async () => void (await Model.load(options)),
    play: async (seat, signal) => playEpisode(await Model.load(options), seat, signal),
  };
};
