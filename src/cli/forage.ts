#!/usr/bin/env node
import { createRequire } from "node:module";
import { COMMANDS, QUICK_STARTS } from "./commands.js";

const asked = process.argv[2] ?? "";
if (QUICK_STARTS.includes(asked)) createRequire(import.meta.url)(`./${asked}.cjs`);
else await (await import("./main.js")).main(COMMANDS);
