import * as z from "zod";
import { type EpisodeFiles, NO_FILES } from "./episode-files.js";

const count = z.number().min(0);
/** A file from one character on. */
const PATCH = z.object({ from: count, text: z.string() });
const PROGRESS_MESSAGE = z.object({
  ticket: z.string(),
  worker: z.string(),
  /** A server that restarts from an old snapshot can hand one ticket out twice. This tells the two apart. */
  delivery: z.string(),
  log: PATCH,
  transcript: PATCH,
  /** In this delivery so far, so that a report which is lost or doubled miscounts nothing. */
  tokens: count,
  /** In the last report, which holds the files whole. Without it, the episode is under way. */
  outcome: z
    .discriminatedUnion("type", [
      z.object({ type: z.literal("ended") }),
      z.object({ type: z.literal("handed_back") }),
      z.object({ type: z.literal("failed"), message: z.string(), isInput: z.boolean() }),
    ])
    .optional(),
});

/** What a worker tells a run of one job. */
export type ProgressMessage = z.output<typeof PROGRESS_MESSAGE>;
export type JobResult = NonNullable<ProgressMessage["outcome"]>;
type Patches = Pick<ProgressMessage, "log" | "transcript">;

export function parseProgress(text: string): ProgressMessage | undefined {
  try {
    return PROGRESS_MESSAGE.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

/** What the other side needs, if it has `known`, to have `files`. */
export function patchesFor(files: EpisodeFiles, known: EpisodeFiles = NO_FILES): Patches {
  const patch = (name: keyof EpisodeFiles): Patches["log"] => {
    const from = files[name].startsWith(known[name]) ? known[name].length : 0;
    return { from, text: files[name].slice(from) };
  };
  return { log: patch("log"), transcript: patch("transcript") };
}

/** Undefined when a report before this one was lost. Both files move on or neither, so they stay in step. */
export function patched(known: EpisodeFiles, patches: Patches): EpisodeFiles | undefined {
  const apply = (name: keyof EpisodeFiles): string | undefined => {
    const { from, text } = patches[name];
    return from === 0 ? text : from === known[name].length ? known[name] + text : undefined;
  };
  const [log, transcript] = [apply("log"), apply("transcript")];
  return log === undefined || transcript === undefined ? undefined : { log, transcript };
}
