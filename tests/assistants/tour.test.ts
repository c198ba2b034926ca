import { readFileSync } from "node:fs";
import { split } from "shlex";
import { expect, test } from "vitest";
import { nextMove, observationsIn } from "../support/mock-model-player.js";
import { byVariables } from "./support/logins.js";
import { startModel } from "./support/streaming-model.js";
import { newUser } from "./support/user.js";

const PAGE = readFileSync(new URL("../../docs/tour.md", import.meta.url), "utf8");
const blocksOf = (language) =>
  [...PAGE.matchAll(new RegExp(`\`\`\`${language}\\n(.*?)\\n\`\`\``, "gs"))].map((match) => match[1]);
const [[NOTES], [STUDY]] = [blocksOf("markdown"), blocksOf("toml")];
const BACK = { left: "right", right: "left", up: "down", down: "up" };

/** It explores well if the notes reach it. Without them it paces up and down. */
function answer({ messages }) {
  const replies = messages
    .flatMap(({ content }) => content)
    .filter(({ type }) => type === "tool_result")
    .map(({ content }) => JSON.parse((content[0].text ?? content).split("\n")[0]))
    .map((reply) => ({ role: "user", text: JSON.stringify(reply.episodes?.[0] ?? reply) }));
  if (replies.length === 0) return { tool: "request_next_batch" };
  if (observationsIn(replies).at(-1).status !== "open") return { text: "Done." };
  if (JSON.stringify(messages).includes(NOTES))
    return { tool: "move", args: { direction: nextMove(replies) } };
  const [way] = observationsIn(replies)[0].legal_moves;
  return { tool: "submit_action_batch", args: { actions: Array(16).fill([way, BACK[way]]).flat() } };
}

test("the tour's files and commands, as the page has them, tell two set-ups apart", async () => {
  const model = await startModel(answer);
  const files = { "study.toml": STUDY, "notes/CLAUDE.md": NOTES };
  const user = newUser({ ...byVariables("claude", model.url), files });
  const outputs = [];
  for (const line of blocksOf("sh")) {
    const { code, stdout, stderr } = await user.forage(...split(line).slice(1));
    expect(code, `${line}\n${stderr}`).toBe(0);
    outputs.push(stderr + stdout);
  }

  const [pilot, estimate, run, comparison, diagnosis] = outputs;
  expect(outputs.join("")).not.toMatch(/warning/);
  expect(pilot).toMatch(/Playing 10 episodes/);
  expect(estimate).toMatch(/Projected from 5 episodes.*In all: 30 episodes/s);
  expect(run).toMatch(/Playing 30 episodes .*10 done before/);
  expect(comparison).toMatch(/^Success +0\.0% +100\.0% .* better$/m);
  expect(comparison).toMatch(/takes \d+ maps: \d+ more, for\sabout\s\$\d/);
  expect(diagnosis).toMatch(/^new \(20 episodes\).*Errors +none.*^old \(20 episodes\).*Errors +\d/ms);

  user.write("notes/CLAUDE.md", `${NOTES} Be quick.`);
  const edited = await user.forage("run", "--study", "study.toml", "--dry-run");
  expect(edited.stdout).toMatch(/^new: 20 episodes.*^In all: 20 episodes/ms);
});
