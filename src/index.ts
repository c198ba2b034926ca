// Whatever is exported here must keep working in every later release.
export {
  type LiveEpisode,
  type LogScores,
  type MapInput,
  type PlayOptions,
  readSuite,
  scoreLogs,
  scoreTrajectory,
  startEpisode,
} from "./library.js";
export type { Score } from "./metric/score.js";
export type { Verdict } from "./metric/verdict.js";
export { type GenerateOptions, generateMap } from "./suite/generate/generate-map.js";
export type { ForageMap } from "./worlds/map.js";
export type { Observation } from "./worlds/observation.js";
