import { InputError } from "../../common/errors.js";
import { objectIn } from "../../common/json.js";
import type { Model } from "./model.js";
import type { Answer } from "./turn.js";

/** The fingerprints by which their replies are known. */
export const OLLAMA = "fp_ollama";
const LLAMA_CPP = /^b\d+-/;

/** Contexts come in multiples of this. */
export const CONTEXT_UNIT = 256;
const SHOW_TIMEOUT_MS = 10_000;

/** llama.cpp gives the same finish reason at the end of its context as at the cap on an answer. */
export function hasFilledContext({ usage, backend = "" }: Answer, outputCap: number | undefined): boolean {
  const { input_tokens: input, output_tokens: output = 0 } = usage;
  if (!input || !LLAMA_CPP.test(backend)) return false;
  return output !== outputCap && (input + output) % CONTEXT_UNIT === 0;
}

/** Ollama drops pictures for a model that takes none, which would then be scored as if it had seen them. */
export async function checkTakesPictures(model: Model, { backend }: Answer): Promise<void> {
  if (backend !== OLLAMA) return;
  const capabilities = await capabilitiesOf(model).catch(() => undefined);
  if (!Array.isArray(capabilities) || capabilities.includes("vision")) return;
  throw new InputError(
    `${model.name} takes no pictures, so Ollama drops them. ` +
      'The voxel world needs a model for which "ollama show" lists vision.',
  );
}

/** A gateway in front of Ollama may not pass this route on, and then nothing is known. */
async function capabilitiesOf({ endpoint, options }: Model): Promise<unknown> {
  const { baseURL, apiKey, fetch } = endpoint.access;
  const response = await fetch(`${baseURL.replace(/\/v1$/, "")}/api/show`, {
    headers: { "content-type": "application/json", ...(apiKey && { authorization: `Bearer ${apiKey}` }) },
    body: JSON.stringify({ model: options.id }),
    signal: AbortSignal.timeout(SHOW_TIMEOUT_MS),
  });
  return objectIn(await response.text())?.capabilities;
}
