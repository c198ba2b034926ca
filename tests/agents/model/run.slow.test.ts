import { expect, test } from "vitest";
import { forage, startForage } from "../../support/cli.js";
import { everythingIn, fromJsonLines, scratchDir, scratchFile, suiteFile } from "../../support/files.js";
import { TURN_USAGE } from "../../support/mock-model.js";
import { CORRIDOR, KEY, mockModel, SOLUTION } from "./support.js";

const env = { FORAGE_API_KEY: KEY };
const LONGER = { ...CORRIDOR, rows: ["....."] };

function commandFor(mock, ...more) {
  const out = scratchDir();
  const suite = suiteFile(CORRIDOR, LONGER);
  const agent = ["--agent", "model:compatible/mock", "--base-url", mock.url];
  return { out, args: ["run", ...agent, "--suite", suite, "--out", out, "--format", "jsonl", ...more] };
}

test("a run that is killed goes on from the same move, with the same prompt in every episode", async () => {
  const kill = () => first.child.kill("SIGKILL") && { fault: "hang" };
  const mock = await mockModel({ script: (_, index) => (index === 3 ? kill() : { reasoning: "Hmm." }) });
  const prompt = scratchFile("prompt.txt", "Be brave.");
  const { args } = commandFor(mock, "--prompt-file", prompt, "--reasoning", "off", "--temperature", "0");
  const first = startForage(args, { env });
  await first.done;
  const { code, stdout, stderr } = await forage(args, { env });

  expect(code, stderr).toBe(0);
  const row = {
    success: true,
    steps: SOLUTION.length,
    input_tokens: SOLUTION.length * TURN_USAGE.input,
    condition: { protocol: "tools", reasoning: "off", temperature: 0 },
  };
  expect(fromJsonLines(stdout)).toMatchObject([row, row]);
  expect(mock.requests.map(({ step }) => step)).toEqual([0, 1, 2, 3, 3, 4, 0, 1, 2, 3, 4]);
  expect([...new Set(mock.requests.map(({ system }) => system))]).toEqual([
    expect.stringMatching(/Be brave\.$/),
  ]);
  expect(stderr.match(/despite --reasoning off/g)).toHaveLength(1);
});

test("an overflow is never played again, a bad key stops the run, and no file holds the key", async () => {
  const mock = await mockModel({ script: [{ fault: "overflow" }, { fault: "bad_key" }] });
  const { args, out } = commandFor(mock, "--extra-body", JSON.stringify({ api_key: KEY }));
  const stopped = await forage(args, { env });
  expect(stopped.code).toBe(2);
  expect(stopped.stderr).toContain("Check the key in FORAGE_API_KEY");
  expect(mock.requests).toHaveLength(2);

  const { code, stdout } = await forage(args, { env });
  expect(code).toBe(0);
  expect(
    fromJsonLines(stdout)
      .map(({ success }) => success)
      .sort(),
  ).toEqual([false, true]);
  expect(mock.requests).toHaveLength(2 + SOLUTION.length);
  expect(stopped.stderr + stdout + everythingIn(out)).not.toContain(KEY);
});
