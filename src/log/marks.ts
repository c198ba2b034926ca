import type { JsonObject } from "../common/json.js";

/** Ways in which an episode was not quite what its condition says. It still counts, and every table says so. */
export const MARKS = {
  prompt_truncated: "the server dropped part of the conversation",
  other_model: "another model answered than was asked for",
  reasoned_when_off: "the model reasoned despite --reasoning off",
  setting_dropped: "a setting did not reach the model",
  oversized_reply: "a reply passed the 40 kB that clients keep",
};

export type Mark = keyof typeof MARKS;

/** What an episode's notes say of who really played it, and how. */
export interface Provenance {
  /** The models that answered. */
  models?: string[];
  /** Of an assistant's program. */
  agent_version?: string;
  /** A later version may have written them, so any name goes. */
  marks?: string[];
}

export function provenanceIn(notes: readonly JsonObject[]): Provenance {
  if (notes.length === 0) return {};
  const texts = (pick: (note: JsonObject) => unknown): string[] => [
    ...new Set(notes.flatMap(pick).filter((text) => typeof text === "string")),
  ];
  const models = texts((note) => note.models);
  const version = texts((note) => note.version).at(-1);
  // Release 0.1.0 noted its one mark under a key of its own.
  const marks = texts((note) => (note.reasoned_when_off ? "reasoned_when_off" : note.mark));
  return {
    ...(models.length > 0 && { models }),
    ...(version !== undefined && { agent_version: version }),
    ...(marks.length > 0 && { marks }),
  };
}
