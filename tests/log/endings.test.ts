import { expect, test } from "vitest";
import { endedBy, endingOfAttempt, INTERRUPTED, isLimit, PLAYED_OUT } from "../../src/log/endings.js";

const CHECKED = { agent_settings: { allow_tools: false } };
const TAINTED = endedBy("tainted");
const FROM_THE_FUTURE = { reason: "solar_flare", fault: true };

test.each([
  ["an open episode was interrupted", { status: "open" }, {}, undefined, INTERRUPTED],
  ["a win stands", { status: "success" }, {}, undefined, PLAYED_OUT],
  ["an assistant's win waits for its review", { status: "success" }, CHECKED, undefined, INTERRUPTED],
  ["a review that finds nothing lets it stand", { status: "success" }, CHECKED, () => undefined, PLAYED_OUT],
  ["a review may fail it", { status: "success" }, CHECKED, () => TAINTED, TAINTED],
  [
    "a logged ending is kept, whatever it is",
    { ending: FROM_THE_FUTURE },
    {},
    () => TAINTED,
    FROM_THE_FUTURE,
  ],
])("after a kill, %s", (_, episode, header, review, ending) => {
  expect(endingOfAttempt(episode, header, review)).toEqual(ending);
});

test("only a known limit is one", () => {
  expect(["timeout", "no_action", "solar_flare", "constructor", undefined].filter(isLimit)).toEqual([
    "timeout",
  ]);
});
