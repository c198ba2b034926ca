import fc from "fast-check";
import { expect } from "vitest";
import { seeded } from "../support/arbitraries.js";

// A quick seeded slice by default. FORAGE_FUZZ_SECONDS=600 runs each target that long on new cases.
const SECONDS = Number(process.env.FORAGE_FUZZ_SECONDS ?? 0);
export const timeout = (SECONDS + 180) * 1000;

export async function fuzz(property, quickRuns) {
  if (SECONDS === 0) return fc.assert(property, seeded(quickRuns));
  let cases = 0;
  for (const until = Date.now() + SECONDS * 1000; Date.now() < until; cases += quickRuns) {
    await fc.assert(property, { numRuns: quickRuns });
  }
  console.log(`${expect.getState().currentTestName}: ${cases} cases`);
}

export const soupOf = (...pieces) => {
  const piece = fc.oneof(
    { arbitrary: fc.constantFrom(...pieces), weight: 12 },
    fc.string({ unit: "binary", maxLength: 3 }),
  );
  return fc.array(piece, { maxLength: 14 }).map((parts) => parts.join(""));
};
