import { createHash } from "node:crypto";

/** A 64-bit fingerprint of a JSON value, in hex. Key order counts. */
export function digest(value: unknown): string {
  return createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 16);
}
