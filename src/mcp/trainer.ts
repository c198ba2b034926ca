import type { JsonObject } from "../common/json.js";
import { asText } from "../common/repair.js";
import { quote } from "../common/text.js";
import type { Call } from "../session/session.js";
import { TRAINER_KEYS } from "../session/trainer.js";
import { episodeRulesFor, MEMORY_RULES } from "../session/wording.js";
import { WORLDS } from "../worlds/registry.js";
import type { Connection } from "./connection.js";

/** The `_meta` of a trainer's tool list: what a harness must know before it opens an episode. */
export function describeTrainer({ condition, store }: Connection): JsonObject {
  const { name, actions, pictureSize } = WORLDS[condition.world];
  // The harness decides how moves are sent and which tools are offered, so the rules speak of neither.
  const memory = condition.memory === "summary" ? MEMORY_RULES.summary : [];
  return {
    [TRAINER_KEYS.description]: {
      world: name,
      actions,
      picture: pictureSize ?? null,
      rules: [episodeRulesFor(condition), ...memory].join(" "),
      maps: store.setup?.maps?.map(({ id }) => id) ?? [],
    },
  };
}

/** One connection serves many environments: the harness names each call's session, and it reaches no other. */
export function connectionFor(connection: Connection, { meta }: Call): Connection {
  const given = connection.condition.trainer ? meta?.[TRAINER_KEYS.session] : undefined;
  if (given == null) return connection;
  const name = asText(given);
  return { ...connection, ownSession: typeof name === "string" ? name : quote(name), confined: true };
}
