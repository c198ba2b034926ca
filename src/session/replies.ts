import type { Episode } from "../log/episode.js";
import type { Totals } from "../log/history.js";
import type { Reply } from "../log/records.js";
import { type ErrorRates, poolRates } from "../metric/score.js";
import type { Verdict } from "../metric/verdict.js";
import { actionOf, type Outcome } from "../worlds/game.js";
import { type Observation, observe } from "../worlds/observation.js";
import { type Summary, summarize } from "../worlds/summary.js";
import { answerQueries } from "./probe.js";
import type { Session } from "./session.js";
import { rulesFor, SUITE_DONE } from "./wording.js";

/** An observation, with whatever the conditions add to it. */
export interface ShownObservation extends Observation {
  all_discovered?: string[];
  all_activated?: string[];
  verdict?: Pick<Verdict, "step" | "state" | "error" | "reason" | "acceptable">;
  score?: ErrorRates;
  memory?: Summary;
}

export interface NextBatch {
  session: string;
  rules: string;
  episodes: (ShownObservation & { episode: string; goal: string })[];
  remaining: number | null;
  totals?: Totals;
}

export interface ActionBatch {
  observations: ShownObservation[];
  skipped: number;
  stopped?: "invalid" | "discovered" | "seen" | "ended";
  memory?: Summary;
}

export function nextBatchReply(session: Session, count: number, giveUp: boolean): Reply {
  session.topUp(count, giveUp);
  const { open } = session.history;
  const body: NextBatch = {
    session: session.name,
    rules: open.length > 0 ? rulesFor(session.condition) : SUITE_DONE,
    episodes: open.map((episode) => ({
      episode: session.handleOf(episode),
      goal: episode.board.goal,
      ...show(session, episode, underfoot(episode)),
      ...memoryOf(session, episode),
    })),
    remaining: session.remaining,
  };
  if (session.condition.feedback !== "none") body.totals = session.history.totals();
  return withPictures(body, open);
}

export function moveReply(session: Session, episode: Episode, word: string): Reply {
  const { outcome, verdict } = session.step(episode, actionOf(episode.world, word));
  return withPictures(Object.assign(show(session, episode, outcome, verdict), memoryOf(session, episode)), [
    episode,
  ]);
}

export function actionBatchReply(session: Session, episode: Episode, words: readonly string[]): Reply {
  const body: ActionBatch = { observations: [], skipped: words.length };
  for (const word of words) {
    const { outcome, verdict } = session.step(episode, actionOf(episode.world, word));
    body.observations.push(show(session, episode, outcome, verdict));
    body.skipped -= 1;
    const stopped = body.skipped > 0 && reasonToStop(episode, outcome);
    if (stopped) {
      body.stopped = stopped;
      break;
    }
  }
  return withPictures({ ...body, ...memoryOf(session, episode) }, [episode]);
}

export function probeReply(session: Session, episode: Episode, queries: readonly string[]): Reply {
  return { body: { answers: answerQueries(episode.game, queries), ...memoryOf(session, episode) } };
}

export function valueReply(session: Session, value: number): Reply {
  const { open } = session.history;
  return { body: { value, ...(open.length === 1 && memoryOf(session, open[0]!)) } };
}

function reasonToStop(episode: Episode, outcome: Outcome): ActionBatch["stopped"] {
  if (!episode.isOpen) return "ended";
  if (outcome.invalid) return "invalid";
  if (outcome.discovered.length > 0) return "discovered";
  // Only a batch's last pose is pictured, and every known cell must have been in a picture.
  return outcome.revealed && episode.world.picture ? "seen" : undefined;
}

/** All that there is to observe where the agent stands, for a client that may have forgotten it. */
function underfoot({ game }: Episode): Omit<Outcome, "revealed"> {
  if (game.steps === 0) return game.opening;
  const { tasks, here, topology } = game.knowledge;
  const discovered = [...tasks.found.values()].filter((task) => task.cell === here >> topology.placeBits);
  const activated = discovered.filter((task) => task.state === "active").map((task) => task.name);
  return { invalid: undefined, discovered, activated };
}

function show(
  { condition }: Session,
  episode: Episode,
  outcome: Omit<Outcome, "revealed">,
  verdict?: Verdict,
): ShownObservation {
  const { game } = episode;
  const shown: ShownObservation = observe(game, outcome);
  if (condition.preset) {
    shown.all_discovered = [...game.knowledge.tasks.found.keys()].sort();
    shown.all_activated = [...game.knowledge.tasks.active].sort();
  }
  if (verdict) {
    const { step, state, error, reason, acceptable } = verdict;
    shown.verdict = { step, state, error, reason, acceptable };
  }
  if (condition.feedback !== "none" && !episode.isOpen) shown.score = poolRates([episode.score()]);
  return shown;
}

function memoryOf({ condition }: Session, episode: Episode): { memory: Summary } | undefined {
  return condition.memory === "summary" ? { memory: summarize(episode.game.knowledge) } : undefined;
}

function withPictures(body: object, episodes: readonly Episode[]): Reply {
  if (!episodes[0]?.world.picture) return { body };
  return {
    body,
    pictures: episodes.map(({ number, actions }) => ({ episode: number, step: actions.length })),
  };
}
