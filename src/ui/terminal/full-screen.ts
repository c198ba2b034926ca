import { writeSync } from "node:fs";
import { emitKeypressEvents, type Key } from "node:readline";
import { exitStatusFor, STOP_SIGNALS } from "../../common/signals.js";

// The alternate screen, with no cursor and no wrapping; and back.
const ENTER = "\x1b[?1049h\x1b[?25l\x1b[?7l";
const LEAVE = "\x1b[0m\x1b[?7h\x1b[?25h\x1b[?1049l";
const SIGNALS = [...STOP_SIGNALS, "SIGQUIT"] as const;

export interface Display {
  columns: number;
  rows: number;
  /** Bits of colour: 1 for none, as under NO_COLOR. */
  depth: number;
}

export interface FullScreenProgram {
  draw(display: Display): string[];
  /** Takes a key's name, such as "up", "q" or "?". Returns false to end. */
  press(key: string): boolean;
  /** For a program that moves by itself: the milliseconds from a drawing to `tick`, which returns false to end. */
  delay?(): number | undefined;
  tick?(): boolean;
}

/** Runs a program on the whole terminal, and puts the terminal back however it ends. */
export async function runFullScreen(program: FullScreenProgram): Promise<void> {
  const { stdin, stdout } = process;
  let [end, fail] = [(): void => {}, (_error: unknown): void => {}];
  const ended = new Promise<void>((resolve, reject) => {
    [end, fail] = [resolve, reject];
  });
  let isOver = false;
  let drawing: NodeJS.Immediate | undefined;
  let timer: NodeJS.Timeout | undefined;

  const enter = (): void => {
    stdin.setRawMode(true);
    stdout.write(ENTER);
    drawSoon();
  };
  const leave = (): void => {
    // After a hang-up there is no terminal left to put back.
    try {
      writeSync(stdout.fd, LEAVE);
      stdin.setRawMode(false);
    } catch {}
  };
  const guarded = (work: () => boolean): void => {
    try {
      isOver ||= !work();
      if (isOver) end();
    } catch (error) {
      isOver = true;
      fail(error);
    }
  };
  // Keys that arrive together are all played, and then drawn once.
  const drawSoon = (): void => {
    clearImmediate(drawing);
    clearTimeout(timer);
    drawing = setImmediate(guarded, () => {
      const display = {
        columns: stdout.columns || 80,
        rows: stdout.rows || 24,
        depth: stdout.getColorDepth(),
      };
      const lines = program.draw(display).slice(0, display.rows);
      stdout.write(
        `\x1b[H${lines.map((line) => `\x1b[2K${line}`).join("\r\n")}${lines.length < display.rows ? "\r\n\x1b[J" : ""}`,
      );
      const delay = program.delay?.();
      if (delay !== undefined) timer = setTimeout(guarded, delay, onTick);
      return true;
    });
  };
  const onTick = (): boolean => {
    drawSoon();
    return program.tick!();
  };
  const onKey = (text: string | undefined, { name = text ?? "", ctrl, meta }: Key): void =>
    guarded(() => {
      drawSoon();
      // Raw mode turns these into keys, where they would be signals and the end of input.
      if (ctrl && name === "c") process.exitCode = exitStatusFor("SIGINT");
      if (ctrl && name === "z" && process.platform !== "win32") {
        leave();
        process.kill(0, "SIGTSTP");
        enter();
      }
      return ctrl ? name !== "c" && name !== "d" : (meta && name !== "escape") || program.press(name);
    });
  const onSignal = (signal: NodeJS.Signals): never => process.exit(exitStatusFor(signal));

  process.on("exit", leave);
  for (const signal of SIGNALS) process.on(signal, onSignal);
  emitKeypressEvents(stdin);
  stdin.on("keypress", onKey).on("end", end).on("error", end);
  stdout.on("resize", drawSoon);
  try {
    enter();
    await ended;
  } finally {
    isOver = true;
    clearTimeout(timer);
    leave();
    process.off("exit", leave);
    stdin.pause();
  }
}
