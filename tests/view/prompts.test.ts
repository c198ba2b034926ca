import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as OlderClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as OlderTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect, onTestFinished, test } from "vitest";
import { CLI, evaluateRows } from "../support/cli.js";
import { playerOf, serve } from "../support/client.js";
import { logsIn, scratchDir, suiteFile } from "../support/files.js";
import { TWO_STEPS } from "./maps.js";

const INFO = { name: "chat", version: "1" };
const textOf = async (client, name) => (await client.getPrompt({ name })).messages[0].content.text;

test.each([
  ["the older protocol", () => new OlderClient(INFO), OlderTransport, []],
  [
    "2026-07-28, under --view",
    () => new Client(INFO, { versionNegotiation: { mode: { pin: "2026-07-28" } } }),
    StdioClientTransport,
    ["--view"],
  ],
])(
  "on %s, moves relayed under play_by_hand are a person's, and no others",
  async (_, newClient, Transport, flags) => {
    const [client, logDir] = [newClient(), scratchDir()];
    const args = [CLI, "serve", "--log-dir", logDir, "--suite", suiteFile(TWO_STEPS), ...flags];
    await client.connect(new Transport({ command: process.execPath, args }));
    onTestFinished(() => client.close());
    const { next, call, refusal } = playerOf(client);

    expect((await client.listPrompts()).prompts.map(({ name }) => name)).toEqual(["play", "play_by_hand"]);
    expect(await textOf(client, "play")).toContain("until it returns no episodes");
    await expect(textOf(client, "cheat")).rejects.toThrow("There is no prompt");
    const text = await textOf(client, "play_by_hand");
    expect(text).toContain('probe_batch with the query "map"');
    expect(logsIn(logDir)).toEqual([]);

    const [, session] = /session "(.+?)"/.exec(text);
    expect(await refusal("request_next_batch", { session: `${session}x` })).toContain("There is no session");
    for (const given of [{ session }, {}]) {
      const { episodes } = await next(given);
      await call("submit_action_batch", { episode: episodes[0].episode, actions: ["right", "right"] });
    }
    const rows = await evaluateRows(logDir);
    expect(
      rows.map(({ id, agent, condition }) => [id.startsWith(session), agent, condition.player]).sort(),
    ).toEqual([
      [false, "chat", undefined],
      [true, "chat", "human"],
    ]);
  },
);

test("the prompts ask only for what the condition has", async () => {
  const { client } = await serve({ args: ["--world", "voxel", "--suite", "fresh", "--player", "human"] });
  expect(await textOf(client, "play")).toContain("stop after five");
  const text = await textOf(client, "play_by_hand");
  expect(text).toContain("forward, turn_left or turn_right");
  expect(text).not.toMatch(/probe_batch|session/);
});
