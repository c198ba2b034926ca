// An agent's words, step by step. The report's page bundles this file, so it uses nothing of Node.

/** The agent's words in the turn that made a step. Each is empty if there were none. */
export interface Said {
  text: string;
  reasoning: string;
}

/** Words, and the run of steps that they were said for. */
export interface Remark extends Said {
  first: number;
  last: number;
}

export const SILENCE: Said = { text: "", reasoning: "" };

/** `remarks` are in the order of their steps. */
export function remarkAt(remarks: readonly Remark[], step: number): Remark | undefined {
  let [low, high] = [0, remarks.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (remarks[middle]!.last < step) low = middle + 1;
    else high = middle;
  }
  const remark = remarks[low];
  return remark && remark.first <= step ? remark : undefined;
}

/** The parts that hold words, in the order in which a model writes them, and what every view calls them. */
export function partsOf({ text, reasoning }: Said): { label: string; words: string }[] {
  return [
    { label: "Reasoned", words: reasoning },
    { label: "Said", words: text },
  ].filter(({ words }) => words !== "");
}

/** Pieces of speech as one text, with none of them twice. */
export function joined(pieces: readonly unknown[]): string {
  const texts = pieces.flatMap((piece) => (typeof piece === "string" && piece.trim()) || []);
  return [...new Set(texts)].join("\n\n");
}

/** The remarks that hold a text, whatever its case. */
export function searchRemarks(remarks: readonly Remark[], wanted: string): Remark[] {
  const pattern = patternOf(wanted);
  return pattern
    ? remarks.filter(({ text, reasoning }) => pattern.test(text) || pattern.test(reasoning))
    : [];
}

/** What finds a text that someone typed. Splitting by it keeps the matches. */
export function patternOf(wanted: string): RegExp | undefined {
  const literal = wanted.trim().replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return literal ? new RegExp(`(${literal.replace(/\s+/g, "\\s+")})`, "i") : undefined;
}
