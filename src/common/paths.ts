import { statSync } from "node:fs";
import { homedir } from "node:os";

/** The `--out` that stands for standard output. */
export const STDOUT = "-";

/** Expands a leading `~`, as a shell would have. MCP clients start the server with none. */
export function expandHome(path: string): string {
  return path.replace(process.platform === "win32" ? /^~(?=$|[\\/])/ : /^~(?=$|\/)/, () => homedir());
}

/** The size of some files together. One that cannot be read counts nothing: whoever reads it will say why. */
export function bytesIn(paths: readonly string[]): number {
  let bytes = 0;
  for (const path of paths) {
    try {
      bytes += statSync(path).size;
    } catch {}
  }
  return bytes;
}
