import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { withPicturesHashed } from "./pictures.js";

/** The flags of each session that is stored. */
export const SESSIONS = {
  plain: "",
  symbolic: "--names symbolic --feedback step --strategy exploration --agent-name someone",
  summary: "--memory summary --feedback end --strategy exploitation --max-batch 4",
  unaided: "--memory none --max-batch 1 --strategy balance --budget-factor 1.5",
  paper: "--preset paper",
  human: "--player human --suite cooking --limit 2",
  fresh: "--suite fresh --seed 7",
  view: "--view --feedback end",
  voxel: "--world voxel",
  "voxel-aided": "--world voxel --memory probe --names symbolic --feedback step",
};

/** Calls with good and bad arguments. A stored session holds the first half. */
function walkOf(session, flags) {
  const [first, second, third] = flags.includes("voxel")
    ? ["turn_right", "forward", "turn_left"]
    : ["up", "down", "right"];
  const episode = `${session}.1`;
  const move = (direction) => ["move", { episode, direction }];
  const probe = ["probe_batch", { episode, queries: ["summary", "map", "cell 3,1", "task soup", "route"] }];
  const byHand = flags.includes("--view") ? [["view_move", { episode, direction: "left" }]] : [];
  return [
    [
      ["request_next_batch", { session }],
      move(first),
      move("sideways"),
      ...byHand,
      ["submit_action_batch", { episode, actions: [second, third, third] }],
      probe,
      ["move", { episode }],
    ],
    [
      ["submit_action_batch", { episode, actions: JSON.stringify([third, first, first]) }],
      move(second),
      probe,
      ["calculator", { expression: "2^3 + abs(1 - 4)" }],
      ["move", { episode: `${session}.9`, direction: first }],
      ["request_next_batch", { session, give_up: true }],
      move(first),
      ["move", { episode: `${session}.2`, direction: third }],
      ["move", { episode: `${session}.2`, direction: third }],
      ["request_next_batch", { session, count: 2 }],
    ],
  ];
}

/** Serves a session from a build, and tells what the client was offered and the replies to those halves of its walk. */
export async function playSession(cli, home, logDir, session, halves) {
  const flags = SESSIONS[session];
  const args = [
    ...[cli, "serve", "--log-dir", logDir, "--session", session, ...flags.split(" ").filter(Boolean)],
    ...(flags.includes("--suite") ? [] : ["--suite", "maps.jsonl"]),
  ];
  const client = new Client({ name: "fixture", version: "1" });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args, cwd: home, stderr: "ignore" }),
  );
  try {
    const { tools } = await client.listTools();
    const { prompts } = await client.listPrompts();
    const texts = await Promise.all(prompts.map(({ name }) => client.getPrompt({ name })));
    // A prompt may name a new session, drawn at random.
    const promptTexts = JSON.parse(JSON.stringify(texts).replace(/(?<=with session \\")[\w-]+/g, "NEW"));
    const replies = [];
    for (const half of halves) {
      replies.push([]);
      for (const [name, values] of walkOf(session, flags)[half]) {
        const reply = await client.callTool({ name, arguments: values });
        // The view's own tools answer its page, which ships with the server.
        if (!name.startsWith("view_")) replies.at(-1).push(withPicturesHashed(reply));
      }
    }
    return { instructions: client.getInstructions() ?? null, tools, prompts, promptTexts, replies };
  } finally {
    await client.close();
  }
}
