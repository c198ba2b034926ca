import { execFileSync } from "node:child_process";

// Tests drive the built program, so it must be the one that the source describes.
export default function build() {
  execFileSync(process.execPath, ["--import", "tsx", "scripts/build.ts"], { stdio: "inherit" });
}
