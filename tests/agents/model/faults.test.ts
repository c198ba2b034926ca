import { APICallError } from "@ai-sdk/provider";
import { describe, expect, test, vi } from "vitest";
import { requestError } from "../../../src/agents/model/request-error.js";
import { moveCall } from "../../support/mock-model.js";
import { KEY, SOLUTION, table } from "./support.js";

const probe = { calls: [{ name: "probe_batch", args: { queries: ["map"] } }] };

function read(statusCode, responseBody, responseHeaders = {}) {
  const error = new APICallError({
    message: "",
    url: "",
    requestBodyValues: {},
    statusCode,
    responseBody,
    responseHeaders,
  });
  return requestError(error, (text) => text);
}

describe("faults", () => {
  test("the wait that a server asks for is kept, and is not the model's time", async () => {
    const script = [{ status: 429, headers: { "retry-after": "1" } }, { fault: "overflow" }];
    const { play, requests } = await table({ script, flags: { timeout: "0.9" } });
    expect(await play()).toMatchObject({ reason: "context_overflow" });
    expect(requests[1].time - requests[0].time).toBeGreaterThanOrEqual(1000);
  });

  test.each([
    [{ "retry-after": "90" }, "", 90_000],
    [{ "retry-after": "1.5" }, "", 1500],
    [{ "retry-after": "1", "retry-after-ms": "250" }, "", 250],
    [{ "retry-after": "Fri, 01 Jan 2100 00:02:00 GMT" }, "", 120_000],
    [{ "retry-after": "Thu, 01 Jan 1970 00:00:00 GMT" }, "", 0],
    [{}, '{"error":{"details":[{"retryDelay": "37s"}]}}', 37_000],
    [{ "retry-after": "soon" }, "", undefined],
    [{ "retry-after": "-5" }, "", undefined],
  ])("%o %s asks for %s ms", (headers, body, ms) => {
    const now = vi.spyOn(Date, "now").mockReturnValue(Date.UTC(2100, 0, 1));
    expect(read(429, body, headers).retryAfterMs).toBe(ms);
    now.mockRestore();
  });

  test("a wait of two minutes is waited for, and a stop ends it at once as a fault", async () => {
    const { play, warnings } = await table({ script: [{ status: 429, headers: { "retry-after": "120" } }] });
    const stop = new AbortController();
    const playing = play({ signal: stop.signal });
    await vi.waitFor(() => expect(warnings.join()).toContain("tried again in 121 s"), { timeout: 20_000 });
    stop.abort();
    expect(await playing).toMatchObject({ reason: "interrupted", fault: true });
  });

  test.each([
    ["server_error", { status: 503, headers: { "retry-after": "0" } }, 3],
    ["rate_limit", { status: 429, headers: { "retry-after": "86400" } }, 1],
  ])("%s that does not pass ends in a fault", async (reason, entry, tries) => {
    const { play, requests } = await table({ script: () => entry, flags: { retries: "2" } });
    expect(await play()).toMatchObject({ reason, fault: true, status: "open" });
    expect(requests).toHaveLength(tries);
  });

  test.each([
    ["openai", { error: { type: "server_error", code: "server_error", message: "Oops" }, output: [] }],
    ["google", {}],
    ["anthropic", { type: "error" }],
    ["compatible", { choices: [] }],
    ["compatible", { choices: [{ message: { content: "" }, finish_reason: "error" }] }],
  ])("%s failing under status 200 is a fault, and costs no step: %j", async (provider, body) => {
    const { play, moves } = await table({
      provider,
      script: [{ body }],
      flags: { retries: "0", protocol: "text" },
    });
    expect(await play()).toMatchObject({ reason: "server_error", fault: true });
    expect(moves()).toEqual([]);
  });

  test("a server that is not there stops the run, rather than fault each episode in turn", async () => {
    const { play, mock } = await table();
    await mock.close();
    await expect(play()).rejects.toThrow(`${mock.origin} cannot be reached`);
  });

  test("a redirect is not followed", async () => {
    const { play, requests } = await table({
      script: [{ status: 307, headers: { location: "/v1/chat/completions" } }],
    });
    await expect(play()).rejects.toThrow("HTTP 307");
    expect(requests).toHaveLength(1);
  });
});

describe("the model's failures", () => {
  test.each([
    ["max_calls", (_, index) => (index % 2 ? probe : { calls: [moveCall(null)] }), { maxCalls: "4" }],
    ["no_action", () => ({ text: "Let me think." }), {}],
    ["output_limit", () => ({ text: "x".repeat(2 ** 20) }), {}],
  ])("%s", async (reason, script, flags) => {
    const { play, moves } = await table({ script, flags });
    const ending = await play();
    expect([ending.reason, ending.fault, moves()]).toEqual([reason, undefined, []]);
  });

  test("calls that take steps do not count towards --max-calls", async () => {
    const { play, moves } = await table({ script: [probe], flags: { maxCalls: "2" } });
    await play();
    expect(moves()).toEqual(SOLUTION);
  });

  test("a failure stands though the process died before it was logged", async () => {
    const { play, requests } = await table({ script: [{ isCutOff: true }] });
    await play();
    expect(await play()).toMatchObject({ reason: "output_limit" });
    expect(requests).toHaveLength(1);
  });
});

describe("secrets", () => {
  const SECRETS = [KEY, "pa55/word", "query+secret", "body-secret", "sk-unnamed"];

  test("none is stored or shown, though the server echoes them all", async () => {
    const echo = `${SECRETS} ${SECRETS.map(encodeURIComponent)} sk-ab****yz`;
    const script = [
      { text: echo, reasoning: echo, calls: [moveCall(echo)] },
      { status: 500, message: echo, headers: { "retry-after": "0" } },
      { status: 500, message: `${"x".repeat(380)}${echo}` },
      { status: 402, message: echo },
    ];
    const extraBody = '{"auth":{"value":"Bearer body-secret"},"user":"sk-unnamed"}';
    const { play, mock, requests, warnings, stored } = await table({
      script,
      flags: { extraBody, retries: "1" },
    });
    const baseUrl = `${mock.url.replace("//", "//me:pa55%2Fword@")}?key=query%2Bsecret`;
    const { detail } = await play({ baseUrl });
    const { message } = await play({ baseUrl }).catch((error) => error);

    expect(requests[0]).toMatchObject({
      url: "/v1/chat/completions?key=query%2Bsecret",
      body: JSON.parse(extraBody),
    });
    expect(message).toContain("[hidden]");
    expect(message).not.toContain("sk-ab");
    const everything = [stored(), detail, message, ...warnings].join();
    for (const secret of SECRETS) {
      expect(everything).not.toContain(secret.slice(0, 8));
      expect(everything).not.toContain(encodeURIComponent(secret));
    }
  });

  test("a login in the URL is sent as basic authentication, and a key in the path is not shown", async () => {
    const { play, mock, requests } = await table({ script: [{ fault: "overflow" }] });
    vi.stubEnv("FORAGE_API_KEY", "");
    await play({ baseUrl: mock.url.replace("//", "//me:secret@") });
    expect(requests[0].headers.authorization).toBe(`Basic ${btoa("me:secret")}`);
    await expect(play({ baseUrl: `${mock.origin}/${KEY}` })).rejects.toThrow("Cannot POST /[hidden]/chat");
  });
});

test("under the text protocol, answers that keep failing to parse are warned of once", async () => {
  const fenced = { text: '```json\n{"move":"right"}\n```' };
  const flags = { protocol: "text" };
  const slips = await table({ flags, script: [fenced, fenced] });
  await slips.play();
  expect(slips.warnings).toEqual([]);
  const { play, warnings } = await table({ flags, script: () => fenced });
  await play();
  expect(warnings).toEqual([expect.stringContaining('no move that can be read, such as "```json')]);
});

test("a 404 hints at /v1 only when the URL lacks it", async () => {
  const { play, mock } = await table({ script: () => ({ status: 404 }) });
  await expect(play({ baseUrl: mock.origin })).rejects.toThrow("need /v1 at its end");
  await expect(play()).rejects.toThrow("and any --base-url.");
});
