// Each dialect reads a request into `{model, key, system, tools, messages}`, and writes an answer or an error
// as its provider does. A message is `{role, text, reasoning, pictures, calls, answers}`: `calls` holds the
// ids of its tool calls, and `answers` is the id of the call whose result it is.

const message = (role, fields) => ({ role, text: "", reasoning: [], pictures: [], calls: [], ...fields });
const bearer = (headers) => headers.authorization?.replace(/^Bearer /, "");
const pick = (parts, read) => parts.map(read).filter((value) => value != null);
const partsOf = (content) => (typeof content === "string" ? [{ text: content }] : (content ?? []));
const textOf = (content) => pick(partsOf(content), (part) => part.text).join("\n");
const base64Of = (url) => url?.split("base64,")[1];
const asJson = (args) => (typeof args === "string" ? args : JSON.stringify(args));
const isSystem = ({ role }) => role === "system" || role === "developer";

const openAiErrors = {
  error: (status, text) => ({ error: { message: text, type: "error", param: null, code: String(status) } }),
  badKey: 401,
};

const compatible = {
  ...openAiErrors,
  path: /\/v1\/chat\/completions$/,
  overflow: "request (9000 tokens) exceeds the available context size (8192 tokens), try increasing it",
  read: (body, headers) => ({
    model: body.model,
    key: bearer(headers),
    system: textOf(body.messages.find(isSystem)?.content),
    tools: (body.tools ?? []).map((tool) => tool.function.name),
    messages: body.messages
      .filter((item) => !isSystem(item))
      .map((item) =>
        message(item.role, {
          text: textOf(item.content),
          reasoning: pick([item], () => item.reasoning_content),
          pictures: pick(partsOf(item.content), (part) => base64Of(part.image_url?.url)),
          calls: (item.tool_calls ?? []).map(({ id }) => id),
          answers: item.tool_call_id,
        }),
      ),
  }),
  write: ({ model, text, reasoning, calls, isCutOff }, usage) => ({
    model,
    choices: [
      {
        index: 0,
        finish_reason: isCutOff ? "length" : calls.length > 0 ? "tool_calls" : "stop",
        message: {
          role: "assistant",
          content: text ?? null,
          reasoning_content: reasoning,
          tool_calls: calls.map(({ id, name, args }) => ({
            id,
            type: "function",
            function: { name, arguments: asJson(args) },
          })),
        },
      },
    ],
    usage: {
      prompt_tokens: usage.input,
      prompt_tokens_details: { cached_tokens: usage.cached },
      completion_tokens: usage.output,
      total_tokens: usage.input + usage.output,
    },
  }),
};

function responsesMessages(items) {
  const messages = [];
  for (const item of items.filter((item) => !isSystem(item))) {
    if (item.type === "function_call_output") {
      messages.push(message("tool", { text: textOf(item.output), answers: item.call_id }));
    } else if (item.role === "user") {
      const pictures = pick(partsOf(item.content), (part) => base64Of(part.image_url));
      messages.push(message("user", { text: textOf(item.content), pictures }));
    } else {
      if (messages.at(-1).role !== "assistant") messages.push(message("assistant"));
      const turn = messages.at(-1);
      if (item.type === "function_call") turn.calls.push(item.call_id);
      else if (item.type === "reasoning") turn.reasoning.push(item.encrypted_content);
      else turn.text += textOf(item.content);
    }
  }
  return messages;
}

const openai = {
  ...openAiErrors,
  path: /\/v1\/responses$/,
  overflow: "Your input exceeds the context window of this model.",
  read: (body, headers) => ({
    model: body.model,
    key: bearer(headers),
    system: textOf(body.input.find(isSystem)?.content),
    tools: (body.tools ?? []).map(({ name }) => name),
    messages: responsesMessages(body.input),
  }),
  write: ({ id, text, reasoning, calls, isCutOff }, usage) => ({
    id: `resp_${id}`,
    incomplete_details: isCutOff ? { reason: "max_output_tokens" } : null,
    output: [
      reasoning && { type: "reasoning", id: `rs_${id}`, encrypted_content: reasoning, summary: [] },
      text && {
        type: "message",
        role: "assistant",
        id: `msg_${id}`,
        content: [{ type: "output_text", text, annotations: [] }],
      },
      ...calls.map(({ id, name, args }) => ({
        type: "function_call",
        id: `fc_${id}`,
        call_id: id,
        name,
        arguments: asJson(args),
      })),
    ].filter(Boolean),
    usage: {
      input_tokens: usage.input,
      input_tokens_details: { cached_tokens: usage.cached },
      output_tokens: usage.output,
      total_tokens: usage.input + usage.output,
    },
  }),
};

/** For the dialects in which results are parts of a user's message. */
function splitResults(role, results, rest) {
  const isEmpty = results.length > 0 && rest.text === "" && rest.pictures.length === 0;
  return [...results.map((result) => message("tool", result)), ...(isEmpty ? [] : [message(role, rest)])];
}

const anthropic = {
  path: /\/v1\/messages$/,
  overflow: "prompt is too long: 200001 tokens > 200000 maximum",
  error: (_status, text) => ({ type: "error", error: { type: "api_error", message: text } }),
  badKey: 401,
  read: (body, headers) => ({
    model: body.model,
    key: headers["x-api-key"],
    system: textOf(body.system),
    tools: (body.tools ?? []).map(({ name }) => name),
    messages: body.messages.flatMap(({ role, content }) =>
      splitResults(
        role,
        pick(content, (part) => part.tool_use_id && { text: part.content, answers: part.tool_use_id }),
        {
          text: textOf(content),
          reasoning: pick(content, (part) => part.signature),
          pictures: pick(content, (part) => part.source?.data),
          calls: pick(content, (part) => part.id),
        },
      ),
    ),
  }),
  write: ({ id, text, reasoning, calls, isCutOff }, usage) => ({
    type: "message",
    id: `msg_${id}`,
    stop_reason: isCutOff ? "max_tokens" : calls.length > 0 ? "tool_use" : "end_turn",
    content: [
      reasoning && { type: "thinking", thinking: reasoning, signature: reasoning },
      text && { type: "text", text },
      ...calls.map(({ id, name, args }) => ({ type: "tool_use", id, name, input: args })),
    ].filter(Boolean),
    usage: {
      input_tokens: usage.input - usage.cached,
      cache_read_input_tokens: usage.cached,
      output_tokens: usage.output,
    },
  }),
};

const google = {
  path: /\/v1beta\/models\/(.+):generateContent$/,
  overflow: "The input token count (1048577) exceeds the maximum number of tokens allowed (1048576).",
  error: (status, text) => ({ error: { code: status, message: text, status: "ERROR" } }),
  badKey: 400,
  read: (body, headers, path) => ({
    model: google.path.exec(path)[1],
    key: headers["x-goog-api-key"],
    system: textOf(body.systemInstruction.parts),
    tools: (body.tools?.[0].functionDeclarations ?? []).map(({ name }) => name),
    messages: body.contents.flatMap(({ role, parts }) =>
      splitResults(
        role === "model" ? "assistant" : role,
        pick(
          parts,
          ({ functionResponse: result }) => result && { text: result.response.content, answers: result.id },
        ),
        {
          text: textOf(parts.filter((part) => !part.thought)),
          reasoning: pick(parts, (part) => part.thoughtSignature),
          pictures: pick(parts, (part) => part.inlineData?.data),
          calls: pick(parts, (part) => part.functionCall?.id),
        },
      ),
    ),
  }),
  write({ text, reasoning, calls, isCutOff }, usage) {
    const parts = [text && { text }, ...calls.map((functionCall) => ({ functionCall }))].filter(Boolean);
    if (reasoning) {
      parts[0].thoughtSignature = reasoning;
      parts.unshift({ text: reasoning, thought: true });
    }
    return {
      candidates: [{ content: { role: "model", parts }, finishReason: isCutOff ? "MAX_TOKENS" : "STOP" }],
      usageMetadata: {
        promptTokenCount: usage.input,
        cachedContentTokenCount: usage.cached,
        candidatesTokenCount: usage.output,
      },
    };
  },
};

export const DIALECTS = { compatible, openai, anthropic, google };
