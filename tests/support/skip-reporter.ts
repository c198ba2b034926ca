import { REFERENCE } from "./reference.js";

/** Says which tests were skipped. Under FORAGE_NO_SKIPS, any that the reference data does not explain fails the run. */
export default class SkipReporter {
  onTestRunEnd(modules) {
    const skipped = modules.flatMap((module) => [...module.children.allTests("skipped")]);
    if (skipped.length === 0) return;
    console.log(
      "\nSkipped, for want of Chromium, tmux, LaTeX, a Redis server, FORAGE_REFERENCE or a POSIX system:",
    );
    for (const test of skipped) console.log(`  ${test.module.relativeModuleId}: ${test.fullName}`);
    const needsReference = (test) => !REFERENCE && /reference|authors'/i.test(test.fullName);
    if (process.env.FORAGE_NO_SKIPS && !skipped.every(needsReference)) {
      console.error("FORAGE_NO_SKIPS is set, so this run has failed.");
      process.exitCode = 1;
    }
  }
}
