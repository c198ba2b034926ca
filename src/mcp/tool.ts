import * as z from "zod";
import { InputError } from "../common/errors.js";
import { isObject, type JsonObject } from "../common/json.js";
import { isAbsent } from "../common/repair.js";
import { checkShape } from "../common/shape.js";
import { nearest, quote } from "../common/text.js";
import type { Condition } from "../conditions/condition.js";
import type { Reply } from "../log/records.js";
import type { Session } from "../session/session.js";

/** A tool as `tools/list` shows it. */
export interface ToolListing {
  name: string;
  description: string;
  inputSchema: { type: "object"; properties: Record<string, JsonObject>; required?: string[] };
  annotations: { readOnlyHint: boolean; destructiveHint: false; openWorldHint: false };
  _meta?: JsonObject;
}

export type ImageBlock = { type: "image"; data: string; mimeType: "image/png" };

export type ToolResult = {
  content: [{ type: "text"; text: string }, ...ImageBlock[]];
  structuredContent?: object;
  isError?: true;
  _meta?: JsonObject;
};

export interface Tool {
  name: string;
  isOffered(condition: Condition): boolean;
  listing(condition: Condition): ToolListing;
  /** Throws an `InputError`, before changing anything, for a call that cannot be understood. */
  run(given: unknown, session: Session): Reply;
}

interface ToolDefinition<Input extends z.ZodObject> {
  name: string;
  readOnly: boolean;
  input: Input;
  /** The tool's description, and one for each argument. */
  describe(condition: Condition): { tool: string } & Record<keyof Input["shape"], string>;
  isOffered?(condition: Condition): boolean;
  run(input: z.output<Input>, session: Session): Reply;
}

/** One zod schema gives both what is published and how arguments are read. */
export function defineTool<Input extends z.ZodObject>(definition: ToolDefinition<Input>): Tool {
  const { name, input } = definition;
  return {
    name,
    isOffered: definition.isOffered ?? (() => true),
    run: (given, session) => definition.run(readArguments(name, input, given), session),
    listing: (condition) => listingOf(definition, definition.describe(condition)),
  };
}

/** `texts` describe the tool, under "tool", and each argument. */
export function listingOf(
  { name, input, readOnly }: Pick<ToolDefinition<z.ZodObject>, "name" | "input" | "readOnly">,
  texts: Record<string, string>,
): ToolListing {
  const { properties = {}, required } = z.toJSONSchema(input);
  // Many clients refuse or mangle anything beyond a type, so limits are told in the descriptions.
  const flat = Object.entries(properties as Record<string, JsonObject>).map(([key, { type, items }]) => [
    key,
    {
      type,
      ...(items !== undefined && { items: { type: (items as JsonObject).type } }),
      description: texts[key],
    },
  ]);
  return {
    name,
    description: texts.tool!,
    inputSchema: { type: "object", properties: Object.fromEntries(flat), ...(required && { required }) },
    annotations: { readOnlyHint: readOnly, destructiveHint: false, openWorldHint: false },
  };
}

export function readArguments<Input extends z.ZodObject>(
  tool: string,
  input: Input,
  given: unknown,
): z.output<Input> {
  try {
    if (!isObject(given)) return checkShape(input, given ?? {}, `the call to ${tool}`);
    const present: JsonObject = {};
    for (const [key, value] of Object.entries(given)) {
      if (isAbsent(value)) continue;
      if (Object.hasOwn(input.shape, key)) present[key] = value;
      else refuseMisspelling(key, Object.keys(input.shape), given);
    }
    return checkShape(input, present, `the call to ${tool}`);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(`${error.message.replace(/^the/, "The")} No step was spent.`);
  }
}

// Clients add arguments of their own, which do no harm. But ignoring "giveup" would do the wrong thing.
function refuseMisspelling(key: string, keys: readonly string[], given: JsonObject): void {
  const meant = nearest(key, keys);
  if (meant !== undefined && isAbsent(given[meant])) {
    throw new InputError(`There is no argument ${quote(key)}. Did you mean "${meant}"?`);
  }
}
