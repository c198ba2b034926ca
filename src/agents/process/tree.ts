import { execFileSync, spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

/** Its value marks every process that descends from one program, even one that has left its parent. */
export const MARK_VARIABLE = "FORAGE_PROCESS_MARK";

const GRACE_MS = 2000;
const GIVE_UP_MS = 10_000;
const LOOK_EVERY_MS = 25;

/** A program and all that it started. */
export interface Tree {
  /** The program, which leads a process group. */
  leader: number;
  mark: string;
  /** A process that was started just before it. No older one can bear the mark. */
  elder: number;
}

interface Process {
  pid: number;
  parent: number;
  group: number;
  /** In clock ticks. Only Linux tells. */
  birth?: number;
}

/** Asks every process of the tree to end, kills those that do not, and waits until they are gone. */
export async function endTree(tree: Tree): Promise<void> {
  if (process.platform === "win32") {
    spawnSync("taskkill", ["/pid", String(tree.leader), "/t", "/f"], { stdio: "ignore", windowsHide: true });
    return;
  }
  const start = Date.now();
  let members = new Set<number>();
  for (let waited = 0; waited < GIVE_UP_MS; waited = Date.now() - start) {
    const asked = members;
    members = membersOf(tree, asked);
    if (members.size === 0) break;
    for (const pid of members) {
      if (waited >= GRACE_MS) send(pid, "SIGKILL");
      else if (!asked.has(pid)) send(pid, "SIGTERM");
    }
    await sleep(LOOK_EVERY_MS);
  }
  // For a system that lists no processes.
  send(-tree.leader, "SIGKILL");
}

/** `known` keeps hold of those whose parent has ended since the last look. */
function membersOf({ leader, mark, elder }: Tree, known: ReadonlySet<number>): Set<number> {
  const living = process.platform === "linux" ? listFromProc() : listFromPs();
  const since = living.find(({ pid }) => pid === elder)?.birth ?? Number.POSITIVE_INFINITY;
  const isMarked = ({ pid, birth = 0 }: Process): boolean =>
    birth >= since && readProc(pid, "environ").includes(`${MARK_VARIABLE}=${mark}\0`);
  const members = new Set(
    living.filter((one) => one.group === leader || known.has(one.pid) || isMarked(one)).map(({ pid }) => pid),
  );
  for (const member of members) for (const { pid, parent } of living) if (parent === member) members.add(pid);
  return members;
}

function listFromProc(): Process[] {
  return readdirSync("/proc").flatMap((name) => {
    const pid = Number(name);
    const stat = pid > 0 ? readProc(pid, "stat") : "";
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    if (stat === "" || fields[0] === "Z") return [];
    return [{ pid, parent: Number(fields[1]), group: Number(fields[2]), birth: Number(fields[19]) }];
  });
}

function listFromPs(): Process[] {
  try {
    const table = execFileSync("/bin/ps", ["-A", "-o", "pid=,ppid=,pgid=,stat="], { encoding: "utf8" });
    return [...table.matchAll(/(\d+) +(\d+) +(\d+) +[^Z\s]/g)].map(([, pid, parent, group]) => ({
      pid: Number(pid),
      parent: Number(parent),
      group: Number(group),
    }));
  } catch {
    return [];
  }
}

function readProc(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "latin1");
  } catch {
    return "";
  }
}

function send(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // It has ended by itself.
  }
}
