import { InputError } from "../common/errors.js";
import { choose } from "../common/flag-values.js";
import { isObject, type JsonObject } from "../common/json.js";
import { quote } from "../common/text.js";
import { endedBy, PLAYED_OUT, REASON_NAMES, type Reason } from "../log/endings.js";
import type { Episode } from "../log/episode.js";
import { readLog } from "../log/reader.js";
import type { Reply } from "../log/records.js";
import { RollingHistory } from "../log/rolling-history.js";
import { returnOf, rewardOf } from "../metric/reward.js";
import type { Verdict } from "../metric/verdict.js";
import { generateMap } from "../suite/generate/generate-map.js";
import type { Outcome } from "../worlds/game.js";
import type { ForageMap } from "../worlds/map.js";
import type { CallAnswer } from "./first-answers.js";
import { type Call, Session } from "./session.js";

/** What a harness and the server tell each other in `_meta`, where no model sees it. */
export const TRAINER_KEYS = {
  description: "forage/trainer",
  session: "forage/session",
  map: "forage/map",
  end: "forage/end",
  opened: "forage/opened",
  steps: "forage/steps",
  score: "forage/score",
  scores: "forage/scores",
} as const;

/** Every reply to `request_next_batch` shows them all. */
const MAX_OPEN_EPISODES = 256;
const GAVE_UP = "gave_up";
const ENDINGS = [GAVE_UP, ...REASON_NAMES.filter((reason) => reason !== PLAYED_OUT.reason)] as const;

/** What one call has brought about. */
interface Events {
  opened: Episode[];
  steps: (Verdict & { reward: number })[];
  ended: Episode[];
}

/** A session whose harness picks the maps, and hears of each verdict and reward. */
export class TrainerSession extends Session {
  private asked: JsonObject = {};
  private events: Events = { opened: [], steps: [], ended: [] };

  override answer(call: Call, work: () => Reply): CallAnswer {
    this.asked = call.meta ?? {};
    this.events = { opened: [], steps: [], ended: [] };
    // As a part of the reply, it is logged with a keyed call, and given again.
    return super.answer(call, () => ({ ...work(), meta: this.metaOf(this.events) }));
  }

  override topUp(count: number, giveUp: boolean): void {
    const { history } = this;
    const ending = readKey(this.asked, TRAINER_KEYS.end, (given) =>
      choose("It", typeof given === "string" ? given : quote(given), ENDINGS),
    );
    const map = readKey(this.asked, TRAINER_KEYS.map, (given) => this.mapFor(given));
    if (map && !giveUp && !ending && history.open.length >= MAX_OPEN_EPISODES) {
      throw new InputError(`${MAX_OPEN_EPISODES} episodes are open, which is the limit. End some first.`);
    }
    const before = history.open;
    if (!map && !ending) super.topUp(count, giveUp);
    else if (ending && ending !== GAVE_UP) this.endOpen(ending);
    else if (ending || giveUp) this.giveUpOpen();
    this.events.ended.unshift(...before.filter(({ isOpen, isSetApart }) => !isOpen && !isSetApart));
    if (!map) return;
    const copies = Math.max(1, count - history.open.length);
    for (let copy = 0; copy < copies; copy++) this.handOut(map, true);
  }

  override step(episode: Episode, action: number): { outcome: Outcome; verdict?: Verdict } {
    const played = super.step(episode, action, true);
    const verdict = played.verdict!;
    this.events.steps.push({ ...verdict, reward: rewardOf(verdict, episode) });
    if (!episode.isOpen) this.events.ended.push(episode);
    return this.condition.feedback === "step" ? played : { outcome: played.outcome };
  }

  /** A repeated call may show the picture of an episode that only the log remembers. */
  override episode(number: number): Episode {
    const reread = (): Episode =>
      readLog(this.writer.path, undefined, (header) => new RollingHistory(header, number)).history!.episode(
        number,
      )!;
    return this.history.episode(number) ?? reread();
  }

  protected override handOut(map: ForageMap, isPicked?: boolean): Episode {
    const episode = super.handOut(map, isPicked);
    this.events.opened.push(episode);
    if (!episode.isOpen) this.events.ended.push(episode);
    return episode;
  }

  private endOpen(reason: Reason): void {
    for (const { number } of this.history.open)
      this.annotate({ type: "end", episode: number, ...endedBy(reason) });
  }

  private mapFor(given: unknown): ForageMap {
    if (isObject(given) && Object.values(given).every(isScalar))
      return (this.setup?.generate ?? generateMap)(given);
    const map =
      typeof given === "string" || typeof given === "number" ? this.maps.named(String(given)) : undefined;
    if (map) return map;
    throw new InputError(
      `This session has no map ${quote(given)}. Give an id in its suite, or options such as {"seed": 7}.`,
    );
  }

  private metaOf({ opened, steps, ended }: Events): JsonObject | undefined {
    if (opened.length + steps.length + ended.length === 0) return undefined;
    const meta: JsonObject = {};
    if (opened.length > 0) {
      meta[TRAINER_KEYS.opened] = opened.map((episode) => ({
        episode: this.handleOf(episode),
        map_id: episode.dealt.map.id,
        budget: episode.budget,
      }));
    }
    if (steps.length > 0) meta[TRAINER_KEYS.steps] = steps;
    if (ended.length > 0) meta[TRAINER_KEYS.score] = scoreOf(ended[0]!);
    if (ended.length > 1) {
      meta[TRAINER_KEYS.scores] = Object.fromEntries(ended.map((one) => [this.handleOf(one), scoreOf(one)]));
    }
    return meta;
  }
}

function isScalar(value: unknown): boolean {
  return value === null || typeof value !== "object";
}

function scoreOf(episode: Episode): JsonObject {
  const score = episode.score();
  return { ...score, return: returnOf(score) };
}

function readKey<Value>(meta: JsonObject, key: string, read: (given: unknown) => Value): Value | undefined {
  try {
    return meta[key] == null ? undefined : read(meta[key]);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(`"${key}" in _meta cannot be used, and nothing was changed. ${error.message}`);
  }
}
