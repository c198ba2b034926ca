// A model's transcript: a header, then each turn and the results of its calls. `agents/model` writes it.
import * as v from "valibot";

export const MODEL_FORMAT = "forage-model-transcript/1";

const count = v.optional(v.pipe(v.number(), v.minValue(0)));

export const TURN = v.looseObject({
  id: v.string(),
  content: v.array(
    v.variant("type", [
      v.looseObject({ type: v.picklist(["text", "reasoning"]), text: v.string() }),
      v.looseObject({
        type: v.literal("tool-call"),
        toolCallId: v.string(),
        toolName: v.string(),
        input: v.string(),
      }),
    ]),
  ),
  usage: v.object({
    input_tokens: count,
    cached_tokens: count,
    output_tokens: count,
    cache_write_tokens: count,
  }),
  seconds: v.pipe(v.number(), v.minValue(0)),
  cut: v.optional(v.picklist(["output_limit", "context_overflow", "timeout"])),
});

export const RESULTS = v.object({ results: v.array(v.looseObject({ text: v.string(), picture: count })) });

/** The first call's key is the turn's id, so a turn rebuilt from one logged call can take that call's key. */
export function keyOf({ id }: { id: string }, index: number): string {
  return index === 0 ? id : `${id}.${index}`;
}
