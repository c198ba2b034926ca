import { homedir } from "node:os";

/** The `--out` that stands for standard output. */
export const STDOUT = "-";

/** Expands a leading `~`, as a shell would have. MCP clients start the server with none. */
export function expandHome(path: string): string {
  return path.replace(process.platform === "win32" ? /^~(?=$|[\\/])/ : /^~(?=$|\/)/, () => homedir());
}
