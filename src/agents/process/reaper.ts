// A process of its own, which clears a scratch folder once its stdin ends. The system ends it however the runner
// dies, kill -9 included. Each line that it reads is the id of the program now running, or empty.

import { rmSync } from "node:fs";
import { text } from "node:stream/consumers";
import { STOP_SIGNALS } from "../../common/signals.js";
import { endTree } from "./tree.js";

const [folder, mark] = process.argv.slice(2) as [string, string];

for (const signal of STOP_SIGNALS) process.on(signal, () => {});

const leader = Number((await text(process.stdin)).split("\n").at(-2));
if (leader > 0) await endTree({ leader, mark, elder: process.pid });
rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
