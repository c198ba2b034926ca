/** What the mock reports for every turn. `input` includes the cached tokens, and `output` the reasoning. */
export const TOKENS = { input: 100, cached: 40, output: 10, reasoning: 3 };

const { input, cached, output, reasoning } = TOKENS;

// Each dialect turns one turn, `{text}` or `{call: {name, namespace, args}}`, into its server-sent events.
// `cutOff` says that the turn reached the limit on output.

function anthropic({ text, call, cutOff }, id) {
  const usage = { input_tokens: input - cached, cache_read_input_tokens: cached, output_tokens: 1 };
  const [content_block, delta] = call
    ? [
        { type: "tool_use", id: `toolu_${id}`, name: call.name, input: {} },
        { type: "input_json_delta", partial_json: JSON.stringify(call.args) },
      ]
    : [
        { type: "text", text: "" },
        { type: "text_delta", text },
      ];
  const message = { id: `msg_${id}`, type: "message", role: "assistant", model: "mock", content: [], usage };
  return [
    { type: "message_start", message },
    { type: "content_block_start", index: 0, content_block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    {
      type: "message_delta",
      delta: { stop_reason: cutOff ? "max_tokens" : call ? "tool_use" : "end_turn" },
      usage: { output_tokens: output },
    },
    { type: "message_stop" },
  ];
}

function responses({ text, call, cutOff }, id) {
  const item = call
    ? {
        type: "function_call",
        call_id: `call_${id}`,
        name: call.name,
        namespace: call.namespace,
        arguments: JSON.stringify(call.args),
      }
    : { type: "message", role: "assistant", id: `msg_${id}`, content: [{ type: "output_text", text }] };
  const usage = {
    input_tokens: input,
    input_tokens_details: { cached_tokens: cached },
    output_tokens: output,
    output_tokens_details: { reasoning_tokens: reasoning },
    total_tokens: input + output,
  };
  const response = { id: `resp_${id}`, usage };
  return [
    { type: "response.created", response: { id: response.id } },
    { type: "response.output_item.done", item },
    cutOff
      ? {
          type: "response.incomplete",
          response: { ...response, incomplete_details: { reason: "max_output_tokens" } },
        }
      : { type: "response.completed", response },
  ];
}

function gemini({ text, call, cutOff }) {
  const parts = [call ? { functionCall: { name: call.name, args: call.args } } : { text }];
  const usageMetadata = {
    promptTokenCount: input,
    cachedContentTokenCount: cached,
    candidatesTokenCount: output - reasoning,
    thoughtsTokenCount: reasoning,
    totalTokenCount: input + output,
  };
  const finishReason = cutOff ? "MAX_TOKENS" : "STOP";
  return [{ candidates: [{ content: { role: "model", parts }, finishReason }], usageMetadata }];
}

function chat({ text, call, cutOff }, id) {
  const called = call && { name: call.name, arguments: JSON.stringify(call.args) };
  const delta = call
    ? { tool_calls: [{ index: 0, id: `call_${id}`, type: "function", function: called }] }
    : { content: text };
  const usage = {
    prompt_tokens: input,
    prompt_tokens_details: { cached_tokens: cached },
    completion_tokens: output,
    completion_tokens_details: { reasoning_tokens: reasoning },
  };
  const finish_reason = cutOff ? "length" : call ? "tool_calls" : "stop";
  return [
    { id: `chat_${id}`, choices: [{ index: 0, delta: { role: "assistant", ...delta } }] },
    { id: `chat_${id}`, choices: [{ index: 0, delta: {}, finish_reason }], usage },
  ];
}

const PATHS = [
  [/\/messages$/, anthropic],
  [/\/responses$/, responses],
  [/:streamGenerateContent$/, gemini],
  [/\/chat\/completions$/, chat],
];

export const dialectAt = (path) => PATHS.find(([pattern]) => pattern.test(path))?.[1];

/** Every tool that a request offers, wherever its dialect puts them, as `{name, namespace}`. */
export function toolsOffered(body) {
  const flatten = (tools = [], namespace = undefined) =>
    tools.flatMap((tool) => {
      if (tool.functionDeclarations) return flatten(tool.functionDeclarations);
      if (tool.tools) return flatten(tool.tools, tool.name);
      return [{ name: tool.function?.name ?? tool.name ?? tool.type ?? Object.keys(tool)[0], namespace }];
    });
  const inInput = Array.isArray(body.input) ? body.input.flatMap((item) => item.tools ?? []) : [];
  return flatten([...(body.tools ?? []), ...inInput]);
}
