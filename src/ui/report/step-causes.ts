import { CAUSE_NAMES, type Cause } from "../../evaluate/diagnose/causes.js";
import type { EpisodeDiagnosis } from "../../evaluate/diagnose/diagnose.js";

/** An episode's causes as one letter a step, up to its last error. It packs far smaller than a list. */
export type StepCauses = string;

const NO_CAUSE = ".";
const letterOf = (cause: Cause): string => String.fromCharCode(97 + CAUSE_NAMES.indexOf(cause));

export function toStepCauses(errors: EpisodeDiagnosis["errors"]): StepCauses {
  let letters = "";
  for (const { step, cause } of errors)
    if (cause) letters = letters.padEnd(step - 1, NO_CAUSE) + letterOf(cause);
  return letters;
}

export function causeAt(letters: StepCauses, step: number): Cause | undefined {
  return CAUSE_NAMES.find((cause) => letterOf(cause) === letters[step - 1]);
}

export function hasCause(letters: StepCauses, cause: Cause): boolean {
  return letters.includes(letterOf(cause));
}

export function stepsWith(letters: StepCauses, cause: Cause): number[] {
  return Array.from(letters.matchAll(new RegExp(letterOf(cause), "g")), ({ index }) => index + 1);
}
