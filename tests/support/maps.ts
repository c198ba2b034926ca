/** G is passed on the way to A, which it needs. */
export const RETURN_TRIP = {
  rows: ["....", ".###"],
  start: [0, 0],
  goal: "G",
  tasks: { G: { at: [1, 1], needs: [["A"]] }, A: { at: [3, 1] } },
};
export const RETURN_TRIP_SOLUTION = ["up", "right", "right", "right", "left", "left"];

/** Room to go left and right for as long as a test likes. */
export const CORRIDOR = {
  rows: ["......"],
  start: [0, 0],
  goal: "G",
  tasks: { G: { at: [5, 0] } },
  budget: 1_000_000,
};

export const ONE_STEP = { rows: [".."], start: [0, 0], goal: "G", tasks: { G: { at: [1, 0] } } };
