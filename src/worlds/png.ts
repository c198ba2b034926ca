import { crc32, deflateSync } from "node:zlib";
import type { Frame } from "./game.js";

const SIGNATURE = Buffer.from("\x89PNG\r\n\x1a\n", "latin1");
const BITS_PER_PIXEL = 8;
const PALETTE_COLOUR = 3;
// A third of the time of the default level, for a few more kilobytes.
const LEVEL = 3;

function bigEndian(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}

function chunk(type: string, data: Uint8Array): Buffer[] {
  const body = Buffer.concat([Buffer.from(type, "latin1"), data]);
  return [bigEndian(data.length), body, bigEndian(crc32(body))];
}

/** A frame as a palette PNG. A library that compresses in JavaScript takes several times as long. */
export function encodePng({ width, height, pixels, palette }: Frame): Buffer {
  // Each row begins with a zero: no filter, which suits a palette best.
  const rows = new Uint8Array((width + 1) * height);
  for (let y = 0; y < height; y++) rows.set(pixels.subarray(y * width, (y + 1) * width), y * (width + 1) + 1);
  const header = [bigEndian(width), bigEndian(height), Buffer.of(BITS_PER_PIXEL, PALETTE_COLOUR, 0, 0, 0)];
  return Buffer.concat([
    SIGNATURE,
    ...chunk("IHDR", Buffer.concat(header)),
    ...chunk("PLTE", palette),
    ...chunk("IDAT", deflateSync(rows, { level: LEVEL })),
    ...chunk("IEND", Buffer.alloc(0)),
  ]);
}

export function pngInBase64(frame: Frame): string {
  return encodePng(frame).toString("base64");
}
