import { once } from "node:events";
import { createServer } from "node:http";
import { connect } from "node:net";
import { pipeline, Readable } from "node:stream";
import { gzipSync } from "node:zlib";
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { proxyFor } from "../../../src/agents/model/network.js";
import { table } from "./support.js";

async function listening(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  return `127.0.0.1:${server.address().port}`;
}

describe("proxy variables", () => {
  beforeEach(() => {
    for (const name of Object.keys(process.env)) if (/_proxy$/i.test(name)) vi.stubEnv(name, "");
  });
  afterEach(() => vi.unstubAllEnvs());

  /** Whatever host it is asked for, it tunnels to the mock or refuses. */
  async function proxyTo({ origin }, refusal = undefined) {
    const asked = [];
    const server = createServer().on("connect", ({ url, headers }, socket) => {
      asked.push({ url, login: headers["proxy-authorization"] });
      onTestFinished(() => void socket.destroy());
      if (refusal) return void socket.end(`HTTP/1.1 ${refusal}\r\n\r\n`);
      socket.write("HTTP/1.1 200 OK\r\n\r\n");
      pipeline(socket, connect(Number(new URL(origin).port), "127.0.0.1"), socket, () => {});
    });
    vi.stubEnv("HTTP_PROXY", `http://me:proxy%40secret@${await listening(server)}`);
    return asked;
  }

  test("a server elsewhere is reached through the proxy, and one on loopback is not", async () => {
    const { play, mock } = await table({ script: [{ status: 503 }], flags: { retries: "0" } });
    const asked = await proxyTo(mock);
    await play();
    expect([asked, mock.requests.length]).toEqual([[], 1]);
    expect(await play({ baseUrl: "http://model.invalid:81/v1" })).toMatchObject({ status: "success" });
    expect(asked[0]).toEqual({ url: "model.invalid:81", login: `Basic ${btoa("me:proxy@secret")}` });
  });

  test("a proxy that refuses stops the run, and is named without its password", async () => {
    const { play, mock } = await table({ flags: { retries: "0" } });
    const asked = await proxyTo(mock, "407 Proxy Authentication Required");
    vi.stubEnv("HTTPS_PROXY", process.env.HTTP_PROXY);
    const { message } = await play({ baseUrl: "https://model.invalid/v1" }).catch((error) => error);
    expect(asked[0].url).toBe("model.invalid:443");
    expect(message).toMatch(/407.*the proxy in HTTPS_PROXY/);
    expect(message).not.toContain("secret");
  });

  test.each([
    ["https://api.example.com", "", true],
    ["https://api.example.com", "other.test, Example.com", false],
    ["https://api.example.com", ".example.com", false],
    ["https://api.example.com", "*.example.com:443", false],
    ["https://api.example.com", "example.com:8443,ample.com,", true],
    ["https://api.example.com", "*", false],
    ["https://192.0.2.7:8000", "192.0.2.0/24", false],
    ["https://192.0.2.7:8000", "192.0.3.0/24,2.7,192.0.2.0/99", true],
    ["https://[2001:db8::1]", "2001:db8::/32", false],
    ["https://localhost:8000", "", false],
    ["https://127.0.0.2", "", false],
    ["https://[::1]:1", "", false],
    ["http://api.example.com", "", false],
  ])("%s under NO_PROXY=%s takes https_proxy: %s", (server, exempt, isProxied) => {
    vi.stubEnv("https_proxy", "proxy.invalid:3128");
    vi.stubEnv("NO_PROXY", exempt);
    expect(proxyFor(new URL(server))?.url.href).toBe(isProxied ? "http://proxy.invalid:3128/" : undefined);
  });

  test("a proxy of another kind is refused, rather than passed by", () => {
    vi.stubEnv("ALL_PROXY", "socks5://me:secret@proxy.invalid");
    expect(() => proxyFor(new URL("https://api.example.com"))).toThrow(
      /^ALL_PROXY must name an HTTP proxy(?!.*secret)/,
    );
  });
});

describe("a reply over 16 MB", () => {
  const MEGABYTE = Buffer.alloc(2 ** 20, " ");

  test.each([
    ["that never ends", 200, {}, MEGABYTE],
    ["that is an error", 500, {}, MEGABYTE],
    ["once unpacked", 200, { "content-encoding": "gzip" }, gzipSync(MEGABYTE)],
  ])("%s is refused, and not read on", async (_, status, headers, chunk) => {
    const endless = new Readable({ read: () => setImmediate(() => endless.push(chunk)) });
    const host = await listening(
      createServer((_, response) => pipeline(endless, response.writeHead(status, headers), () => {})),
    );
    const { play } = await table({ flags: { retries: "0" } });
    expect(await play({ baseUrl: `http://${host}/v1` })).toMatchObject({
      reason: "refused",
      fault: true,
      detail: "The reply is larger than the limit of 16 MB.",
    });
    await vi.waitFor(() => expect(endless.destroyed).toBe(true), { timeout: 20_000 });
  });
});
