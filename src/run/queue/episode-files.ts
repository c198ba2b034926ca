import { existsSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { causeOf, InputError, JobError } from "../../common/errors.js";
import { endedLines, OWNER_ONLY } from "../../common/json-lines.js";
import type { Episode } from "../../log/episode.js";
import { logPath, transcriptPathOf } from "../../log/location.js";
import { readLog } from "../../log/reader.js";
import { mapHash } from "../../suite/identity.js";
import type { Job } from "../job.js";

/** All that an episode leaves behind. Only contents travel: each side names the files by the job's session. */
export interface EpisodeFiles {
  log: string;
  transcript: string;
}

export const NO_FILES: EpisodeFiles = { log: "", transcript: "" };

/** Whole lines only, since another process may be writing. */
export function readFiles(logDir: string, { session }: Job): EpisodeFiles {
  const read = (path: string): string => (existsSync(path) ? endedLines(path).toString() : "");
  return { log: read(logPath(logDir, session)), transcript: read(transcriptPathOf(logDir, session)) };
}

/**
 * Puts files from another machine in place, each whole or not at all, and returns their episode.
 * Throws an `InputError`, and changes nothing, unless the log is a true one of this very job.
 */
export function acceptFiles(
  logDir: string,
  job: Job,
  { log, transcript }: EpisodeFiles,
): Episode | undefined {
  if (log === "") return undefined;
  const path = logPath(logDir, job.session);
  const draft = join(logDir, `.${job.session}.tmp`);
  try {
    writeFileSync(draft, log, { mode: OWNER_ONLY });
    const episode = episodeOf(draft, job);
    if (!episode) return undefined;
    // The log goes first: a model can catch up with a log that is ahead of its transcript, but not the reverse.
    renameSync(draft, path);
    if (transcript !== "") {
      writeFileSync(draft, transcript, { mode: OWNER_ONLY });
      renameSync(draft, transcriptPathOf(logDir, job.session));
    }
    return episode;
  } catch (error) {
    throw error instanceof InputError ? error : new JobError(`${path} cannot be written: ${causeOf(error)}.`);
  } finally {
    rmSync(draft, { force: true });
  }
}

/** Undefined if the log was cut short before its map. */
function episodeOf(path: string, job: Job): Episode | undefined {
  const { history } = readLog(path);
  if (!history?.episodes[0]) return undefined;
  const { session, agent, condition, seed, replicate, suite } = history.header;
  const isThisJob = isDeepStrictEqual(
    [session, agent, condition, seed, replicate, suite.size, history.episodes.map(({ dealt }) => dealt.hash)],
    [job.session, job.agent.label, job.condition, job.seed, job.replicate, 1, [mapHash(job.map)]],
  );
  if (!isThisJob) throw new InputError("it is the log of another episode.");
  return history.episodes[0];
}
