import * as z from "zod";

// Each `error` completes the sentence "… must be".

const MAX_NAME_LENGTH = 200;
const MAX_BUDGET = 100_000_000;

export const nameField = z
  .string({ error: `text of 1 to ${MAX_NAME_LENGTH} characters` })
  .min(1)
  .max(MAX_NAME_LENGTH);

/** Ids are often numbered by the tools that write them. */
export const idField = z.preprocess((id) => (typeof id === "number" ? String(id) : id), nameField);

const POINT = { error: "a pair of whole numbers, [x, y]" };
export const pointField = z.tuple([z.int(POINT), z.int(POINT)], POINT);

const NEEDS = { error: 'a list of alternatives, such as [["A", "B"], ["C"]] for A and B, or C' };
export const needsField = z.array(z.array(z.string(NEEDS), NEEDS), NEEDS);

export const budgetField = z
  .int({ error: `a whole number of steps, up to ${MAX_BUDGET}` })
  .min(0)
  .max(MAX_BUDGET);

export const canaryField = z.union([z.string(), z.record(z.string(), z.string())], { error: "text" });
