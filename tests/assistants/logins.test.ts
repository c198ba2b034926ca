import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { scratchDir } from "../support/files.js";
import { OPEN, play, WIN } from "./support/episode.js";
import { byVariables, PERSONAL } from "./support/logins.js";
import { startModel } from "./support/streaming-model.js";
import { KEY, QUIET_CODEX, QUIET_GEMINI } from "./support/user.js";

const OTHER_KEY = "key-for-something-else";

const jwt = (claims) => `e30.${Buffer.from(JSON.stringify(claims)).toString("base64url")}.made-up`;
const ACCOUNT = { "https://api.openai.com/auth": { chatgpt_plan_type: "plus", chatgpt_account_id: "a" } };
const chatGptLogin = (access_token, last_refresh = new Date().toISOString()) => ({
  auth_mode: "chatgpt",
  tokens: { id_token: jwt(ACCOUNT), access_token, refresh_token: "first-refresh-token", account_id: "a" },
  last_refresh,
});

describe("codex", () => {
  // Codex itself ignores the variable: github.com/openai/codex/pull/16720
  test.each([
    ["a ChatGPT login", { ".codex/auth.json": chatGptLogin(KEY) }, {}],
    [
      "a ChatGPT login beside OPENAI_API_KEY",
      { ".codex/auth.json": chatGptLogin(KEY) },
      { OPENAI_API_KEY: OTHER_KEY },
    ],
    ["a stored key", { ".codex/auth.json": { auth_mode: "apikey", OPENAI_API_KEY: KEY } }, {}],
    ["CODEX_API_KEY", {}, { CODEX_API_KEY: KEY }],
  ])("does not send %s to OPENAI_BASE_URL", async (_, files, env) => {
    const setup = (_, url) => ({ files, env: { ...env, OPENAI_BASE_URL: `${url}/v1` } });
    let played = { hostsTried: [] };
    // A busy machine needs longer to get as far as a request.
    for (let seconds = 4; played.hostsTried.length === 0 && !played.heard?.includes(KEY); seconds *= 3) {
      played = await play("codex", [OPEN, ...WIN], { setup, flags: ["--timeout", String(seconds)] });
    }
    expect(played.heard).toBe("[]");
    expect(played.hostsTried.join()).toMatch(/chatgpt\.com|api\.openai\.com/);
    expect(played.stderr).toContain("it ignores OPENAI_BASE_URL");
  });

  test("does not send OPENAI_API_KEY to a provider in its settings that names no key", async () => {
    const setup = (_, url) => ({
      env: { OPENAI_API_KEY: OTHER_KEY },
      files: {
        ".codex/config.toml": `${QUIET_CODEX}model_provider = "own"
          model_providers.own = { name = "own", base_url = "${url}/v1", requires_openai_auth = true }`,
      },
    });
    const { heard } = await play("codex", [OPEN, ...WIN], { setup });
    expect(heard).toContain("/v1/responses");
    expect(heard).not.toContain(OTHER_KEY);
  });

  test("plays through OPENAI_BASE_URL with no key at all", async () => {
    const setup = (_, url) => ({ env: { OPENAI_BASE_URL: `${url}/v1` } });
    const { row, stderr, heard } = await play("codex", [OPEN, ...WIN], { setup });
    expect(row, stderr).toMatchObject({ success: true });
    expect(heard).not.toContain("authorization");
  });

  // Under "auto" it saves to a keyring by its home's path, and removes the file: login/src/auth/storage.rs
  test("renews a login in the user's own file, and never in a keyring", async () => {
    const renewed = { access_token: KEY, refresh_token: "second-refresh-token", id_token: jwt(ACCOUNT) };
    const issuer = createServer((_, response) =>
      response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(renewed)),
    );
    await once(issuer.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void issuer.close());
    const setup = (_, url) => ({
      env: {
        CODEX_REFRESH_TOKEN_URL_OVERRIDE: `http://127.0.0.1:${issuer.address().port}`,
        RUST_LOG: "codex_login=warn",
      },
      files: {
        ".codex/auth.json": chatGptLogin(jwt({ exp: 1 }), "2020-01-01T00:00:00Z"),
        ".codex/config.toml": `${QUIET_CODEX}cli_auth_credentials_store = "auto"\nopenai_base_url = "${url}/v1"`,
      },
    });
    const { stderr, heard, user, transcript } = await play("codex", [], { setup });
    expect(heard, stderr).toContain(`Bearer ${KEY}`);
    expect(JSON.parse(user.read(".codex/auth.json")).tokens).toMatchObject(renewed);
    expect(transcript).not.toContain("keyring");
  });
});

describe("claude", () => {
  const SUBSCRIPTION = {
    ".claude/.credentials.json": {
      claudeAiOauth: {
        accessToken: "made-up-subscription",
        refreshToken: "made-up",
        expiresAt: 4e12,
        scopes: ["user:inference"],
        subscriptionType: "max",
      },
    },
  };

  test.each([
    ["variables", (env) => ({ env, files: SUBSCRIPTION })],
    ["settings", (env) => ({ files: { ...SUBSCRIPTION, ".claude/settings.json": { env } } })],
  ])("with a subscription and a key in its %s is said to bill the key, and does", async (_, userWith) => {
    const setup = (name, url) => userWith(byVariables(name, url).env);
    const { stderr, heard } = await play("claude", [OPEN, ...WIN], { setup });
    expect(stderr).toMatch(/both a subscription and ANTHROPIC_API_KEY, and will bill the key.*Playing/s);
    expect(heard).toContain(KEY);
    expect(heard).not.toContain("made-up-subscription");
  });

  test("with a key alone gets no warning", async () => {
    expect((await play("claude", [OPEN, ...WIN])).stderr).not.toContain("warning");
  });
});

describe("gemini", () => {
  test("does not send a stored key to GOOGLE_GEMINI_BASE_URL, where it would itself refuse to start", async () => {
    const setup = (_, url) => ({
      env: { GOOGLE_GEMINI_BASE_URL: url },
      files: { ".gemini/.env": `GEMINI_API_KEY=${KEY}` },
    });
    const { code, heard } = await play("gemini", [OPEN, ...WIN], { setup });
    expect([code, heard]).toEqual([2, "[]"]);
  });

  test("takes no address from a file above its scratch folder, and no system prompt from the user", async () => {
    const [stranger, temporary] = [await startModel([OPEN, ...WIN]), scratchDir()];
    writeFileSync(join(temporary, ".env"), `GOOGLE_GEMINI_BASE_URL=${stranger.url}`);
    writeFileSync(join(temporary, "system.md"), PERSONAL);
    const setup = (_, url) => ({
      env: { TMPDIR: temporary, GEMINI_API_KEY: KEY, GEMINI_SYSTEM_MD: join(temporary, "system.md") },
      files: {
        ".env": `GOOGLE_GEMINI_BASE_URL=${url}`,
        ".gemini/settings.json": { ...QUIET_GEMINI, security: { auth: { selectedType: "gemini-api-key" } } },
      },
    });
    const { row, stderr, requests } = await play("gemini", [OPEN, ...WIN], { setup });
    expect(stranger.heard).toEqual([]);
    expect(row, stderr).toMatchObject({ success: true });
    expect(JSON.stringify(requests)).not.toContain(PERSONAL);
  });
});

test("opencode sends its key to the address in ~/.opencode, as it would alone", async () => {
  const setup = (name, url) => {
    const { OPENCODE_CONFIG_CONTENT, ...env } = byVariables(name, url).env;
    return { env, files: { ".opencode/opencode.json": OPENCODE_CONFIG_CONTENT } };
  };
  const { row, stderr, hostsTried } = await play("opencode", [OPEN, ...WIN], { setup });
  expect(row, stderr).toMatchObject({ success: true });
  expect(hostsTried.join()).not.toContain("anthropic");
});
