import { createHash } from "node:crypto";
import { decode } from "fast-png";

const PNG_IN_BASE64 = /iVBORw0KGgo[\w+/=]+/g;

/** Puts a hash in each picture's place. It is of the pixels, since each zlib packs them in its own way. */
export function withPicturesHashed(value) {
  const hashOf = (base64) => {
    const { width, height, palette, data } = decode(Buffer.from(base64, "base64"));
    return createHash("sha256")
      .update(JSON.stringify([width, height, palette]))
      .update(data)
      .digest("hex");
  };
  return JSON.parse(JSON.stringify(value).replace(PNG_IN_BASE64, hashOf));
}
