// Has the MCP Inspector lint the tool list, on both protocol eras and under each flag that changes it.
import spawn from "cross-spawn";
import { CLI_PATH } from "../src/common/package.js";

// The Inspector needs a newer Node than forage does.
const INSPECTOR = [
  "-y",
  "-p",
  "node@22.23.3",
  "-p",
  "@modelcontextprotocol/inspector@2.12.0",
  "mcp-inspector",
];

for (const era of ["legacy", "modern"]) {
  for (const flags of [[], ["--world", "voxel"], ["--view"]]) {
    const server = [process.execPath, CLI_PATH, "serve", ...flags];
    const args = [
      ...INSPECTOR,
      "--cli",
      ...server,
      "--",
      "--method",
      "tools/list",
      "--strict",
      "--protocol-era",
      era,
    ];
    const { status, stdout, stderr } = spawn.sync("npx", args, { encoding: "utf8" });
    // Warnings leave the exit status at 0.
    const findings = stderr.replace(/^npm .*\n/gm, "").trim();
    const clean = status === 0 && findings === "" && stdout.includes('"request_next_batch"');
    console.log(
      `${["serve", ...flags].join(" ")} on the ${era} protocol: ${clean ? "clean" : `FAILED\n${findings}`}`,
    );
    if (!clean) process.exitCode = 1;
  }
}
