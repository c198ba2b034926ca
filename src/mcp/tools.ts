import * as z from "zod";
import { InputError } from "../common/errors.js";
import { asBoolean, asNumber, asText, asTextList, asWordList } from "../common/repair.js";
import { listed, quote } from "../common/text.js";
import type { Condition } from "../conditions/condition.js";
import { calculate, MAX_EXPRESSION_LENGTH } from "../session/calculator.js";
import { findEpisode, findOpenEpisode } from "../session/handles.js";
import { MAX_QUERIES } from "../session/probe.js";
import { actionBatchReply, moveReply, nextBatchReply, probeReply, valueReply } from "../session/replies.js";
import { WORLDS } from "../worlds/registry.js";
import { defineTool, type Tool } from "./tool.js";

const MAX_OPEN_EPISODES = 16;
const EPISODE = "The episode's handle, from request_next_batch.";

const text = (example: string): z.ZodType<string> => z.preprocess(asText, z.string({ error: example }));
const episode = text("a handle from request_next_batch").optional();
const directionsOf = ({ world }: Condition): string => listed(WORLDS[world].actions, "or");

export const requestNextBatch: Tool = defineTool({
  name: "request_next_batch",
  readOnly: false,
  describe: () => ({
    tool:
      "Start here to play the forage benchmark. Returns the rules and your open episodes, handing out new ones " +
      "as needed. Call it again after each episode ends; no episodes means that you are done.",
    count: `How many episodes to have open at once, 1 to ${MAX_OPEN_EPISODES}. Default 1.`,
    give_up: "First end the open episodes as failures.",
    session: "The session from an earlier reply. Leave it out the first time.",
  }),
  input: z.object({
    count: z
      .preprocess(
        asNumber,
        z
          .int({ error: `a whole number from 1 to ${MAX_OPEN_EPISODES}` })
          .min(1)
          .max(MAX_OPEN_EPISODES),
      )
      .optional(),
    give_up: z.preprocess(asBoolean, z.boolean({ error: "true or false" })).optional(),
    session: text("the session from an earlier reply").optional(),
  }),
  run: ({ count = 1, give_up = false }, session) => nextBatchReply(session, count, give_up),
});

/** Under `--ask-why`, lists a `reason`. Like any argument of a client's own, it is logged and never read. */
function askingWhy(tool: Tool): Tool {
  const reason = { type: "string", description: "Why you chose this, in a sentence." };
  return {
    ...tool,
    listing(condition) {
      const listing = tool.listing(condition);
      if (condition.ask_why) listing.inputSchema.properties.reason = reason;
      return listing;
    },
  };
}

const move = defineTool({
  name: "move",
  readOnly: false,
  describe: (condition) => ({
    tool: "Take one step, and see what is there.",
    direction: `${directionsOf(condition)}.`,
    episode: EPISODE,
  }),
  input: z.object({ direction: text("one direction word"), episode }),
  run: ({ direction, episode }, session) => moveReply(session, findOpenEpisode(session, episode), direction),
});

const WORDS = { error: "a list of one or more direction words" };

const submitActionBatch = defineTool({
  name: "submit_action_batch",
  readOnly: false,
  isOffered: ({ max_batch }) => max_batch > 1,
  describe: (condition) => ({
    tool:
      "Take several steps in order. Stops early after an invalid action, " +
      `${WORLDS[condition.world].wording.batchStop}, or when the episode ends.`,
    actions: `1 to ${condition.max_batch} of ${directionsOf(condition)}.`,
    episode: EPISODE,
  }),
  input: z.object({
    actions: z.preprocess(asWordList, z.array(z.string({ error: "a direction word" }), WORDS).min(1)),
    episode,
  }),
  run({ actions, episode }, session) {
    const limit = session.condition.max_batch;
    if (actions.length > limit) {
      throw new InputError(
        `"actions" holds ${actions.length} moves, over the limit of ${limit}. None was made. Split them over several calls.`,
      );
    }
    return actionBatchReply(session, findOpenEpisode(session, episode), actions);
  },
});

// An item that is not text fails alone, like any other bad query.
function asQueries(value: unknown): unknown {
  const list = asTextList(value);
  return Array.isArray(list) ? list.map((query) => (typeof query === "string" ? query : quote(query))) : list;
}

const probeBatch = defineTool({
  name: "probe_batch",
  readOnly: true,
  isOffered: ({ memory }) => memory !== "none",
  describe: ({ world }) => ({
    tool: [
      "Recall what you have already observed. Costs no step, and shows nothing new.",
      WORLDS[world].wording.coordinates ?? [],
    ]
      .flat()
      .join(" "),
    queries: `1 to ${MAX_QUERIES} of: "summary", "map", "cell X,Y", "task NAME".`,
    episode: EPISODE,
  }),
  input: z.object({
    queries: z.preprocess(
      asQueries,
      z.array(z.string(), { error: 'a list of queries, such as ["summary"]' }).min(1),
    ),
    episode,
  }),
  run({ queries, episode }, session) {
    if (queries.length > MAX_QUERIES) {
      throw new InputError(
        `"queries" holds ${queries.length}, over the limit of ${MAX_QUERIES}. Split them over several calls.`,
      );
    }
    return probeReply(session, findEpisode(session, episode), queries);
  },
});

const calculator = defineTool({
  name: "calculator",
  readOnly: true,
  isOffered: ({ preset }) => !preset,
  describe: () => ({
    tool: "Work out arithmetic. Costs no step.",
    expression: `Numbers, + - * / % ^, brackets, abs min max round floor ceil sqrt. Up to ${MAX_EXPRESSION_LENGTH} characters.`,
  }),
  input: z.object({ expression: text('arithmetic, such as "2 * (3 + 4)"') }),
  run: ({ expression }, session) => valueReply(session, calculate(expression)),
});

export const TOOLS: readonly Tool[] = [
  requestNextBatch,
  askingWhy(move),
  askingWhy(submitActionBatch),
  probeBatch,
  calculator,
];

export function toolsOffered(condition: Condition): Tool[] {
  return TOOLS.filter((tool) => tool.isOffered(condition));
}
