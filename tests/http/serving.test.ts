import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { forage } from "../support/cli.js";
import { logsIn, recordsOf, scratchDir, suiteFile } from "../support/files.js";
import { CLIENT_KINDS, connectHttp, eventually, serveHttp } from "../support/http.js";
import { begin, CORRIDOR, send, toolCall } from "./players.js";

const corridor = (...args) => ["--suite", suiteFile(CORRIDOR), ...args];

test("every client finishes an episode, also when it reconnects for each call, and keeps its name", async () => {
  const server = await serveHttp({ args: corridor() });
  for (const kind of CLIENT_KINDS) {
    const named = await connectHttp(`${server.url}/${kind}`, { kind, name: `${kind} 助手` });
    expect((await named.client.listTools()).tools).toHaveLength(5);
    expect(await named.next()).toMatchObject({ session: kind });
    expect(await named.walk("right", "right", "right")).toMatchObject({ status: "success" });

    const once = async (tool, args) => {
      const { call, client } = await connectHttp(server.url, { kind, name: `${kind} again` });
      return call(tool, args).finally(() => client.close());
    };
    const { episode } = (await once("request_next_batch", {})).episodes[0];
    for (let step = 1; step <= 3; step++) await once("move", { episode, direction: "right" });
  }
  const results = (await server.rows()).map(({ agent, success, steps }) => [agent, success, steps]);
  const names = CLIENT_KINDS.flatMap((kind) => [`${kind} 助手`, `${kind} again`]);
  expect(results.sort()).toEqual(names.map((name) => [name, true, 3]).sort());
});

test("what is tolerated on stdio is tolerated and logged over HTTP", async () => {
  const server = await serveHttp({ args: corridor() });
  const resultOf = async (body, path = "/mcp/a") =>
    JSON.parse((await send(server, { path, body })).text).result;
  expect((await resultOf(toolCall("request_next_batch", null))).isError).toBeUndefined();
  expect((await resultOf(toolCall("submit_action_batch", { actions: '["right"]' }))).isError).toBeUndefined();
  const deep = JSON.stringify(toolCall("move", { direction: "@" })).replace(
    '"@"',
    "[".repeat(100_000) + "]".repeat(100_000),
  );
  expect((await resultOf(deep)).isError).toBe(true);
  expect(recordsOf(join(server.logDir, "a.jsonl")).filter(({ type }) => type === "call")).toHaveLength(3);
  expect(await server.rows()).toMatchObject([{ agent: "unknown", steps: 1 }]);

  const modern = await connectHttp(`${server.url}/a`);
  expect((await modern.raw("request_next_batch", null)).isError).toBeFalsy();
  expect((await resultOf(toolCall("move", { direction: "right" }), "/mcp")).content[0].text).toMatch(
    /"episode"/,
  );
  const cancel = { jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId: 1 } };
  expect((await resultOf([toolCall("calculator", { expression: "1+1" }), cancel])).content[0].text).toMatch(
    "2",
  );
});

test("after a restart under other flags, a session comes back by handle, by name or by path, as it was", async () => {
  const first = await serveHttp({ args: corridor() });
  const before = await connectHttp(`${first.url}/kept`);
  await before.next();
  const answer = await before.call("move", { direction: "right" }, { "forage/call": "k" });
  await before.call("move", { direction: "left" }, { "forage/call": "later" });
  first.child.kill("SIGKILL");
  await first.done;

  const server = await serveHttp({ logDir: first.logDir, args: ["--preset", "paper"] });
  const bare = await connectHttp(server.url);
  expect(await bare.call("move", { episode: "kept.1", direction: "right" }, { "forage/call": "k" })).toEqual(
    answer,
  );
  expect((await bare.next({ session: "kept" })).episodes).toMatchObject([{ step: 2 }]);
  const named = await connectHttp(`${server.url}/kept`);
  expect((await named.client.listTools()).tools).toHaveLength(5);
  expect(await named.walk("right")).toMatchObject({ step: 3 });
  await eventually(() => expect(server.output.stderr).toMatch(/"kept" was begun with other settings/));
});

test("an idle session gives up its lock, and comes back at its next call", async () => {
  const server = await serveHttp({ args: corridor("--idle-seconds", "0.2") });
  const player = await connectHttp(`${server.url}/slow`);
  await player.next();
  await eventually(() => expect(readdirSync(server.logDir)).toEqual(["slow.jsonl"]));
  expect(await player.walk("right")).toMatchObject({ step: 1 });
});

test("--session is the session of /mcp, and --view adds its page", async () => {
  const server = await serveHttp({ args: corridor("--session", "mine", "--view") });
  const player = await connectHttp(server.url);
  expect(await player.next()).toMatchObject({ session: "mine" });
  expect((await player.client.listResources()).resources).toHaveLength(1);
  expect(await (await connectHttp(`${server.url}/other`)).next()).toMatchObject({ session: "other" });
});

test.skipIf(process.platform === "win32")("SIGTERM lets a call that is half sent finish", async () => {
  const server = await serveHttp({ args: corridor() });
  const listener = await connectHttp(server.url);
  await listener.client.listen({ toolsListChanged: true });
  const body = JSON.stringify(toolCall("request_next_batch", {}));
  const { sent, answer } = begin(server, { path: "/mcp/late", headers: { expect: "100-continue" } });
  await new Promise((resolve) => sent.on("continue", resolve));
  sent.write(body.slice(0, 10));

  server.child.kill("SIGTERM");
  await eventually(() => expect(fetch(new URL("/health", server.url))).rejects.toThrow());
  sent.end(body.slice(10));
  expect((await answer).text).toMatch("late.1");
  expect((await server.done).code).toBe(0);
  expect(readdirSync(server.logDir)).toEqual(["late.jsonl"]);
});

describe("refusals", () => {
  const token = "a-long-secret/for+tests";
  const headers = { authorization: `Bearer ${token}` };

  test("each says why, touches no file, and leaves the server going", async () => {
    const root = scratchDir();
    const server = await serveHttp({
      token,
      logDir: join(root, "logs"),
      args: ["--allow-host", "https://Tunnel.example/"],
    });
    const big = JSON.stringify(toolCall("calculator", { expression: "1".repeat(3_000_000) }));
    const cases = [
      [401, /token is missing or wrong/, { headers: {} }],
      [401, /token is missing or wrong/, { headers: { authorization: `Bearer ${token}x` } }],
      [401, /token is missing or wrong/, { headers: {}, path: `/${encodeURIComponent(token)}/mcp` }],
      [403, /Host .*evil/, { headers: { ...headers, host: "evil.example" } }],
      [403, /Host .*evil/, { headers: { host: "evil.example" }, path: "/health", method: "GET" }],
      [403, /Origin .*evil/, { headers: { ...headers, origin: "http://localhost.evil.example" } }],
      [403, /Origin/, { headers: { origin: "null" }, path: "/health", method: "GET" }],
      [413, /limit of 1 MB/, { body: big }],
      [413, /limit of 1 MB/, { body: big, headers: { ...headers, "transfer-encoding": "chunked" } }],
      [400, /not valid JSON/, { body: "{" }],
      [400, /session's name/, { path: "/mcp/../out" }],
      [400, /session's name/, { path: "/mcp/..%2Fout" }],
      [400, /session's name/, { path: "/mcp/..%5Cout" }],
      [400, /session's name/, { path: "/mcp/a%00" }],
      [400, /%25/, { path: "/mcp/%E0" }],
      [404, /Use \/mcp/, { path: "/sse" }],
      [405, /takes POST/, { method: "GET" }],
      [415, /Content-Type/, { headers: { ...headers, "content-type": "text/plain" } }],
    ];
    for (const [status, why, request] of cases) {
      const answer = await send(server, { headers, ...request });
      expect([answer.status, JSON.parse(answer.text).error.message]).toEqual([
        status,
        expect.stringMatching(why),
      ]);
    }
    expect(readdirSync(root)).toEqual([]);

    expect(await send(server, { path: "/health", method: "GET" })).toMatchObject({ status: 200 });
    const viaTunnel = { ...headers, host: "tunnel.example", origin: "https://tunnel.example" };
    expect(await send(server, { headers: viaTunnel })).toMatchObject({ status: 200 });
    const player = await connectHttp(server.url, { headers });
    expect(await player.refusal("request_next_batch", { session: "../out" })).toMatch(/no session/);
    expect(readdirSync(root)).toEqual(["logs"]);
  });

  test("a token in the path works when allowed, and is never printed or logged", async () => {
    const server = await serveHttp({ token, args: ["--token-in-path"] });
    const { origin } = new URL(server.url);
    for (const kind of CLIENT_KINDS) {
      const player = await connectHttp(`${origin}/${encodeURIComponent(token)}/mcp/${kind}`, { kind });
      expect(await player.next()).toMatchObject({ session: kind });
    }
    expect(await send(server, { path: "/wrong/mcp" })).toMatchObject({ status: 401 });
    const written = logsIn(server.logDir).map((path) => readFileSync(path, "utf8"));
    expect([...written, server.output.stderr, server.output.stdout].join()).not.toMatch("long-secret");
  });

  test("new sessions past the rate are refused on both paths, and the others go on", async () => {
    const server = await serveHttp({ args: corridor("--session-rate", "1") });
    const first = await connectHttp(`${server.url}/first`);
    const others = [await connectHttp(server.url), await connectHttp(`${server.url}/second`)];
    await first.next();
    for (const other of others) {
      expect(await other.refusal("request_next_batch")).toMatch(
        /limit is 1 a minute.*try again in \d+ second/,
      );
    }
    expect(await first.walk("right")).toMatchObject({ step: 1 });
    expect(logsIn(server.logDir)).toHaveLength(1);
  });

  test("a server that would be open to strangers, or cannot listen, does not start", async () => {
    const { port } = await serveHttp();
    const cases = [
      [["--http", "0", "--host", "0.0.0.0"], /--host 0.0.0.0 .* FORAGE_TOKEN/],
      [["--http", "0", "--allow-host", "tunnel.example"], /--allow-host .* FORAGE_TOKEN/],
      [["--http", "0", "--token-in-path"], /FORAGE_TOKEN/],
      [["--http", "70000"], /--http cannot be/],
      [["--http", port], /Port \d+ is in use/],
      [["--host", "localhost"], /Add --http/],
    ];
    for (const [args, why] of cases) {
      const result = await forage(["serve", ...args], { env: { FORAGE_TOKEN: " " } });
      expect(result).toMatchObject({ code: 2, stderr: expect.stringMatching(why) });
    }
  });
});

test("an unknown method gets 404 on protocol 2026-07-28, and an error under 200 on the older ones", async () => {
  const server = await serveHttp();
  const ask = async (method, isModern) => {
    const _meta = {
      "io.modelcontextprotocol/protocolVersion": "2026-07-28",
      "io.modelcontextprotocol/clientCapabilities": {},
    };
    const { status, text } = await send(server, {
      body: { jsonrpc: "2.0", id: 1, method, params: isModern ? { _meta } : {} },
      headers: isModern ? { "mcp-protocol-version": "2026-07-28", "mcp-method": method } : {},
    });
    return [status, JSON.parse(text).error?.code];
  };
  expect(await ask("tools/list", true)).toEqual([200, undefined]);
  expect(await ask("tools/juggle", true)).toEqual([404, -32601]);
  expect(await ask("resources/list", true)).toEqual([404, -32601]);
  expect(await ask("tools/juggle", false)).toEqual([200, -32601]);
});
