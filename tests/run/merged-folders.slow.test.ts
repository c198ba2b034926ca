import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CAREFUL, RANDOM, runFolder } from "./support.js";

const hashes = ({ rows }) => rows.map(({ map_hash, steps }) => [map_hash, steps]).sort();

test.each([
  ["fresh maps", [CAREFUL, "--suite", "fresh"]],
  ["a random baseline", [RANDOM]],
])("logs of another seed, on %s, are not taken as this run's", async (_, flags) => {
  const [ours, theirs, alone] = [runFolder(), runFolder(), runFolder()];
  await ours.run(...flags, "--seed", "1", "--limit", "2");
  await theirs.run(...flags, "--seed", "2", "--limit", "4");
  cpSync(join(theirs.out, "logs"), join(ours.out, "logs"), { recursive: true, force: false });
  const before = ours.contents();

  const merged = await ours.run(...flags, "--limit", "4");
  expect(hashes(merged)).toEqual(hashes(await alone.run(...flags, "--seed", "1", "--limit", "4")));
  expect(merged.rows.some((row) => row.attempt)).toBe(false);
  expect(ours.contents()).toMatchObject(before);
  expect((await ours.run(...flags, "--limit", "4")).stderr).toContain("Nothing to do");
});

test("a label keeps its agent when the run's record is lost", async () => {
  const folder = runFolder();
  const play = (agent) =>
    folder.attempt("--agent", agent, "--suite", "standard", "--limit", "2", "--repeats", "2");
  await play("mine=baseline:frontier_revisit");
  rmSync(join(folder.out, "run.json"));
  // Another label's run writes a record again, which knows nothing of the first.
  await play("other=baseline:goal_revisit");
  const before = folder.contents();

  const { code, stderr } = await play("mine=baseline:random_walk");
  expect([code, stderr]).toEqual([2, expect.stringContaining('"mine" has results of another agent')]);
  expect((await play("mine=baseline:frontier_revisit")).stderr).toContain("Nothing to do");
  expect(folder.contents()).toEqual(before);
});
