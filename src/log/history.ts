import { InputError } from "../common/errors.js";
import { isObject } from "../common/json.js";
import { asText, asWordList } from "../common/repair.js";
import { quote } from "../common/text.js";
import { type ErrorRates, poolRates } from "../metric/score.js";
import { actionOf, budgetFor, type Game, type Outcome, type World } from "../worlds/game.js";
import { WORLDS } from "../worlds/registry.js";
import { type DealtMap, dealLoggedMap, Episode } from "./episode.js";
import type { CallRecord, Facts, HeaderRecord, LogRecord, MapRecord, StepRecord } from "./records.js";

/** Over the episodes that have ended, and were not set apart. */
export type Totals = ErrorRates & { episodes: number; successes: number };

/** A session's episodes, as its log tells them. Every fact in a record is checked by playing it again. */
export class History {
  readonly world: World;
  readonly episodes: Episode[] = [];
  /** How many of the suite's maps have been handed out in its order. */
  handedOutInOrder = 0;
  /** The episode of the latest step. */
  lastPlayed: Episode | undefined;
  private opened: Episode[] = [];

  constructor(readonly header: HeaderRecord) {
    this.world = WORLDS[header.condition.world];
  }

  /** The episodes that take moves. Those that have ended since the last look give up their memory. */
  get open(): readonly Episode[] {
    if (!this.opened.every((episode) => episode.isOpen)) {
      for (const episode of this.opened) if (!episode.isOpen) episode.close();
      this.opened = this.opened.filter((episode) => episode.isOpen);
    }
    return this.opened;
  }

  get handedOut(): number {
    return this.episodes.length;
  }

  /** By its number, from 1. */
  episode(number: number): Episode | undefined {
    return this.episodes[number - 1];
  }

  totals(): Totals {
    return totalsOf(this.episodes);
  }

  addEpisode(dealt: DealtMap, by: "human" | undefined, isPicked = false): Episode {
    const budget = budgetFor(dealt.map, this.world, this.header.condition.budget_factor);
    const episode = new Episode(this.handedOut + 1, dealt, this.world, budget);
    episode.openedByHand = by === "human";
    episode.endsAtFault = this.header.condition.trainer === true;
    this.episodes.push(episode);
    if (!isPicked) this.handedOutInOrder += 1;
    this.opened = [...this.open, episode];
    return episode;
  }

  replayMap(record: MapRecord, by: "human" | undefined): void {
    const episode = this.addEpisode(dealLoggedMap(record), by, record.picked === true);
    if (record.episode !== episode.number) throw new InputError(`this should be episode ${episode.number}.`);
    if (record.hash !== episode.dealt.hash) throw new InputError("the map does not match its hash.");
    if (record.budget !== episode.budget) {
      throw new InputError(
        `the budget is ${quote(record.budget)}, but the map and conditions give ${episode.budget}.`,
      );
    }
    requireSame(record.start, factsOf(episode.game, episode.game.opening), 0);
  }

  replay(record: Exclude<LogRecord, HeaderRecord | MapRecord>): void {
    if (record.type !== "call") {
      this.numbered(record.episode).annotate(record);
      return;
    }
    if (record.gave_up !== undefined) {
      for (const number of listIn(record.gave_up, "gave_up")) {
        const episode = this.stillOpen(number);
        episode.giveUp();
        episode.moved(record);
      }
    }
    if (record.steps !== undefined) this.replaySteps(record, listIn(record.steps, "steps"));
  }

  private replaySteps(call: CallRecord, steps: readonly StepRecord[]): void {
    const requested = requestedWords(call);
    const episode = this.stillOpen(call.episode);
    const { game } = episode;
    for (let index = 0; index < steps.length; index++) {
      const step = steps[index]!;
      const action = actionOf(this.world, requested[index]);
      if (game.status !== "open") throw new InputError(`episode ${episode.number} has a step after its end.`);
      if (index >= requested.length || step?.action !== (this.world.actions[action] ?? null)) {
        throw new InputError(
          `step ${game.steps + 1} is logged as ${quote(step?.action)}, but the call asked for ${quote(requested[index])}.`,
        );
      }
      const outcome = episode.step(action);
      requireSame(step, factsOf(game, outcome), game.steps);
      episode.noteBatched(index, outcome);
    }
    episode.moved(call);
    this.lastPlayed = episode;
  }

  private numbered(number: unknown): Episode {
    const episode = typeof number === "number" ? this.episode(number) : undefined;
    if (!episode)
      throw new InputError(`the record is about episode ${quote(number)}, which was never handed out.`);
    return episode;
  }

  private stillOpen(number: unknown): Episode {
    const episode = this.numbered(number);
    if (!episode.isOpen) throw new InputError(`the call plays episode ${episode.number}, which had ended.`);
    return episode;
  }
}

export function totalsOf(episodes: readonly Episode[], earlier?: Totals): Totals {
  const scores = episodes
    .filter(({ isOpen, isSetApart }) => !isOpen && !isSetApart)
    .map((episode) => episode.score());
  return {
    episodes: scores.length + (earlier?.episodes ?? 0),
    successes: scores.filter(({ success }) => success).length + (earlier?.successes ?? 0),
    ...poolRates(earlier ? [earlier, ...scores] : scores),
  };
}

/** The directions that a move or a batch asked for. */
export function requestedWords({
  tool,
  arguments: given,
}: Pick<CallRecord, "tool" | "arguments">): readonly unknown[] {
  if (!isObject(given)) return [];
  const words = tool === "move" ? [asText(given.direction)] : asWordList(given.actions);
  return Array.isArray(words) ? words : [];
}

function listIn<Item>(value: Item[], key: string): Item[] {
  if (!Array.isArray(value) || value.length === 0)
    throw new InputError(`"${key}" must be a list with something in it.`);
  return value;
}

function requireSame(logged: Facts, replayed: Facts, step: number): void {
  const field = firstDifference(logged, replayed);
  if (field === undefined) return;
  const show = (value: unknown): string =>
    Array.isArray(value) ? `[${value.slice(0, 8).map(quote).join(", ")}]` : quote(value ?? null);
  throw new InputError(
    `"${field}" after step ${step} is logged as ${show(logged[field])}, but playing it again gives ${show(replayed[field])}.`,
  );
}

export function factsOf(game: Game, { invalid, discovered, activated }: Outcome): Facts {
  const facts: Facts = {
    at: game.world.hasHeading ? [game.x, game.y, game.heading] : [game.x, game.y],
  };
  if (invalid) facts.invalid = true;
  if (discovered.length > 0) facts.discovered = discovered.map(({ name }) => name);
  if (activated.length > 0) facts.activated = [...activated];
  if (game.status !== "open") facts.status = game.status;
  return facts;
}

/** The first fact on which a log and a replay of it disagree. */
function firstDifference(logged: Facts, replayed: Facts): keyof Facts | undefined {
  if (!sameList(logged.at, replayed.at)) return "at";
  if (logged.invalid !== replayed.invalid) return "invalid";
  if (!sameList(logged.discovered, replayed.discovered)) return "discovered";
  if (!sameList(logged.activated, replayed.activated)) return "activated";
  return logged.status === replayed.status ? undefined : "status";
}

function sameList(logged: unknown, replayed: readonly unknown[] | undefined): boolean {
  if (!replayed || !Array.isArray(logged)) return logged === replayed;
  return logged.length === replayed.length && replayed.every((item, index) => item === logged[index]);
}
