#!/usr/bin/env node
import { createRequire } from "node:module";
import { QUICK_STARTS } from "./quick-starts.js";

const asked = process.argv[2] ?? "";
if (QUICK_STARTS.includes(asked)) createRequire(import.meta.url)(`./${asked}.cjs`);
else {
  const [{ main }, { COMMANDS }] = await Promise.all([import("./main.js"), import("./commands.js")]);
  await main(COMMANDS);
}
