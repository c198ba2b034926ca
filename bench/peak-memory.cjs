// Preloaded into a measured process: tells its peak resident memory, in kB, as it exits.
process.on("exit", () => require("node:fs").writeSync(2, `peak ${process.resourceUsage().maxRSS}\n`));
