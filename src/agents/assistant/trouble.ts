/** An error that an assistant reported. */
export interface Trouble {
  kind: (typeof KINDS)[number][0] | "provider_error";
  message: string;
}

// Assistants pass on a provider's words or put in their own, and seldom give the status. The first match counts.
const KINDS = [
  [
    "rate_limit",
    /^429 |rate.?limit|too many requests|usage.limit|hit your .{0,20}limit|quota|resource.exhausted/i,
  ],
  [
    "context_overflow",
    /context.?(overflow|length|window)|(prompt|input).(is.)?too.long|input token count.{0,40} exceeds/i,
  ],
  ["output_limit", /max_output_tokens|output token maximum|OutputLength/i],
  [
    "bad_key",
    /^401 |unauthori[sz]ed|authentication.?(failed|error)|ProviderAuthError|not logged in|(invalid|incorrect|missing).{0,30}(api.?key|auth method)|api.?key.{0,20}(not valid|invalid|expired|missing)|missing environment variable|set an auth method|(refresh|access) token.{0,40}(expired|refreshed|revoked)/i,
  ],
  [
    "unknown_model",
    /^404 |model.?not.?found|issue with the selected model|model.{0,80}(not exist|not found|not supported)/i,
  ],
] as const;

const STATUS_IN_WORDS = /(?<=\b(?:status|API Error|HTTP):? |"code": ?)[45]\d\d\b/;

export function troubleOf(message: string, given?: number): Trouble {
  const status = given ?? Number(STATUS_IN_WORDS.exec(message)?.[0]);
  const text = `${status === 403 ? 401 : status} ${message}`;

  const kind = status >= 500 ? undefined : KINDS.find(([, words]) => words.test(text))?.[0];
  return { kind: kind ?? "provider_error", message };
}
