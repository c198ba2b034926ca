import * as v from "valibot";
import { type AgentSpec, createAgent } from "../../agents/registry.js";
import { InputError } from "../../common/errors.js";
import { isObject, type JsonObject } from "../../common/json.js";
import { PRODUCT_VERSION } from "../../common/package.js";
import { listed, printable, quote } from "../../common/text.js";
import {
  AGENT_SETTINGS,
  type Condition,
  conditionEntries,
  type Flags,
  type NamedSetting,
  recordedAs,
  SESSION_SETTINGS,
} from "../../conditions/condition.js";
import type { Given } from "../../conditions/setting.js";
import { isSessionName } from "../../log/location.js";
import { WORDING_VERSION } from "../../session/wording.js";
import { objectField, wholeNumberField } from "../../suite/fields.js";
import { parseMap } from "../../suite/parse-map.js";
import type { Sweep } from "../arms.js";
import type { Job } from "../job.js";
import type { EpisodeFiles } from "./episode-files.js";

const JOB_FORMAT = "forage-job/2";

const count = wholeNumberField(0);
const namedText = v.strictObject({ name: v.string(), text: v.string() });
const givenSchema = ({ load, argument }: NamedSetting): v.GenericSchema<Given> =>
  load ? namedText : argument ? v.string() : v.boolean();

const ADDRESS = v.object({ run: v.pipe(v.string(), v.regex(/^\w{1,64}$/)) });
const JOB_MESSAGE = v.strictObject({
  ...ADDRESS.entries,
  format: v.literal(JOB_FORMAT),
  wording: v.literal(WORDING_VERSION),
  session: v.pipe(v.string(), v.check(isSessionName)),
  label: v.string(),
  flags: v.strictObject(
    Object.fromEntries(AGENT_SETTINGS.map((setting) => [setting.name, v.optional(givenSchema(setting))])),
  ) as v.GenericSchema<Flags>,
  /** What the flags come to for the run. They must come to the same for the worker. */
  settings: objectField(),
  condition: v.strictObject(
    conditionEntries(SESSION_SETTINGS.filter(({ commands }) => commands?.includes("run") ?? true)),
  ) as v.GenericSchema as v.GenericSchema<Condition>,
  suite: v.string(),
  map: v.unknown(),
  seed: v.string(),
  replicate: count,
  planned: count,
  attempt: count,
  files: v.strictObject({ log: v.string(), transcript: v.string() }),
});

/** A job as it travels, with its episode so far. */
export type JobMessage = v.InferOutput<typeof JOB_MESSAGE>;

export async function jobMessageOf(run: string, job: Job, files: EpisodeFiles): Promise<JobMessage> {
  const { agent, flags, suite, ...rest } = job;
  const { settings } = await createAgent(agent, flags, job.condition);
  const sent = AGENT_SETTINGS.filter(
    (setting) => flags[setting.name] !== undefined && travels(setting, flags),
  );
  return {
    run,
    format: JOB_FORMAT,
    wording: WORDING_VERSION,
    ...rest,
    label: agent.label,
    flags: Object.fromEntries(sent.map(({ name }) => [name, withoutPath(flags[name]!)])),
    settings,
    suite: suite.name,
    files,
  };
}

function withoutPath(given: Given): Given {
  return typeof given === "object" ? { name: given.name, text: given.text } : given;
}

/** The run that wants to hear of a job, even if the rest of its message cannot be read. */
export function runOf(message: unknown): string | undefined {
  return v.is(ADDRESS, message) ? message.run : undefined;
}

/** Checks a message, and makes it a job for the agent whose queue it came from, under the worker's own flags. */
export async function jobFrom(
  given: unknown,
  agent: AgentSpec,
  ownFlags: Sweep,
): Promise<{ job: Job; files: EpisodeFiles }> {
  const { session, label, flags, settings, condition, suite, map, seed, replicate, planned, attempt, files } =
    checked(given);
  const job: Job = {
    session,
    condition,
    seed,
    replicate,
    planned,
    attempt,
    agent: { ...agent, label },
    flags: withOwnFlags(flags, ownFlags, settings),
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

function checked(given: unknown): JobMessage {
  if (isObject(given) && (given.format !== JOB_FORMAT || given.wording !== WORDING_VERSION)) {
    throw new InputError(
      `The job is from another version of forage than the worker's ${PRODUCT_VERSION}. Use the same on both.`,
    );
  }
  const { success, output, issues } = v.safeParse(JOB_MESSAGE, given, { abortEarly: true });
  if (success) return output;
  throw new InputError(`The job is not valid: ${printable(v.summarize(issues).replace(/\s*\n\s*/g, " "))}`);
}

function withOwnFlags(sent: Flags, own: Sweep, settings: JsonObject): Flags {
  const flags = { ...sent };
  for (const setting of AGENT_SETTINGS) {
    const { name, flag, worker } = setting;
    if (sent[name] !== undefined && !travels(setting, sent)) {
      throw new InputError(
        `The job's ${flag} may name a host, a program or a key, which only a worker's own may.`,
      );
    }
    if (worker?.permits && sent[name] && !own[name]) {
      throw new InputError(`A job cannot ${worker.permits}. Start the worker with ${flag} too.`);
    }
    if (sent[name] !== undefined && setting.needsShell?.(sent[name], flag) && !own.allowTools) {
      throw new InputError(
        `The job's ${flag} could reach this machine's files or shell. Start the worker with --allow-tools.`,
      );
    }
    if (worker?.permits || own[name] === undefined) continue;
    // Of several of its own, the worker takes the one whose digest the job holds.
    const choices = [own[name]].flat();
    const isMeant = (given: Given): boolean =>
      recordedAs(setting, setting.parse(given, flag)) === settings[setting.key];
    flags[name] = choices.length > 1 ? (choices.find(isMeant) ?? choices[0]) : choices[0];
  }
  return flags;
}

function travels({ name, worker }: NamedSetting, flags: Flags): boolean {
  return !worker || worker.permits !== undefined || worker.travels?.(flags[name]!) === true;
}
