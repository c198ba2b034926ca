import { unescape as percentDecoded } from "node:querystring";
import { fetch as undiciFetch } from "undici";
import { InputError } from "../../common/errors.js";
import { type Hide, hiderOf, secretsInUrl } from "../../common/secrets.js";
import { listed } from "../../common/text.js";
import { patched } from "../../conditions/extra-body.js";
import { dispatcherFor, limitedInSize, proxyFor } from "./network.js";
import type { ModelOptions } from "./options.js";
import type { ClientSettings, Provider } from "./providers/provider.js";

export interface Endpoint {
  access: ClientSettings;
  /** The only part of the URL that may be shown. */
  origin: string;
  /** Where the key is, or should be. */
  keyVariable: string;
  /** Where the proxy is named, if requests go through one. */
  proxyVariable: string | undefined;
  hide: Hide;
}

/** Finds the server and the key, in the flags and the environment. No message here quotes either. */
export function findEndpoint(provider: Provider, options: ModelOptions): Endpoint {
  const url = findUrl(provider, options);
  const { keyVariable, apiKey } = findKey(provider, options);
  const [user, password] = [percentDecoded(url.username), percentDecoded(url.password)];
  const login = user || password ? Buffer.from(`${user}:${password}`).toString("base64") : "";
  const path = url.pathname.replace(/\/+$/, "") || (provider.versionPath ?? "");
  const proxy = proxyFor(url);

  const send = (target: string, { headers, body, signal }: RequestInit): Promise<unknown> =>
    undiciFetch(`${target}${url.search}`, {
      method: "POST",
      headers: { ...(login && { authorization: `Basic ${login}` }), ...(headers as Record<string, string>) },
      body: options.extraBody
        ? JSON.stringify(patched(JSON.parse(body as string), options.extraBody.fields))
        : (body as string),
      signal,
      dispatcher: dispatcherFor(proxy),
      // Following one would hand the key to a host that the user never named.
      redirect: "manual",
    }).then(limitedInSize);

  return {
    access: { baseURL: `${url.origin}${path}`, apiKey, fetch: send as typeof fetch },
    origin: url.origin,
    keyVariable,
    proxyVariable: proxy?.variable,
    hide: hiderOf([
      apiKey ?? "",
      login,
      ...secretsInUrl(url),
      ...(proxy ? secretsInUrl(proxy.url) : []),
      ...(options.extraBody?.secrets ?? []),
    ]),
  };
}

function findUrl({ hostedUrl, urlVariable }: Provider, { baseUrl }: ModelOptions): URL {
  const example = "such as http://127.0.0.1:11434/v1";
  const text = baseUrl ?? (process.env[urlVariable]?.trim() || hostedUrl);
  if (text === undefined)
    throw new InputError(`model:compatible needs --base-url or ${urlVariable}, ${example}.`);
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol === "http:" || url?.protocol === "https:") return url;
  const source = baseUrl === undefined ? urlVariable : "--base-url";
  throw new InputError(`${source} must be a URL that starts with http:// or https://, ${example}.`);
}

function findKey(
  { keyVariables: usual, hostedUrl }: Provider,
  { provider, apiKeyEnv }: ModelOptions,
): { keyVariable: string; apiKey: string | undefined } {
  const keyVariables = apiKeyEnv === undefined ? usual : [apiKeyEnv];
  const keyVariable = keyVariables.find((name) => process.env[name]?.trim()) ?? keyVariables[0]!;
  const apiKey = process.env[keyVariable]?.trim() || undefined;
  if (apiKey === undefined && (hostedUrl || apiKeyEnv)) {
    throw new InputError(`model:${provider} needs a key. Set ${listed(keyVariables, "or")}.`);
  }
  if (apiKey !== undefined && /[^ -~]/.test(apiKey)) {
    throw new InputError(
      `${keyVariable} holds a line break or a character outside ASCII. Copy the key again.`,
    );
  }
  return { keyVariable, apiKey };
}
