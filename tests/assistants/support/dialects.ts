/** What the mock reports for every turn. `input` includes the cached tokens, and `output` the reasoning. */
export const TOKENS = { input: 100, cached: 40, output: 10, reasoning: 3 };

const { input, cached, output, reasoning } = TOKENS;

// Each dialect turns one turn, `{thought, text, calls: [{name, namespace, args}]}`, into its server-sent events.
// `cutOff` says that the turn reached the limit on output, and `finish` is any other reason, in its own words.

function anthropic({ thought, text, calls, cutOff, finish, model }, id) {
  const usage = { input_tokens: input - cached, cache_read_input_tokens: cached, output_tokens: 1 };
  const blocks = [
    thought && [
      { type: "thinking", thinking: "", signature: "" },
      { type: "thinking_delta", thinking: thought },
      { type: "signature_delta", signature: "signed" },
    ],
    text !== undefined && [
      { type: "text", text: "" },
      { type: "text_delta", text },
    ],
    ...calls.map(({ name, args }, index) => [
      { type: "tool_use", id: `toolu_${id}_${index}`, name, input: {} },
      { type: "input_json_delta", partial_json: JSON.stringify(args) },
    ]),
  ].filter(Boolean);
  const message = { id: `msg_${id}`, type: "message", role: "assistant", model, content: [], usage };
  return [
    { type: "message_start", message },
    ...blocks.flatMap(([content_block, ...deltas], index) => [
      { type: "content_block_start", index, content_block },
      ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
      { type: "content_block_stop", index },
    ]),
    {
      type: "message_delta",
      delta: { stop_reason: finish ?? (cutOff ? "max_tokens" : calls.length > 0 ? "tool_use" : "end_turn") },
      usage: { output_tokens: output },
    },
    { type: "message_stop" },
  ];
}

function responses({ thought, text, calls, cutOff, finish }, id) {
  const items = [
    thought && { type: "reasoning", id: `rs_${id}`, summary: [{ type: "summary_text", text: thought }] },
    text !== undefined && {
      type: "message",
      role: "assistant",
      id: `msg_${id}`,
      content: [{ type: "output_text", text }],
    },
    ...calls.map(({ name, namespace, args }, index) => ({
      type: "function_call",
      call_id: `call_${id}_${index}`,
      name,
      namespace,
      arguments: JSON.stringify(args),
    })),
  ].filter(Boolean);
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
    ...items.map((item) => ({ type: "response.output_item.done", item })),
    cutOff || finish
      ? {
          type: "response.incomplete",
          response: { ...response, incomplete_details: { reason: finish ?? "max_output_tokens" } },
        }
      : { type: "response.completed", response },
  ];
}

function gemini({ thought, text, calls, cutOff, finish, model }) {
  const parts = [
    thought && { thought: true, text: thought },
    text !== undefined && { text },
    ...calls.map(({ name, args }) => ({ functionCall: { name, args } })),
  ].filter(Boolean);
  const usageMetadata = {
    promptTokenCount: input,
    cachedContentTokenCount: cached,
    candidatesTokenCount: output - reasoning,
    thoughtsTokenCount: reasoning,
    totalTokenCount: input + output,
  };
  const finishReason = finish ?? (cutOff ? "MAX_TOKENS" : "STOP");
  // Thoughts come in chunks of their own.
  const chunks = thought ? [parts.slice(0, 1), parts.slice(1)] : [parts];
  return chunks.map((parts) => {
    const content = { role: "model", parts };
    return parts === chunks.at(-1)
      ? { candidates: [{ content, finishReason }], usageMetadata, modelVersion: model }
      : { candidates: [{ content }] };
  });
}

function chat({ thought, text, calls, cutOff }, id) {
  const tool_calls = calls.map(({ name, args }, index) => ({
    index,
    id: `call_${id}_${index}`,
    type: "function",
    function: { name, arguments: JSON.stringify(args) },
  }));
  const delta = { reasoning_content: thought, content: text, ...(calls.length > 0 && { tool_calls }) };
  const usage = {
    prompt_tokens: input,
    prompt_tokens_details: { cached_tokens: cached },
    completion_tokens: output,
    completion_tokens_details: { reasoning_tokens: reasoning },
  };
  const finish_reason = cutOff ? "length" : calls.length > 0 ? "tool_calls" : "stop";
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
