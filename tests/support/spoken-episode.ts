// One episode for an assistant's mock, with every way for words to land on the wrong step.

const speaking = (name) => ({ text: `Text of ${name}.`, thought: `Thought of ${name}.` });
const move = (direction, more = {}) => ({ tool: "move", args: { direction, ...more } });
const batch = (...actions) => ({ tool: "submit_action_batch", args: { actions } });

export const SPOKEN_TURNS = [
  { tool: "request_next_batch", ...speaking("the opening") },
  { ...move("right"), ...speaking("a move") },
  { tool: "probe_batch", args: { queries: ["map"] }, ...speaking("a probe") },
  move("right"),
  { ...move("left"), more: [move("right", { reason: "A reason." })], ...speaking("two calls") },
  { tool: "teleport", ...speaking("a made-up tool") },
  move("right"),
  { tool: "move", ...speaking("a call with no direction") },
  { ...move("right", { episode: "nobody.9" }), ...speaking("a wrong handle") },
  { ...batch("left", "down", "right"), ...speaking("a batch into a wall") },
  { tool: "calculator", args: { expression: "1+1" }, more: [move("right")], ...speaking("a sum and a move") },
  speaking("a pause"),
  { ...batch("right", "right", "right"), thought: "Thought after the nudge." },
  { text: "Done." },
];

const said = (name) => ({ text: `Text of ${name}.`, reasoning: `Thought of ${name}.` });
export const SILENCE = { text: "", reasoning: "" };

/** By step. */
export const SPOKEN_WORDS = [
  said("a move"),
  SILENCE,
  said("two calls"),
  { ...said("two calls"), text: "Text of two calls.\n\nA reason." },
  SILENCE,
  ...Array(2).fill(said("a batch into a wall")),
  said("a sum and a move"),
  ...Array(3).fill({ text: "", reasoning: "Thought after the nudge." }),
];
