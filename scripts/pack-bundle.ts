// Packs the built server as a desktop bundle: `npm run bundle [-- FILE.mcpb]`.
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import spawn from "cross-spawn";
import { packagePath } from "../src/common/package.js";

const { name, version, description, keywords, license, engines, type, bin, files } = JSON.parse(
  readFileSync(packagePath("package.json"), "utf8"),
);

/** A placeholder that the desktop client fills in. */
const variable = (key: string): string => `\${${key}}`;

const manifest = {
  manifest_version: "0.3",
  name,
  display_name: "forage",
  version,
  description: "Play a map under fog, or watch the model play it, and see which moves were errors.",
  long_description: `${description}\n\nAsk for a forage map in a chat. Logs stay on this computer.`,
  author: { name: "The forage authors" },
  keywords,
  license,
  server: {
    type: "node",
    entry_point: bin.forage,
    mcp_config: {
      command: "node",
      args: [
        `${variable("__dirname")}/${bin.forage}`,
        "serve",
        "--view",
        "--suite",
        variable("user_config.suite"),
        "--feedback",
        variable("user_config.feedback"),
      ],
    },
  },
  tools_generated: true,
  prompts_generated: true,
  compatibility: { platforms: ["darwin", "win32", "linux"], runtimes: engines },
  user_config: {
    suite: {
      type: "string",
      title: "Suite",
      description:
        "The maps: fresh (new ones without end), quick, standard, hard, cooking, or a suite file's full path.",
      default: "fresh",
    },
    feedback: {
      type: "string",
      title: "Feedback",
      description:
        "end shows you your errors and tells the model its score; step also coaches the model; none does neither.",
      default: "end",
    },
  },
};

const out = resolve(process.argv[2] ?? `${name}-${version}.mcpb`);
const folder = mkdtempSync(join(tmpdir(), "forage-bundle-"));
try {
  for (const file of [...files, "LICENSE"]) {
    const filter = (path: string): boolean => path !== packagePath("dist", "types");
    cpSync(packagePath(file), join(folder, file), { recursive: true, filter });
  }
  writeFileSync(join(folder, "package.json"), JSON.stringify({ name, version, license, type }, null, 2));
  writeFileSync(join(folder, "manifest.json"), JSON.stringify(manifest, null, 2));
  const { status, error, stdout } = spawn.sync("mcpb", ["pack", folder, out], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  if (status !== 0) throw error ?? new Error(`mcpb could not pack the bundle:\n${stdout}`);
  console.log(out);
} finally {
  rmSync(folder, { recursive: true, force: true });
}
