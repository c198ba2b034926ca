import { existsSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import { atPlace, otherFormat } from "../common/errors.js";
import { isObject, parseJson } from "../common/json.js";
import { readText } from "../common/lines.js";
import { PRODUCT_VERSION } from "../common/package.js";
import { checkShape } from "../common/shape.js";
import { writeWhole } from "../common/write-whole.js";
import { AGENT_KINDS } from "../conditions/setting.js";
import { MANIFEST_NAME } from "../log/location.js";
import { METRIC_VERSION } from "../metric/judge.js";
import { WORDING_VERSION } from "../session/wording.js";
import { objectField, wholeNumberField } from "../suite/fields.js";
import { keepFiles, serverOf, serverSchema, unrecordedFlagsOf } from "./arm-inputs.js";
import type { PlannedArm } from "./plan.js";

const RUN_FORMAT = "forage-run/1";

const armSchema = v.looseObject({
  id: v.string(),
  agent: v.object({ label: v.string(), kind: v.picklist(AGENT_KINDS), name: v.string() }),
  agent_settings: objectField(),
  condition: objectField(),
  suite: v.looseObject({ name: v.string(), hash: v.string() }),
  seed: v.string(),
  maps: wholeNumberField(1),
  repeats: wholeNumberField(1),
  versions: objectField(),
  server: v.optional(serverSchema),
  flags: v.optional(v.record(v.string(), v.string())),
});
const manifestSchema = v.object({ arms: v.array(armSchema) });

/** An arm as a run's folder records it. An address is left out, since it may hold a key. */
export type RecordedArm = v.InferOutput<typeof armSchema>;

/** The arms that earlier commands ran in a folder. It says what was asked; only the logs say what was done. */
export function readManifest(folder: string): RecordedArm[] {
  const path = join(folder, MANIFEST_NAME);
  if (!existsSync(path)) return [];
  const text = readText(path);
  try {
    const manifest = parseJson(text);
    if (isObject(manifest) && manifest.format !== RUN_FORMAT) {
      throw otherFormat(manifest.format, RUN_FORMAT, "Upgrade forage, or choose another --out.");
    }
    return checkShape(manifestSchema, manifest, "the run's record").arms;
  } catch (error) {
    throw atPlace(error, path);
  }
}

/** Adds a command's arms to those on record. An arm that is asked for again keeps its larger size. */
export async function writeManifest(
  folder: string,
  recorded: readonly RecordedArm[],
  planned: readonly PlannedArm[],
): Promise<void> {
  const arms = new Map(recorded.map((arm) => [arm.id, arm]));
  for (const arm of planned) {
    const before = arms.get(arm.id);
    const isLarger = !before || before.maps * before.repeats < arm.maps.length * arm.repeats;
    arms.set(arm.id, {
      ...(isLarger ? recordOf(arm) : before),
      server: serverOf(arm.flags),
      flags: unrecordedFlagsOf(arm.flags),
    });
    await keepFiles(folder, arm.flags);
  }
  const manifest = { format: RUN_FORMAT, arms: [...arms.values()] };
  await writeWhole(join(folder, MANIFEST_NAME), [`${JSON.stringify(manifest, null, 2)}\n`]);
}

function recordOf({ id, spec, agent, setup, seed, maps, repeats }: PlannedArm): RecordedArm {
  const { size: _, ...suite } = setup.suite;
  return {
    id,
    agent: spec,
    agent_settings: agent.settings,
    condition: { ...setup.condition },
    suite: { ...suite, hash: setup.condition.suite },
    seed,
    maps: maps.length,
    repeats,
    versions: {
      product: PRODUCT_VERSION,
      metric: METRIC_VERSION,
      wording: WORDING_VERSION,
      node: process.versions.node,
    },
  };
}
