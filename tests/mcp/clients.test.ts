import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as OldClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as OldTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect, onTestFinished, test, vi } from "vitest";
import { evaluateRows, forage, ROOT, startForage } from "../support/cli.js";
import { playerOf, serve } from "../support/client.js";
import { fromJsonLines, logsIn, recordsOf, scratchDir, suiteFile, toJsonLines } from "../support/files.js";
import { CORRIDOR, RETURN_TRIP } from "../support/maps.js";

const STEPS = { up: [0, 1], down: [0, -1], left: [-1, 0], right: [1, 0] };

test.each([
  ["the older SDK", OldClient, OldTransport, {}],
  ["the newer SDK on the older protocol", Client, StdioClientTransport, {}],
  [
    "the newer SDK on 2026-07-28",
    Client,
    StdioClientTransport,
    { versionNegotiation: { mode: { pin: "2026-07-28" } } },
  ],
])("%s finishes an episode, started from mcp.json", async (name, AnyClient, Transport, options) => {
  const home = scratchDir();
  const env = { HOME: home, USERPROFILE: home, LOCALAPPDATA: home };
  const { forage: entry } = JSON.parse(readFileSync(join(ROOT, "mcp.json"), "utf8")).mcpServers;
  const client = new AnyClient({ name, version: "1" }, options);
  await client.connect(new Transport({ ...entry, cwd: ROOT, env }));
  onTestFinished(() => client.close());
  const { next, walk } = playerOf(client);
  expect((await client.listTools()).tools.map((tool) => tool.name)).toEqual([
    "request_next_batch",
    "move",
    "submit_action_batch",
    "probe_batch",
    "calculator",
  ]);

  let [seen] = (await next()).episodes;
  const lastVisit = new Map();
  while (seen.status === "open") {
    lastVisit.set(seen.position.join(), seen.step);
    const age = (direction) =>
      lastVisit.get(seen.position.map((value, axis) => value + STEPS[direction][axis]).join()) ?? -1;
    seen = await walk(seen.legal_moves.toSorted((a, b) => age(a) - age(b))[0]);
  }

  const { stdout } = await forage(["evaluate", "--format", "jsonl"], { env: { ...env, XDG_DATA_HOME: "" } });
  expect(fromJsonLines(stdout)).toMatchObject([
    { agent: name, steps: seen.step, success: seen.status === "success" },
  ]);
});

test("schemas hold nothing that clients refuse or mangle", async () => {
  const { client } = await serve();
  for (const { inputSchema } of (await client.listTools()).tools) {
    expect(["type", "properties", "required"]).toEqual(expect.arrayContaining(Object.keys(inputSchema)));
    for (const { type, description, items, ...rest } of Object.values(inputSchema.properties)) {
      expect([typeof type, typeof description, rest]).toEqual(["string", "string", {}]);
      expect(items).toEqual(type === "array" ? { type: "string" } : undefined);
    }
  }
});

test("arguments with one meaning are repaired, and logged as they arrived", async () => {
  const { raw, call, logDir, rows } = await serve({ maps: [CORRIDOR, CORRIDOR] });
  for (const absent of [undefined, null])
    expect((await raw("request_next_batch", absent)).isError).toBeFalsy();
  for (const episode of [null, "", "null", 1])
    await call("move", { direction: "left", episode, thought: "west" });
  for (const actions of ['["right","left"]', "['right', 'left']", "right, left"]) {
    expect((await call("submit_action_batch", { actions })).observations).toHaveLength(2);
  }
  expect(await call("move", { direction: 7 })).toMatchObject({
    invalid: expect.stringContaining("Not a direction"),
  });
  expect((await call("probe_batch", { queries: "cell 0,0" })).answers).toMatchObject([{ state: "visited" }]);
  expect(await call("calculator", { expression: 12 })).toEqual({ value: 12 });
  expect(
    (await call("request_next_batch", { count: "2", give_up: "false", session: "null" })).episodes,
  ).toHaveLength(2);

  expect(recordsOf(logsIn(logDir)[0]).at(-1).arguments).toEqual({
    count: "2",
    give_up: "false",
    session: "null",
  });
  expect((await rows()).map(({ steps }) => steps)).toEqual([11, 0]);
});

test("calls sent at once are applied in order", async () => {
  const { next, call } = await serve({ maps: [CORRIDOR] });
  await next();
  const replies = await Promise.all(
    Array.from({ length: 200 }, (_, index) => call("move", { direction: index % 2 ? "left" : "right" })),
  );
  expect(replies.map(({ step, position }) => [step, position[0]])).toEqual(
    replies.map((_, index) => [index + 1, 1 - (index % 2)]),
  );
});

test("a repeated key gets the first answer, also after a restart, when a handle alone finds the session", async () => {
  const first = await serve({ maps: [CORRIDOR, CORRIDOR] });
  const { session, episodes } = await first.next();
  const args = { direction: "right", episode: episodes[0].episode };
  const answer = await first.call("move", args, { "forage/call": "k1" });
  expect(await first.call("move", args, { "forage/call": "k1" })).toEqual(answer);
  await first.client.close();

  const second = await serve({ logDir: first.logDir, args: ["--strategy", "balance"] });
  expect(await second.call("move", args, { "forage/call": "k1" })).toEqual(answer);
  expect(await second.call("move", args, { "forage/call": "k2" })).toMatchObject({ step: 2 });
  expect(await second.next({ session, give_up: true })).toMatchObject({
    remaining: 0,
    rules: expect.not.stringContaining("Balance"),
  });
});

test("a message over 1 MB is refused by name, and the server goes on", async () => {
  const { raw, call } = await serve();
  await expect(raw("calculator", { expression: "1".repeat(3_000_000) })).rejects.toThrow(/limit of 1 MB/);
  expect(await call("calculator", { expression: "1+1" })).toEqual({ value: 2 });
});

const HANDSHAKE = [
  {
    jsonrpc: "2.0",
    id: 0,
    method: "initialize",
    params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "pipe", version: "1" } },
  },
  { jsonrpc: "2.0", method: "notifications/initialized" },
];

test("stdout holds only JSON-RPC, and calls piped in are all answered before the exit, however deep", async () => {
  const logDir = scratchDir();
  const { child, done } = startForage(["serve", "--log-dir", logDir]);
  const call = (id, name, args) =>
    `{"jsonrpc":"2.0","id":${id},"method":"tools/call","params":{"name":"${name}","arguments":${args}}}`;
  const deep = `{"direction":"up","extra":${"[".repeat(50_000)}${"]".repeat(50_000)}}`;
  child.stdin.end(
    `${toJsonLines(HANDSHAKE)}not json\n7\n{}\n{"jsonrpc":"1.0","id":9,"method":7}\n${call(1, "request_next_batch", "{}")}\n${call(2, "move", deep)}`,
  );
  const { code, stdout } = await done;
  expect(code).toBe(0);
  expect(fromJsonLines(stdout).map(({ id, result }) => [id, result.isError])).toEqual([
    [0, undefined],
    [1, undefined],
    [2, undefined],
  ]);
  expect(await evaluateRows(logDir)).toMatchObject([{ steps: 1 }]);
});

test("a JSON-RPC batch, as protocol 2025-03-26 allows, is played in order and answered as one list", async () => {
  const logDir = scratchDir();
  const { child, done } = startForage(["serve", "--log-dir", logDir, "--suite", suiteFile(RETURN_TRIP)]);
  const [initialize, initialized] = HANDSHAKE;
  const call = (id, name, args) => ({
    jsonrpc: "2.0",
    id,
    method: "tools/call",
    params: { name, arguments: args },
  });
  child.stdin.end(
    toJsonLines([
      { ...initialize, params: { ...initialize.params, protocolVersion: "2025-03-26" } },
      [initialized],
      [
        call(1, "request_next_batch", {}),
        call(2, "move", { direction: "up" }),
        7,
        call(2, "move", { direction: "right" }),
      ],
      [],
    ]),
  );
  const lines = fromJsonLines((await done).stdout);
  expect(lines).toHaveLength(3);
  expect(
    lines
      .find(Array.isArray)
      .map(({ id, error }) => `${id} ${error?.code}`)
      .sort(),
  ).toEqual(["1 undefined", "2 undefined", "null -32600", "null -32600"]);
  expect(lines).toContainEqual(
    expect.objectContaining({ id: null, error: expect.objectContaining({ code: -32600 }) }),
  );
  expect(await evaluateRows(logDir)).toMatchObject([{ steps: 1 }]);
});

test.each([
  [256, ["oversized_reply"]],
  [32, undefined],
])("a reply to %i actions with their verdicts is marked %j", async (count, marks) => {
  const { next, raw, rows } = await serve({
    maps: [{ ...RETURN_TRIP, budget: 300 }],
    args: ["--feedback", "step", "--max-batch", "256"],
  });
  await next();
  const { content } = await raw("submit_action_batch", {
    actions: Array.from({ length: count }, (_, step) => ["up", "down"][step % 2]),
  });
  expect(content[0].text.length > 40_000).toBe(marks !== undefined);
  expect((await rows())[0].marks).toEqual(marks);
});

test.each(["SIGINT", "SIGTERM"])(
  "it touches no file before the first call, and exits on %s",
  async (signal) => {
    const logDir = join(scratchDir(), "logs");
    const { child, output } = startForage(["serve", "--log-dir", logDir, "--session", "s"]);
    child.stdin.write(toJsonLines([...HANDSHAKE, { jsonrpc: "2.0", id: 1, method: "tools/list" }]));
    await vi.waitFor(() => expect(output.stdout).toContain("probe_batch"), 60_000);
    child.kill(signal);
    await once(child, "exit");
    expect(existsSync(logDir)).toBe(false);
  },
);
