import type { Commands } from "./main.js";

export const COMMANDS: Commands = {
  serve: () => import("./serve.js"),
  play: () => import("./play.js"),
  evaluate: () => import("./evaluate.js"),
  diagnose: () => import("./diagnose.js"),
  compare: () => import("./compare.js"),
  report: () => import("./report.js"),
  replay: () => import("./replay.js"),
  export: () => import("./export.js"),
  run: () => import("./run/run.js"),
  worker: () => import("./worker.js"),
  generate: () => import("./generate.js"),
  config: () => import("./config.js"),
};

/** Commands that are started so often that each is also built as one file, which loads in a single read. */
export const QUICK_STARTS: readonly string[] = ["serve", "evaluate"];
