// No status tells these errors from others, so they are known by servers' words.
// tests/agents/model/server-errors.ts has an example of each, with the server that sends it.

const anyOf = (...patterns: string[]): RegExp => new RegExp(patterns.join("|"), "i");

const TOO_MUCH = "(exceed(s|ed|ing)?|(greater|longer|larger|more|bigger) than|too (long|large|big) for|over)";
const ROOM =
  "(context.(window|size|length|limit)|(model|sequence|seq|input|prompt).(len|length)\\b|(input|model|prompt).token.limit)";

export const OVERFLOW = anyOf(
  `\\b${TOO_MUCH} [^.]{0,40}${ROOM}`,
  `${ROOM}[^.]{0,30}exceed`,
  "exceed_context_size|context.?(window|length).?(exceeded|reached|(is.)?full)|context.?overflow|request_too_large",
  "max(imum)?.(context|prompt|model).(length|limit|size)|configured context size|context length of only",
  "(prompt|input|conversation|messages?|context)( length| tokens?)?( \\([^)]{0,30}\\))?.(is.|was.|are.)?too.(long|large)",
  "(prompt|input|message|total).tokens?\\b[^.]{0,60}exceed|(prompt|input)( length)?[^.]{0,20} exceeds (the )?max",
  "too.many.(input.|prompt.)?tokens|token.limit.(exceeded|reached)|exceed\\w* [^.]{0,30}token.limit|tokens_limit_reached|max_prompt_tokens",
  "reduce the length of (the|your) (messages|prompt|input)|range of input length",
  "n_keep.{0,20}n_ctx|context shift is disabled|context (the )?overflows",
  "`inputs`( tokens \\+|\\s+must have less than)|max_tokens must be at least 1, got -",
);

/** llama.cpp's parallel requests share one cache, and all are dropped when it fills, though each would fit. */
export const SHARED_CACHE_FULL = anyOf(
  "context size has been exceeded",
  "(free space|a (memory )?slot) (in|for) (the )?(KV cache|batch)|too big compared to KV size",
);

export const UNPARSED_CALL = anyOf(
  "tool_use_failed|output_parse_failed|failed to call a function|tool.?call validation failed",
  "error parsing tool.?call|tool.?call parsing failed|(failed|unable) to (generate|parse) (the )?(tool|function).?calls?\\b(?! arguments)",
  "malformed.(function|tool).call|invalid.tool.generation|invalid sequence as part of ToolUse",
  "model (generated|produced) (an? )?(invalid |malformed )?(tool.call|output that does not match)",
);

/** What a local server's parser says of the model's output. Under any status but 500, it is about the request. */
export const UNPARSED_OUTPUT = anyOf(
  "failed to parse (input at pos|XML|JSON: (invalid character|unexpected end))|XML syntax error",
  "unexpected tokens remaining in message header",
);

export const FILTERED = anyOf(
  "content.?(filter|policy|management policy|moderation|exists risk)|ResponsibleAIPolicy|(cyber|bio)_policy",
  "invalid_prompt|violat[^.]{0,30}(usage|safety) (polic|guideline)|(prompt|input|content|request) (was|has been) flagged",
  "requires moderation|moderation_blocked|prohibited_content|(blocked|rejected)[^.]{0,40}(safety|guardrail|moderation)",
  "data_?inspection_?failed|inappropriate content|unsafe or sensitive content|considered high risk",
);

export const NO_CREDIT = anyOf(
  "insufficient.(quota|balance|credits?|funds)|(credit.)?balance.(is.)?(too.low|exhausted|insufficient)|arrearage",
  "spend(ing)?.(limit|cap)|specified (workspace )?API usage limits|organization_usage_limit|billing.(hard.limit|not.active)",
  "credits? (are|is) depleted|(out of|used all( available)?) credits|budget.(has.been.)?exceeded|key limit exceeded",
  "monthly (API )?(usage|quota|limit)|exceeded_current_quota",
);

/** Google says "limit: 0" of a model that the account's tier does not have. */
export const DAILY_QUOTA = /per.?day|daily (\w+ ){0,2}(quota|limit)|\blimit: 0\b/i;

export const RATE_LIMIT = anyOf(
  "rate.?limit|too many requests|throttl|resource.exhausted|tokens, please wait",
  "per.?(second|min|hour)|\\b[RT]PM\\b",
);

export const BAD_KEY = anyOf(
  "api.?key.{0,20}(not.valid|invalid|expired|revoked|leaked|disabled|missing)",
  "(invalid|incorrect|missing|wrong|expired|revoked).{0,30}(api.?key|credentials|(access|bearer) token)",
  "authentication.?(fail|error)|no auth credentials",
);

export const NO_SUCH_MODEL = anyOf(
  "model.?not.?(found|exist)|model.{0,80}(not exist|not found|decommissioned)|DeploymentNotFound",
  "(invalid|unknown|unsupported|no such|not a valid).model\\b|no models loaded",
);

/** A field of the request that a flag sets, or something that the model or its server cannot do. */
export const BAD_FLAG = anyOf(
  "(unsupported|unknown|unrecognized|unexpected).(request.)?(param|argument|field|keyword|name|value)",
  "extra.(inputs|fields|forbidden)|(does not|doesn't) support|(is|are) (not supported|unsupported|not enabled)",
  "temperature|top_[pk]\\b|max_?(output_?|completion_|new_)?tokens|budget_tokens|reasoning.effort|response_format",
  "thinking.?(level|budget|config)|reasoning is mandatory|enable-auto-tool-choice|not a multimodal model",
);

/** llama.cpp gives these status 500, though no retry can fix them. */
export const BAD_SERVER_FLAG = /image input is not supported|requires --jinja/;
