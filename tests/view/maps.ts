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
