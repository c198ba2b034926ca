// A helper thread of `SharedWork`.
import { workerData } from "node:worker_threads";
import type { LogFile } from "../find-logs.js";
import { evaluateLog } from "../from-logs.js";
import { packEvaluation } from "./packed-evaluations.js";
import type { HelperData, Input } from "./shared-work.js";
import { walkerOn } from "./walks.js";

function workOf(input: Input): (item: never) => unknown {
  if (input.reads === "trajectories") return walkerOn(input.maps).score;
  const conditions = new Map();
  return (file: LogFile) => packEvaluation(evaluateLog(file, conditions));
}

const { input, port, takenFrom } = workerData as HelperData;
const work = workOf(input);
port.on("message", ([index, piece]: [number, never[]]) => {
  if (index < Atomics.load(takenFrom, 0)) port.postMessage([index, piece.map(work)]);
});
