import { serve } from "../support/client.js";

export const HOSTILE_WORDS = "=1+1 </script><script>alert(1)</script> \x1b[31m (a.b)\nStep 9: no error";

const hall = (id) => ({ id, rows: ["....."], start: [0, 0], goal: "G", tasks: { G: { at: [4, 0] } } });

const said = (text, reasoning = "") => ({ text, reasoning });
/** By episode and step. */
export const SAID = [
  [
    said("Off I go."),
    said("", "Back and forth."),
    said("", "Back and forth."),
    said(HOSTILE_WORDS, "One.\n\nTwo."),
    said(""),
  ],
  [said("The other map, and back.")],
];

/** Two episodes, played in turn by a client that explains itself. Returns the folder of its log. */
export async function playWithReasons() {
  const { next, call, refusal, logDir } = await serve({
    maps: [hall("first"), hall("second")],
    args: ["--ask-why"],
  });
  const [first, second] = (await next({ count: 2 })).episodes.map(({ episode }) => episode);
  await call("move", { episode: first, direction: "right", reason: "Off I go." });
  await refusal("move", { episode: first, reason: "Refused." });
  await call("move", { episode: second, direction: "right", reason: "The other map, and back." });
  await call("submit_action_batch", {
    episode: first,
    actions: ["left", "right"],
    thought: "Back and forth.",
  });
  await call("move", {
    episode: first,
    direction: "up",
    reason: HOSTILE_WORDS,
    reasoning: "One.",
    thought: "Two.",
  });
  await call("move", { episode: first, direction: "right", reason: { not: "text" } });
  return logDir;
}
