import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Agent, fetch } from "undici";
import { onTestFailed, onTestFinished } from "vitest";
import { scratchDir } from "../../support/files.js";
import { freePort } from "../../support/redis.js";
import { program, supportFile, textModel, VERSIONS } from "./install.js";

/** Runs a program with a scratch home and none of the user's variables, until it or the test ends. */
function start(name, args, env) {
  // One thread: several spin while they wait for each other, which on a busy machine is many times slower.
  const child = spawn("nice", [program(name), ...args], {
    env: { PATH: process.env.PATH, OMP_NUM_THREADS: "1", ...env },
  });
  let said = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (said += text));
  const closed = once(child, "close");
  const isRunning = () => child.exitCode === null && child.signalCode === null;
  onTestFinished(async () => {
    // Ollama must be left to end the process in which it runs a model.
    child.kill(name === "ollama" ? "SIGTERM" : "SIGKILL");
    await closed;
  });
  return { isRunning, closed, lastWords: () => `${name} ${args[0]} said:\n${said.slice(-3000)}` };
}

async function untilReady(server, url) {
  onTestFailed(() => console.error(server.lastWords()));
  while (!(await fetch(url).catch(() => undefined))?.ok) {
    if (!server.isRunning()) throw new Error("The server ended before it was ready.");
    await sleep(100);
  }
}

/** `ask` sends a request, by default for a chat, and gives the answer's `{status, body}`. */
function serverAt(origin, name) {
  // A busy machine can take longer over a picture than fetch would wait.
  const dispatcher = new Agent({ headersTimeout: 0, pipelining: 0 });
  const ask = async (request, path = "/v1/chat/completions") => {
    const body = JSON.stringify(request);
    const answer = await fetch(`${origin}${path}`, { method: "POST", body, dispatcher });
    return { status: answer.status, body: await answer.json() };
  };
  return { name, ask };
}

export const WITH_TOOLS = ["--chat-template-file", supportFile("tools.jinja")];

/** llama.cpp's server on loopback, for one test. */
export async function startLlama(flags) {
  const port = await freePort();
  const args = [
    "--model",
    textModel(),
    "--alias",
    "smol",
    "--host",
    "127.0.0.1",
    "--port",
    port,
    "--threads",
    1,
  ];
  const server = start("llama-server", [...args, "--offline", ...flags], { HOME: scratchDir() });
  const origin = `http://127.0.0.1:${port}`;
  await untilReady(server, `${origin}/health`);
  return serverAt(origin, `llama.cpp b${VERSIONS.llama}`);
}

/** Ollama on loopback, for one test, with the model `smol`. `env` holds its settings. */
export async function startOllama({ env = {}, modelfile = modelfileWith(), model = textModel() } = {}) {
  const [HOME, OLLAMA_HOST] = [scratchDir(), `127.0.0.1:${await freePort()}`];
  const settings = { HOME, OLLAMA_HOST, OLLAMA_NO_CLOUD: "1", ...env };
  const origin = `http://${OLLAMA_HOST}`;
  await untilReady(start("ollama", ["serve"], settings), origin);
  const path = join(HOME, "Modelfile");
  writeFileSync(path, `FROM ${model}\nPARAMETER num_thread 1\n${modelfile}`);
  const creation = start("ollama", ["create", "smol", "--file", path], settings);
  const [code] = await creation.closed;
  if (code !== 0) throw new Error(creation.lastWords());
  return serverAt(origin, `Ollama ${VERSIONS.ollama}`);
}

/** A Modelfile whose template lists the tools, and shows the model an example of a call, which it copies. */
export function modelfileWith(example = '{"name": "move", "arguments": {"direction": "right"}}') {
  return readFileSync(supportFile("tools.Modelfile"), "utf8").replaceAll("EXAMPLE", example);
}
