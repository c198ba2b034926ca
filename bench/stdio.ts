import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { median } from "simple-statistics";
import { CLI_PATH } from "../src/common/package.js";
import { readSuite } from "../src/index.js";
import { benchPath, inScratch, type Measurement, PEAK_MEMORY, peakMegabytes } from "./support.js";
import { randomWalk, wordsOf } from "./walks.js";

const MOVES = 4000;
const TURN = 100;
const ROUNDS = 9;

interface Sample {
  start: number;
  move: number;
  memory: number;
}

export function measure(): Promise<Measurement[]> {
  return inScratch(async (dir) => {
    // A goal that needs every task keeps a random walk going.
    const map = (await readSuite("hard"))[0]!;
    const suite = join(dir, "suite.jsonl");
    writeFileSync(suite, JSON.stringify({ ...map, budget: MOVES + 1 }));
    const moves = wordsOf(randomWalk(map, MOVES, "stdio"));
    const forage = [CLI_PATH, "serve", "--log-dir", dir];

    const [ours, bare]: [Sample[], Sample[]] = [[], []];
    for (let round = 0; round < ROUNDS; round++) {
      const plain = await launch(forage);
      await plain.finish();
      const servers = [
        await launch([benchPath("echo-stdio.mjs")]),
        await launch([...forage, "--suite", suite]),
      ];
      // The two take short turns, so that a busy moment falls on both alike.
      for (let from = 0; from < MOVES; from += TURN) {
        for (const server of servers) await server.play(moves.slice(from, from + TURN));
      }
      bare.push(await servers[0]!.finish());
      ours.push({ ...(await servers[1]!.finish()), start: plain.start });
    }
    const line = (key: keyof Sample, what: string, target: number, unit: string): Measurement => {
      const [a, b] = [ours, bare].map((samples) => median(samples.map((one) => one[key]))) as [
        number,
        number,
      ];
      const detail = `${Math.round(a)} ${unit} against ${Math.round(b)}`;
      return {
        what,
        baseline: "a bare SDK server that echoes",
        ratio: a / b,
        target: `at most ${target}`,
        detail,
      };
    };
    return [
      line("move", "time of a `move` over stdio, logging included", 1.2, "µs"),
      line("start", "time from start to the first tool list", 0.75, "ms"),
      line("memory", `peak resident memory over ${MOVES.toLocaleString("en")} moves`, 1.25, "MB"),
    ];
  });
}

interface Launched {
  start: number;
  play(moves: string[]): Promise<void>;
  finish(): Promise<Sample>;
}

async function launch(args: string[]): Promise<Launched> {
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [...PEAK_MEMORY, ...args],
    stderr: "pipe",
  });
  const lastWords = once(transport.stderr!, "data");
  const client = new Client({ name: "bench", version: "1" });
  const launched = performance.now();
  await client.connect(transport);
  const { tools } = await client.listTools();
  const start = performance.now() - launched;
  if (tools.length > 1) await client.callTool({ name: "request_next_batch" });

  let playing = 0;
  return {
    start,
    async play(moves) {
      const began = performance.now();
      for (const direction of moves) {
        const result = await client.callTool({ name: "move", arguments: { direction } });
        if (result.isError) throw new Error(JSON.stringify(result));
      }
      playing += performance.now() - began;
    },
    async finish() {
      await client.close();
      return { start, move: (playing * 1000) / MOVES, memory: peakMegabytes(String(await lastWords)) };
    },
  };
}
