// What real servers send, from their docs and source, from public bug reports, and from recordings.
import { fileURLToPath } from "node:url";
import { recordsOf } from "../../support/files.js";

/** The replies that a real llama.cpp or Ollama gave, as entries of a mock's script. */
export const recorded = (name) =>
  recordsOf(fileURLToPath(new URL(`../../fixtures/servers/${name}.jsonl`, import.meta.url))).slice(1);

const error = (status, message, more = {}) => ({ status, body: { error: { message, ...more } } });
const page = (status, title) => ({
  status,
  body: `<html><head><title>${status} ${title}</title></head></html>`,
});
const googleQuota = (quotaId) =>
  error(429, "You exceeded your current quota, please check your plan and billing details.", {
    code: 429,
    status: "RESOURCE_EXHAUSTED",
    details: [{ "@type": "type.googleapis.com/google.rpc.QuotaFailure", violations: [{ quotaId }] }],
  });

const OVERFLOWS = {
  Anthropic: "prompt is too long: 213462 tokens > 200000 maximum",
  "Anthropic, with the answer": "input length and `max_tokens` exceed context limit",
  Bedrock: "Input is too long for requested model.",
  Cohere: "too many tokens",
  Copilot: "prompt token count of 130000 exceeds the limit of 128000",
  DashScope: "Range of input length should be [1, 129024]",
  DS4: "Prompt has 40000 tokens, but the configured context size is 32768 tokens",
  Gemini: "The input token count (1196265) exceeds the maximum number of tokens allowed (1048575)",
  Groq: "Please reduce the length of the messages or completion",
  Kimi: "Your request exceeded model token limit: 262144 (requested: 270000)",
  LiteLLM: "litellm.ContextWindowExceededError: Context Window exceeded for given call.",
  "LM Studio": "The number of tokens to keep from the initial prompt is greater than the context length",
  "LM Studio, in short": "Cannot truncate prompt with n_keep >= n_ctx",
  MiniMax: "invalid params, context window exceeds limit",
  Mistral: "Prompt contains 40000 tokens, too large for model with 32768 maximum context length",
  "Ollama's cloud": "prompt too long; exceeded max context length by 120 tokens",
  OpenAI: "Your input exceeds the context window of this model",
  "OpenAI, by its limit": "Input tokens exceed the configured limit of 272000 tokens.",
  OpenRouter:
    "This endpoint's maximum context length is 131072 tokens. However, you requested about 138956 tokens",
  Poolside: "Input length 131393 exceeds the maximum allowed input length of 131040 tokens.",
  TGI: "`inputs` tokens + `max_new_tokens` must be <= 4096.",
  Together: "The input (9000 tokens) is longer than the model's context length (8192 tokens).",
  vLLM: "'max_tokens' or 'max_completion_tokens' is too large: 8192. This model's maximum context length is 65536 tokens and your request has 57879 input tokens",
  xAI: "This model's maximum prompt length is 131072 but the request contains 537812 tokens",
  "z.ai": "Prompt too long",
  "z.ai in China": "Prompt exceeds max length",
};

/** By what each is. Those with no server's name are made up, to stand for words that we do not know. */
export const SERVER_ERRORS = {
  context_overflow: {
    ...Object.fromEntries(Object.entries(OVERFLOWS).map(([server, words]) => [server, error(400, words)])),
    "Anthropic, in bytes": error(413, "Request exceeds the maximum size", { type: "request_too_large" }),
    "llama.cpp": recorded("llama-overflow")[0],
  },
  malformed_call: {
    "llama.cpp": recorded("llama-bad-call")[0],
    "Ollama, of JSON": recorded("ollama-bad-call-json")[0],
    "Ollama, of XML": recorded("ollama-bad-call-xml")[0],
    "Ollama, quoting the model": error(
      500,
      `error parsing tool call: raw='{"why":"rate limit"}]', err=invalid character ']'`,
    ),
    Groq: error(400, "Failed to parse tool call arguments as JSON", {
      code: "tool_use_failed",
      failed_generation: "the prompt is too long",
    }),
  },
  content_filter: {
    OpenAI: error(400, "Invalid prompt: your prompt was flagged as potentially violating our usage policy.", {
      code: "invalid_prompt",
    }),
    Azure: error(
      400,
      "The response was filtered due to the prompt triggering Azure OpenAI's content management policy.",
      { code: "content_filter" },
    ),
    OpenRouter: error(
      403,
      'openai/gpt-5 requires moderation on OpenRouter. Your input was flagged for "violence".',
      { code: 403 },
    ),
  },
  rate_limit: {
    Groq: error(
      413,
      "Request too large for model `m` on tokens per minute (TPM): Limit 8000, Requested 9500, please reduce your message size and try again.",
      { code: "rate_limit_exceeded" },
    ),
    Bedrock: error(400, "ThrottlingException: Too many tokens, please wait before trying again."),
    Gemini: googleQuota("GenerateContentInputTokensPerModelPerMinute-FreeTier"),
    "words of an overflow": error(429, "Input token count exceeds the quota"),
  },
  server_error: {
    "llama.cpp's shared cache": recorded("llama-shared-cache-full")[0],
    "Ollama's runner": recorded("ollama-runner-crash")[0],
    Anthropic: error(529, "Overloaded", { type: "overloaded_error" }),
    nginx: page(502, "Bad Gateway"),
    "a slow client": error(408, "Request timeout"),
  },
  refused: {
    nginx: page(413, "Request Entity Too Large"),
    "a firewall": page(403, "Forbidden"),
    "unknown words": error(400, "The conversation does not fit."),
    "no words": { status: 400, body: "" },
    "an odd status": error(418, "No."),
  },
  no_credit: {
    "Anthropic's own limit": error(400, "You have reached your specified API usage limits."),
    "Anthropic's workspace": error(400, "You have reached your specified workspace API usage limits."),
    "Anthropic's tier": error(429, "Limit reached.", {
      type: "rate_limit_error",
      details: { error_code: "enforced_spend_limit_reached" },
    }),
    "Anthropic's balance": error(400, "Your credit balance is too low"),
    OpenAI: error(429, "You exceeded your current quota", { code: "insufficient_quota" }),
    "OpenAI's project": error(429, "Limit reached.", { code: "project_spend_limit_exceeded" }),
    "any 402": error(402, "Payment required"),
  },
  daily_quota: {
    Gemini: googleQuota("GenerateRequestsPerDayPerProjectPerModel-FreeTier"),
    Groq: error(429, "Rate limit reached for model `m` on tokens per day (TPD): Limit 200000, Used 199900"),
  },
  bad_key: {
    OpenAI: error(401, "Incorrect API key provided"),
    Gemini: error(400, "API key not valid. Please pass a valid API key."),
  },
  forbidden: { "a bare 403": error(403, "Forbidden") },
  not_found: { Ollama: recorded("ollama-unknown-model")[0] },
  bad_request: {
    "llama.cpp, of pictures": recorded("llama-no-images")[0],
    "llama.cpp, of tools": recorded("llama-no-jinja")[0],
    Ollama: recorded("ollama-no-tools")[0],
    OpenAI: error(400, "Unsupported parameter: 'temperature' is not supported with this model."),
  },
};

/** As `[kind, server, entry]`. */
export const errorsOf = (...kinds) =>
  kinds.flatMap((kind) =>
    Object.entries(SERVER_ERRORS[kind]).map(([server, entry]) => [kind, server, entry]),
  );

/** A move that would be an error, and half of one. Neither may be played. */
const SPOILED = { text: '{"move":"u', calls: [{ name: "move", args: { direction: "up" } }] };
const EMPTY = { text: "", usage: { input: 0, cached: 0, output: 0 } };
const spoiled = (change) => ({ ...SPOILED, edit: (body) => Object.assign(body, change) });
const choice = (change) => ({ ...SPOILED, edit: (body) => Object.assign(body.choices[0], change) });
const candidate = (change) => ({ ...SPOILED, edit: (body) => Object.assign(body.candidates[0], change) });

const IN_ANY_DIALECT = [
  ["server_error", "empty, with no tokens", EMPTY],
  ["server_error", "half its JSON", { body: '{"choices":[{"message":{"content":"The prompt is too long' }],
  ["connection", "cut", { fault: "cut" }],
];

/** Replies under status 200 that are no answer, by dialect, as `[fault, name, entry]`. */
export const NON_ANSWERS = {
  compatible: [
    ...IN_ANY_DIALECT,
    ["server_error", "DeepSeek out of capacity", choice({ finish_reason: "insufficient_system_resource" })],
    ["server_error", "no finish reason", choice({ finish_reason: null })],
    ["server_error", "aborted", choice({ finish_reason: "abort" })],
    [
      "server_error",
      "an error beside it",
      choice({ finish_reason: "stop", error: { code: 502, message: "Oops" } }),
    ],
    ["rate_limit", "an error in its place", { body: { error: { code: 429, message: "Slow down" } } }],
    ["content_filter", "filtered", choice({ finish_reason: "content_filter" })],
  ],
  openai: [
    ...IN_ANY_DIALECT,
    ["server_error", "cancelled", spoiled({ status: "cancelled" })],
    ["server_error", "incomplete for a new reason", spoiled({ incomplete_details: { reason: "upstream" } })],
    ["content_filter", "filtered", spoiled({ incomplete_details: { reason: "content_filter" } })],
    [
      "content_filter",
      "failed",
      spoiled({ error: { type: "error", code: "invalid_prompt", message: "Invalid prompt" } }),
    ],
  ],
  anthropic: [
    ...IN_ANY_DIALECT,
    ["server_error", "no stop reason", spoiled({ stop_reason: null })],
    ["server_error", "paused", spoiled({ stop_reason: "pause_turn" })],
    ["content_filter", "a refusal", spoiled({ stop_reason: "refusal" })],
  ],
  google: [
    ...IN_ANY_DIALECT,
    ["server_error", "no finish reason", candidate({ finishReason: undefined })],
    ["server_error", "OTHER", candidate({ finishReason: "OTHER" })],
    ["content_filter", "RECITATION", candidate({ finishReason: "RECITATION" })],
    ["content_filter", "a blocked prompt", { body: { promptFeedback: { blockReason: "OTHER" } } }],
  ],
};
