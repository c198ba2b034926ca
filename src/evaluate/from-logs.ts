import { basename, dirname } from "node:path";
import { InputError } from "../common/errors.js";
import type { JsonObject } from "../common/json.js";
import { bytesIn } from "../common/paths.js";
import { byText } from "../common/text.js";
import { NotALogError } from "../log/check-record.js";
import { costOf } from "../log/cost.js";
import { endingOfAttempt, PLAYED_OUT } from "../log/endings.js";
import type { Episode } from "../log/episode.js";
import { MANIFEST_NAME } from "../log/location.js";
import { provenanceIn } from "../log/marks.js";
import { type Player, playedEpisodes } from "../log/players.js";
import { readLog } from "../log/reader.js";
import type { HeaderRecord } from "../log/records.js";
import { FRESH } from "../suite/read-suite.js";
import { findLogs, type LogFile } from "./find-logs.js";
import { packEvaluation, unpackEvaluation } from "./parallel/packed-evaluations.js";
import { SharedWork } from "./parallel/shared-work.js";
import { type Evaluation, failureFields, type Row, type ScoredEpisode } from "./row.js";
import { warnOfCopies } from "./warnings.js";

/** A thread takes about as long to start and warm up as this many logs, or bytes of them, do to score. */
const LOGS_WORTH_A_THREAD = 800;
const BYTES_WORTH_A_THREAD = 16e6;
const LOGS_A_PIECE = 24;

/** Scores log files and folders of them. A bad file is reported, and does not stop the others. */
export function evaluateLogs(paths: readonly string[]): Evaluation {
  const { files, errors } = findLogs(paths);
  return joined(evaluateEach(files), errors);
}

/** Uses all cores if there is enough to do. */
export function evaluateEach(files: readonly LogFile[]): Evaluation[] {
  const isMany = files.length >= LOGS_WORTH_A_THREAD;
  // Two threads may read the same file, and a pipe can be read only once.
  const isShared =
    files.length > 1 &&
    !files.some(({ isPipe }) => isPipe) &&
    (isMany || bytesIn(files.map(({ path }) => path)) >= BYTES_WORTH_A_THREAD);
  const conditions = new Map<string, JsonObject>();
  const work = new SharedWork({
    input: isShared ? { reads: "logs" } : undefined,
    pieceSize: isMany ? LOGS_A_PIECE : 1,
    here(file: LogFile) {
      const evaluation = evaluateLog(file, conditions);
      // Packed, an episode takes far less memory, which makes room for the helpers.
      return isShared ? unpackEvaluation(packEvaluation(evaluation)) : evaluation;
    },
    received: unpackEvaluation,
  });
  for (const file of files) work.add(file);
  return work.results();
}

/** The evaluations of several logs as one. */
export function joined(parts: readonly Evaluation[], errors: readonly string[] = []): Evaluation {
  const episodes = withMapsSeenBefore(parts.flatMap((part) => part.episodes));
  return {
    episodes,
    errors: [...errors, ...parts.flatMap((part) => part.errors)],
    warnings: [...parts.flatMap((part) => part.warnings), ...warnOfCopies(episodes)],
  };
}

/** Logs that are given the same `conditions` share one object for each, which makes grouping them quick. */
export function evaluateLog(
  { path, wasNamed }: LogFile,
  conditions = new Map<string, JsonObject>(),
): Evaluation {
  try {
    const { history, tornFrom } = readLog(path);
    const warnings: string[] = [];
    if (tornFrom !== undefined) {
      warnings.push(
        `${path}, line ${tornFrom}: the last line is torn, and was skipped. Its call was never answered.`,
      );
    } else if (!history) warnings.push(`${path} is empty, and was skipped.`);
    if (!history) return { episodes: [], errors: [], warnings };
    const episodes = playedEpisodes(history).map(({ episode, player, coached }) =>
      scoreEpisode(
        path,
        history.header,
        episode,
        sharedCondition(history.header, player, coached, conditions),
      ),
    );
    return { episodes, errors: [], warnings };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    if (basename(path) === MANIFEST_NAME) {
      const message = `${path} says what a run was asked to play, and is no log. Pass the run's folder: ${dirname(path)}`;
      return { episodes: [], errors: [message], warnings: [] };
    }
    // A suite or a file of scores may well lie beside the logs.
    if (error instanceof NotALogError && !wasNamed)
      return { episodes: [], errors: [], warnings: [`${error.message} Skipped.`] };
    return { episodes: [], errors: [error.message], warnings: [] };
  }
}

/** A row's condition: the session's, the wording's version and the agent's settings. */
export function wholeCondition(
  session: JsonObject,
  wording: unknown,
  agentSettings: JsonObject = {},
): JsonObject {
  return { ...session, wording, ...agentSettings };
}

function sharedCondition(
  { condition, agent_settings, versions }: HeaderRecord,
  player: Player,
  coached: boolean | undefined,
  known: Map<string, JsonObject>,
): JsonObject {
  const key = JSON.stringify([condition, versions.wording, agent_settings, player, coached]);
  if (!known.has(key)) {
    const byHand = coached ? { player: "human", coached } : player === "human" && { player };
    known.set(key, { ...wholeCondition(condition, versions.wording, agent_settings), ...byHand });
  }
  return known.get(key)!;
}

function scoreEpisode(
  path: string,
  header: HeaderRecord,
  episode: Episode,
  condition: JsonObject,
): ScoredEpisode {
  const { session, time, seed, run, suite } = header;
  const { map, hash } = episode.dealt;
  episode.close();
  const row: Row = {
    id: `${session}.${episode.number}`,
    map_id: map.id,
    map_hash: hash,
    profile: map.profile ?? null,
    replicate: header.replicate,
    agent: header.agent,
    suite: suite.name,
    condition,
    ...episode.score(),
    ...episode.usage,
    ...costOf(episode),
    ...provenanceIn(episode.notes),
  };
  // Logs that name no version are of the first.
  if (header.condition.suite === FRESH) row.generator_version = header.versions.generator ?? 1;
  if (header.file_names) row.file_names = header.file_names;
  const ending = run ? endingOfAttempt(episode, header) : episode.ending;
  if (ending?.fault) row.fault = ending.reason;
  else if (ending && ending.reason !== PLAYED_OUT.reason) Object.assign(row, failureFields(ending.reason));
  const attempt = episode.notedAttempt ?? run?.attempt ?? 1;
  if (attempt > 1) row.attempt = attempt;

  const hasNoEnd = suite.size === null || header.condition.trainer;
  const planned = run ? { all: run.planned } : hasNoEnd ? undefined : { each: suite.size! };
  return {
    row,
    map,
    play: () => episode,
    planned,
    origin: {
      path,
      session,
      episode: episode.number,
      time,
      seed,
      notes: episode.notes,
      faultSteps: episode.faultSteps,
    },
  };
}

// Anyone who can open sessions can scout a map in one and play it in the next. A runner's agents cannot.
// A trainer repeats maps on purpose, but what was trained on has been seen when it comes up in a test.
function withMapsSeenBefore(episodes: readonly ScoredEpisode[]): ScoredEpisode[] {
  const seenBefore = new Set<Row>();
  const firstMet = new Map<string, string>();
  const free = episodes.filter(({ planned }) => !planned || !("all" in planned));
  for (const { row, origin } of free.sort((a, b) => byText(a.origin!.time, b.origin!.time))) {
    const key = `${row.map_hash}${row.agent}`;
    if (!firstMet.has(key)) firstMet.set(key, origin!.session);
    if (firstMet.get(key) !== origin!.session && !row.condition.trainer) seenBefore.add(row);
  }
  return episodes.map((episode) =>
    seenBefore.has(episode.row) ? { ...episode, row: { ...episode.row, seen_before: true } } : episode,
  );
}
