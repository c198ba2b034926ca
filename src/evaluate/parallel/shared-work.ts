import { availableParallelism } from "node:os";
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from "node:worker_threads";
import { packagePath } from "../../common/package.js";
import type { ForageMap } from "../../worlds/map.js";

/** Each holds a heap of its own, and with more the one that gathers their results is the limit. */
const MOST_HELPERS = 7;

/** What the items are, and all else that it takes to score one. */
export type Input = { reads: "logs" } | { reads: "trajectories"; maps: readonly ForageMap[] };

/** What a helper thread is started with. */
export interface HelperData {
  input: Input;
  port: MessagePort;
  /** The main thread has taken every piece from this index on. */
  takenFrom: Int32Array;
}

interface Work<Item, Result, Sent> {
  /** Left out when the work is too little to be worth a thread's start. */
  input: Input | undefined;
  /** How many items travel together. */
  pieceSize: number;
  here(item: Item): Result;
  /** Makes the same result of what a helper sent. */
  received(sent: Sent): Result;
}

/**
 * Items that helper threads work through from the front, and this thread from the back. It never waits, and
 * does whatever has not come back, so a helper that is slow to start, or dies, changes no result.
 */
export class SharedWork<Item, Result, Sent = Result> {
  private readonly pieces: Item[][] = [[]];
  private readonly done = new Map<number, Result[]>();
  private readonly takenFrom = new Int32Array(new SharedArrayBuffer(4)).fill(2 ** 31 - 1);
  private readonly helpers: { worker: Worker; port: MessagePort }[] = [];

  constructor(private readonly work: Work<Item, Result, Sent>) {
    const { input } = work;
    while (input && this.helpers.length < Math.min(availableParallelism() - 1, MOST_HELPERS)) {
      const { port1, port2 } = new MessageChannel();
      const workerData: HelperData = { input, port: port2, takenFrom: this.takenFrom };
      const worker = new Worker(packagePath("dist", "evaluate-thread.cjs"), {
        workerData,
        transferList: [port2],
        execArgv: [],
        // It keeps nothing for long, so a small nursery costs little time and saves much memory.
        resourceLimits: { maxYoungGenerationSizeMb: 16 },
      });
      worker.on("error", () => {}).unref();
      this.helpers.push({ worker, port: port1 });
    }
  }

  add(item: Item): void {
    const index = this.pieces.length - 1;
    if (this.pieces[index]!.push(item) < this.work.pieceSize) return;
    this.helpers[index % this.helpers.length]?.port.postMessage([index, this.pieces[index]]);
    this.pieces.push([]);
  }

  /** In the order of the items. */
  results(): Result[] {
    try {
      for (let index = this.pieces.length - 1; index >= 0; index--) {
        this.gather();
        Atomics.store(this.takenFrom, 0, index);
        if (!this.done.has(index)) this.done.set(index, this.pieces[index]!.map(this.work.here));
      }
      return this.pieces.flatMap((_, index) => this.done.get(index)!);
    } finally {
      for (const { worker } of this.helpers) void worker.terminate();
    }
  }

  private gather(): void {
    for (const { port } of this.helpers) {
      for (let next = receiveMessageOnPort(port); next; next = receiveMessageOnPort(port)) {
        const [index, sent] = next.message as [number, Sent[]];
        if (!this.done.has(index)) this.done.set(index, sent.map(this.work.received));
      }
    }
  }
}
