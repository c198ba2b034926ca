import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { tmpdir } from "node:os";

/** The queue's server on this machine, if there is one. */
export const REDIS = ["redis-server", "valkey-server"].find(
  (name) => spawnSync(name, ["--version"]).status === 0,
);

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** A server on loopback that saves nothing, so a restart loses all its data. Call `stop` when done. */
export async function startRedis({ port = undefined, password = undefined } = {}) {
  port ??= await freePort();
  const args = [
    "--port",
    port,
    "--bind",
    "127.0.0.1",
    "--save",
    "",
    "--dbfilename",
    `forage-test-${port}.rdb`,
  ];
  const child = spawn(REDIS, [...args, ...(password ? ["--requirepass", password] : [])], { cwd: tmpdir() });
  const closed = once(child, "close");
  await new Promise((resolve, reject) => {
    let said = "";
    child.stdout.on("data", (text) => {
      said += text;
      if (/ready to accept/i.test(said)) resolve();
    });
    closed.then(() => reject(new Error(said)));
  });
  return {
    port,
    url: `redis://${password ? `:${encodeURIComponent(password)}@` : ""}127.0.0.1:${port}`,
    async stop() {
      child.kill("SIGKILL");
      await closed;
    },
  };
}
