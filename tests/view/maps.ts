import { RETURN_TRIP } from "../support/maps.js";

/** The goal is met too early, so the way to it is up, right ×3, left ×2. */
export const ERRAND = {
  ...RETURN_TRIP,
  goal: "Gate",
  tasks: { Gate: { at: [1, 1], needs: [["Key"]] }, Key: { at: [3, 1] } },
  budget: 20,
};

/** Won by walking right twice. */
export const TWO_STEPS = {
  rows: ["..."],
  start: [0, 0],
  goal: "End",
  tasks: { End: { at: [2, 0] } },
  budget: 6,
};

export const WON_AT_START = { rows: [".."], start: [0, 0], goal: "Here", tasks: { Here: { at: [0, 0] } } };

/** An open field with the goal in the far corner. */
export const field = (side) => ({
  rows: Array(side).fill(".".repeat(side)),
  start: [0, 0],
  goal: "Far",
  tasks: { Far: { at: [side - 1, side - 1] } },
});

/** The Gate is found at step 2 and the Key at step 4, from which two steps to the left win. */
export const SLOPPY_ERRAND = ["up", "right", "right", "right", "up", "left", "right", "left", "left"];

/** Two steps to the right, and either way of opening the Gate lacks only the Key. */
export const TWO_WAYS = {
  rows: ["......"],
  start: [0, 0],
  goal: "Gate",
  tasks: {
    Coin: { at: [1, 0] },
    Gate: {
      at: [2, 0],
      needs: [
        ["Key", "Coin"],
        ["Key", "Map"],
      ],
    },
    Key: { at: [4, 0] },
    Map: { at: [0, 0] },
  },
};

/** The Gate is next to the start, and the Key at the far end of a corridor that no window holds. */
export const LONG_HALL = {
  rows: [".".repeat(40)],
  start: [0, 0],
  goal: "Gate",
  tasks: { Gate: { at: [1, 0], needs: [["Key"]] }, Key: { at: [39, 0] } },
  budget: 200,
};

/** With new ground on both sides, stepping to and fro is a stall, whose message is the longest. */
export const TWO_ENDS = {
  ...TWO_STEPS,
  rows: ["......."],
  start: [3, 0],
  tasks: { End: { at: [6, 0] } },
  budget: 20,
};
