import { inputParts, roundDollars, tokensIn } from "../log/cost.js";
import { TOKEN_FIELDS, type Usage } from "../log/records.js";

/** Who charges for an agent's tokens, as far as its name and flags tell. */
export interface Billing {
  /** A vendor that the agent's name stands for, at whatever address: a gateway passes its prices on. */
  provider?: string;
  /** The server, if it was named. A model's name alone says nothing of what an unknown server charges. */
  url?: string;
  /** Left out when an assistant chooses its own. */
  model?: string;
  /** Whether the agent may tell its own cost. */
  mayReport?: boolean;
}

/** The tokens of one request, and the model that answered it if that is known. */
export interface RequestUsage extends Usage {
  model?: string;
}

/**
 * What tokens cost at list prices today, or undefined if the table lacks a model. A long prompt has a higher
 * rate, so the `requests` that are known are priced one by one, and the rest of `usage` at the base rate.
 */
export type ListPrice = (
  usage: Usage,
  requests?: readonly RequestUsage[],
  model?: string,
) => number | undefined;

/** Anyone can serve these, and a vendor's client is often pointed at a local copy. */
const OPEN_WEIGHTS = /gpt-oss|gemma/i;
/** A prompt of this many tokens is below every model's higher rate. */
const SHORT_PROMPT = 1000;

/** The table is large, so it is loaded only if it could know the agent. Nothing is fetched. */
export async function loadListPrice(billing: Billing = {}): Promise<ListPrice | undefined> {
  const { provider: vendor, url } = billing;
  if (vendor === undefined && !url?.startsWith("https:")) return undefined;
  const { calcPrice, findProvider } = await import("@pydantic/genai-prices");
  const host = url === undefined ? undefined : findProvider({ providerApiUrl: url });
  const provider = host ?? (vendor === undefined ? undefined : findProvider({ providerId: vendor }));
  if (!provider) return undefined;

  const priceOf = (usage: Usage, model: string | undefined, scale = 1): number => {
    if (tokensIn(usage) === 0) return 0;
    if (model === undefined || (!host && OPEN_WEIGHTS.test(model))) return Number.NaN;
    const { fresh, cached, written } = inputParts(usage);
    const [cache_read_tokens, cache_write_tokens] = [cached / scale, written / scale];
    const counts = {
      input_tokens: fresh / scale + cache_read_tokens + cache_write_tokens,
      cache_read_tokens,
      cache_write_tokens,
      output_tokens: (usage.output_tokens ?? 0) / scale,
    };
    // The table also lists models for which it has no price, and would give those as free.
    return scale * (calcPrice(counts, model, { providerId: provider.id })?.total_price || Number.NaN);
  };
  return (usage, requests = [], model = billing.model) => {
    const rest: Usage = {};
    for (const field of TOKEN_FIELDS) {
      const left = requests.reduce((sum, request) => sum - (request[field] ?? 0), usage[field] ?? 0);
      rest[field] = Math.max(0, left);
    }
    const dollars = requests.reduce(
      (sum, request) => sum + priceOf(request, request.model ?? model),
      priceOf(rest, model, tokensIn(rest) / SHORT_PROMPT),
    );
    return dollars > 0 ? roundDollars(dollars) : undefined;
  };
}
