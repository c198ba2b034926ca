import type { AgentFactory } from "../agent.js";
import { Model } from "./model.js";
import { resolveOptions, settingsOf } from "./options.js";
import { playEpisode } from "./play.js";

export const createModelAgent: AgentFactory = (name, flags, condition) => {
  const options = resolveOptions(name, flags, condition);
  // Keys are read only where episodes are played: a dry run or a queue's coordinator needs none.
  let loading: Promise<Model> | undefined;
  const load = (): Promise<Model> => {
    loading ??= Model.load(options);
    return loading;
  };
  return {
    settings: settingsOf(options, condition),
    // Starting again would favour short, successful episodes.
    afterInterruption: "continue",
    check: async () => void (await load()),
    play: async (seat, signal) => playEpisode(await load(), seat, signal),
  };
};
