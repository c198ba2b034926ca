import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { LightClient } from "../../bench/http-client.js";
import { wander } from "../../bench/wanderer.js";
import { scoreTrajectory } from "../../src/index.js";
import { loadSuite } from "../../src/suite/read-suite.js";
import { logsIn, recordsOf } from "../support/files.js";
import { eventually, serveHttp } from "../support/http.js";

const STEPS = 12;

async function expectScoresAsAlone(server, plays) {
  const rows = new Map((await server.rows()).map((row) => [row.id, row]));
  const map = loadSuite("quick").maps[0];
  expect(rows.size).toBe(plays.length);
  for (const { episode, moves } of plays)
    expect(rows.get(episode)).toMatchObject(scoreTrajectory(map, moves));
}

test("more sessions at once than there are open files get the scores that they get alone", async () => {
  const server = await serveHttp();
  const clients = ["modern", "legacy"].map((era) => new LightClient(server.url, era, 20));
  const plays = await Promise.all(
    Array.from({ length: 150 }, (_, seed) =>
      wander((...call) => clients[seed % 2].call(...call), seed, STEPS),
    ),
  );
  for (const client of clients) client.close();
  await expectScoresAsAlone(server, plays);
});

test("killed twice under load, clients that repeat their last call end with exactly the moves that they meant", async () => {
  let server = await serveHttp();
  let [answered, broken, allowed] = [0, 0, 0];
  let ended = false;
  onTestFinished(() => {
    ended = true;
  });
  // Answers that come while a kill is due are thrown away, so some calls are sure to be applied and repeated.
  const playing = Array.from({ length: 24 }, (_, seed) => {
    const call = async (...args) => {
      while (!ended) {
        const client = new LightClient(`${server.url}/s${seed}`, seed % 2 ? "modern" : "legacy", 1);
        try {
          const reply = await client.call(...args);
          if (answered++ < allowed) return reply;
        } catch (error) {
          if (!error.code) throw error;
          broken += 1;
          await sleep(100);
        } finally {
          client.close();
        }
      }
    };
    return wander(call, seed, STEPS);
  });
  for (let kills = 0; kills < 2; kills++) {
    allowed = answered + 80;
    await eventually(() => expect(answered).toBeGreaterThan(allowed + 24));
    server.child.kill("SIGKILL");
    await server.done;
    server = await serveHttp({ logDir: server.logDir });
  }
  allowed = Number.POSITIVE_INFINITY;
  const plays = await Promise.all(playing);

  expect(broken).toBeGreaterThan(0);
  const logs = new Map(
    logsIn(server.logDir)
      .map(recordsOf)
      .map((log) => [`${log[0].session}.1`, log]),
  );
  for (const { episode, moves } of plays) {
    expect(logs.get(episode).flatMap(({ steps = [] }) => steps.map(({ action }) => action))).toEqual(moves);
  }
  expect([...logs.values()].flat().some(({ repeat }) => repeat)).toBe(true);
  await expectScoresAsAlone(server, plays);
});
