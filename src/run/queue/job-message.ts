import * as z from "zod";
import type { AgentFlags } from "../../agents/agent.js";
import { type AgentSpec, createAgent } from "../../agents/registry.js";
import { InputError } from "../../common/errors.js";
import { isObject } from "../../common/json.js";
import { PRODUCT_VERSION } from "../../common/package.js";
import { mapStrings } from "../../common/secrets.js";
import { listed, quote } from "../../common/text.js";
import { FEEDBACKS, MEMORIES, NAMINGS, PRESETS, STRATEGIES } from "../../conditions/condition.js";
import { parseExtraBody } from "../../conditions/extra-body.js";
import { isSessionName } from "../../log/location.js";
import { LARGEST_BATCH } from "../../session/setup.js";
import { WORDING_VERSION } from "../../session/wording.js";
import { parseMap } from "../../suite/parse-map.js";
import { WORLD_NAMES } from "../../worlds/registry.js";
import type { Job } from "../job.js";
import type { EpisodeFiles } from "./episode-files.js";

const JOB_FORMAT = "forage-job/1";

/** The only flags that a job can set. Any that names a program, a URL or a file is the worker's alone. */
const JOB_FLAGS = [
  "timeout",
  "maxCalls",
  "protocol",
  "history",
  "frames",
  "reasoning",
  "keepReasoning",
  "temperature",
  "maxOutputTokens",
  "extraBody",
  "promptText",
  "retries",
  "nudges",
  "allowTools",
] as const;

const count = z.int().min(0);
const ADDRESS = z.object({ run: z.string().regex(/^\w{1,64}$/) });
const JOB_MESSAGE = z.strictObject({
  ...ADDRESS.shape,
  format: z.literal(JOB_FORMAT),
  wording: z.literal(WORDING_VERSION),
  session: z.string().refine(isSessionName),
  label: z.string(),
  flags: z.partialRecord(z.enum(JOB_FLAGS), z.union([z.string(), z.boolean()])),
  /** What the flags come to for the run. They must come to the same for the worker. */
  settings: z.record(z.string(), z.unknown()),
  // In the order of a local run's header, so that the logs read alike.
  condition: z.strictObject({
    suite: z.string(),
    world: z.enum(WORLD_NAMES),
    strategy: z.enum(STRATEGIES),
    memory: z.enum(MEMORIES),
    max_batch: z.int().min(1).max(LARGEST_BATCH),
    names: z.enum(NAMINGS),
    budget_factor: z.number().positive().nullable(),
    feedback: z.enum(FEEDBACKS),
    preset: z.enum(PRESETS).nullable(),
  }),
  suite: z.string(),
  map: z.unknown(),
  seed: z.string(),
  replicate: count,
  planned: count,
  attempt: count,
  files: z.strictObject({ log: z.string(), transcript: z.string() }),
});

/** A job as it travels, with its episode so far. */
export type JobMessage = z.input<typeof JOB_MESSAGE>;

export async function jobMessageOf(run: string, job: Job, files: EpisodeFiles): Promise<JobMessage> {
  const { agent, flags, suite, ...rest } = job;
  const { settings } = await createAgent(agent, flags, job.condition);
  return {
    run,
    format: JOB_FORMAT,
    wording: WORDING_VERSION,
    ...rest,
    label: agent.label,
    flags: Object.fromEntries(Object.entries(flags).filter(mayTravel)),
    settings,
    suite: suite.name,
    files,
  };
}

/** The run that a job message wants its reports sent to, even if the rest of it cannot be read. */
export function runOf(message: unknown): string | undefined {
  return ADDRESS.safeParse(message).data?.run;
}

/** Checks a job message, and makes it a job for the agent whose queue it came from, under the worker's own flags. */
export async function jobFrom(
  given: unknown,
  agent: AgentSpec,
  { allowTools, ...ownFlags }: AgentFlags,
): Promise<{ job: Job; files: EpisodeFiles }> {
  const {
    run: _,
    format: __,
    wording: ___,
    label,
    flags,
    settings,
    suite,
    map,
    files,
    ...rest
  } = checked(given);
  if (flags.allowTools && !allowTools) {
    throw new InputError(
      "A job cannot give an assistant this machine's shell. Start the worker with --allow-tools too.",
    );
  }
  const job: Job = {
    ...rest,
    agent: { ...agent, label },
    flags: { ...flags, ...ownFlags },
    suite: { name: suite, source: suite, size: 1 },
    map: parseMap(map),
  };
  const own = (await createAgent(job.agent, job.flags, job.condition)).settings;
  const differing = Object.keys({ ...settings, ...own }).filter(
    (key) => JSON.stringify(settings[key]) !== JSON.stringify(own[key]),
  );
  if (differing.length > 0) {
    throw new InputError(
      `The run and the worker differ in ${listed(differing.map(quote), "and")}. Give both the same flags, and the same version of forage.`,
    );
  }
  return { job, files };
}

function checked(given: unknown): z.output<typeof JOB_MESSAGE> {
  if (isObject(given) && (given.format !== JOB_FORMAT || given.wording !== WORDING_VERSION)) {
    throw new InputError(
      `The job is from another version of forage than the worker's ${PRODUCT_VERSION}. Use the same on both.`,
    );
  }
  const { data, error } = JOB_MESSAGE.safeParse(given);
  if (!data)
    throw new InputError(`The job is not valid: ${z.prettifyError(error).replace(/\s*\n\s*/g, " ")}`);
  if (!Object.entries(data.flags).every(mayTravel)) {
    throw new InputError(
      "The job's --extra-body may name a host or hold a key, which only a worker's own may.",
    );
  }
  return data;
}

function mayTravel([name, value]: [string, unknown]): boolean {
  return name === "extraBody" ? isHarmless(String(value)) : JOB_FLAGS.some((allowed) => allowed === name);
}

/** Whether an `--extra-body` holds only numbers, switches and plain words. A gateway may obey an address in it. */
function isHarmless(extraBody: string): boolean {
  const { fields, secrets } = parseExtraBody(extraBody);
  const texts: string[] = [];
  mapStrings(fields, (text) => String(texts.push(text)));
  return secrets.length === 0 && texts.every((text) => /^[\w -]*$/.test(text));
}
