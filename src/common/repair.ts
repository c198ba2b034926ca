// Real clients send lists, numbers and booleans as text, and text as numbers. Each function here returns
// the one thing that such a value can mean, or else the value unchanged, for a schema to refuse.

export function isAbsent(value: unknown): boolean {
  return value == null || (typeof value === "string" && /^\s*(null|undefined)?\s*$/.test(value));
}

export function asText(value: unknown): unknown {
  const single = Array.isArray(value) && value.length === 1 ? value[0] : value;
  if (typeof single === "number" || typeof single === "boolean") return String(single);
  return typeof single === "string" ? single : value;
}

export function asNumber(value: unknown): unknown {
  return typeof value === "string" && /^\s*-?\d+(\.\d+)?\s*$/.test(value) ? Number(value) : value;
}

export function asBoolean(value: unknown): unknown {
  const word = typeof value === "object" ? "" : String(value).trim().toLowerCase();
  if (word === "true" || word === "1") return true;
  return word === "false" || word === "0" ? false : value;
}

/** A list of texts. Text that is not a list is one item. */
export function asTextList(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(asText);
  if (typeof value !== "string") return value;
  if (!value.trimStart().startsWith("[")) return [value];
  // The second try reads a list as Python prints it.
  for (const text of [value, value.replaceAll("'", '"')]) {
    try {
      return (JSON.parse(text) as unknown[]).map(asText);
    } catch {}
  }
  return value;
}

/** A list of single words, which may also come as one text with commas or spaces between them. */
export function asWordList(value: unknown): unknown {
  if (typeof value !== "string" || value.trimStart().startsWith("[")) return asTextList(value);
  return value.split(/[\s,]+/).filter((word) => word !== "");
}
