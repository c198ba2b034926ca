import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { evaluateRows, forage } from "../support/cli.js";
import { serve } from "../support/client.js";
import { logsIn, recordsOf, scratchDir, suiteFile } from "../support/files.js";
import { connectHttp, serveHttp } from "../support/http.js";
import { ERRAND, field, TWO_STEPS, WON_AT_START } from "./maps.js";

const serveView = (maps, args = [], logDir = undefined) => serve({ maps, args: ["--view", ...args], logDir });

const ofTheMap = ({ episode, current, lastPlayed, version, ...state }) => state;

/** A new chat: the model asks for a map. */
async function chat({ next, call }) {
  const { session, episodes } = await next();
  const walker =
    (tool) =>
    async (number, ...directions) => {
      let last = null;
      for (const direction of directions)
        last = await call(tool, { episode: `${session}.${number}`, direction });
      return last;
    };
  return { session, episode: episodes[0].episode, model: walker("move"), person: walker("view_move") };
}

describe("what is offered", () => {
  test("without --view there is no page and no tool of it", async () => {
    const { client, next, refusal } = await serve({ maps: [ERRAND] });
    const { tools } = await client.listTools();
    expect(JSON.stringify(tools)).not.toMatch(/view|ui:/);
    expect(client.getServerCapabilities().resources).toBeUndefined();
    const { episodes } = await next();
    expect(await refusal("view_state", { episode: episodes[0].episode })).toContain("There is no tool");
  });

  test("with it, the model's tools are the same five, and the page is one file", async () => {
    const { client } = await serveView([ERRAND]);
    const { tools } = await client.listTools();
    const forThePage = tools.filter(({ _meta }) => String(_meta?.ui?.visibility) === "app");
    expect(forThePage.map(({ name }) => name)).toEqual(["view_state", "view_move", "view_next"]);
    expect(tools).toHaveLength(5 + 3);
    const { contents } = await client.readResource({ uri: tools[0]._meta.ui.resourceUri });
    expect(contents[0].mimeType).toBe("text/html;profile=mcp-app");
    expect(contents[0].text).not.toMatch(/<(script|link|img)[^>]* (src|href)=/);
    await expect(client.readResource({ uri: "ui://forage/other" })).rejects.toThrow("There is no resource");
  });
});

describe("what the page's tools tell", () => {
  test("two maps that agree on what was seen give the same state", async () => {
    const larger = {
      ...ERRAND,
      rows: ["##....", "......", ".#####"],
      tasks: { ...ERRAND.tasks, Key: { at: [5, 2] }, Secret: { at: [4, 1] } },
      budget: 99,
    };
    const server = await serveView([ERRAND, larger], ["--feedback", "step"]);
    const { session, person } = await chat(server);
    await server.next({ session, count: 2 });
    const states = [await person(1, "up", "right", "down"), await person(2, "up", "right", "down")];
    const [first, second] = states.map(ofTheMap);
    expect(first).toEqual(second);
    expect(first.scene.rows).toEqual([" ## ", "#..?", "#.# ", " #  "]);
    expect(first.totals).toEqual([]);
  });

  test.each([
    ["grid", ["up"], ["right", "right", "right", "up", "left"]],
    ["voxel", ["forward"], ["turn_right", "forward", "turn_left", "forward"]],
  ])(
    "in the %s world, the diagnosis and the routes tell nothing that was not seen",
    async (world, first, rest) => {
      // The voxel world counts from the start, so there the start may lie elsewhere too.
      const shift = world === "voxel" ? 2 : 0;
      const twin = {
        ...ERRAND,
        rows: ["......", "######", "....##", ".#####"].map((row) => "#".repeat(shift) + row),
        start: [shift, 0],
        tasks: { Gate: { at: [1 + shift, 1], needs: [["Key"]] }, Key: { at: [3 + shift, 1] } },
        budget: 99,
      };
      const server = await serveView([ERRAND, twin], ["--feedback", "end", "--world", world]);
      const { session, model, person } = await chat(server);
      await server.next({ session, count: 2 });
      for (const number of [1, 2]) await model(number, ...first).then(() => person(number, ...rest));
      await server.next({ session, give_up: true });
      const ask = (number) => server.call("view_state", { episode: `${session}.${number}` });
      const [one, other] = [await ask(1), await ask(2)].map(ofTheMap);
      expect(one.debrief.finish.shortest.length).toBeGreaterThan(2);
      expect(one.modelSteps).toEqual([
        {
          first: 1,
          last: 1,
          cells: [
            [0, 0],
            [0, 1],
          ],
        },
      ]);
      expect(other).toEqual(one);
    },
  );

  test("the diagnosis is loaded only when a map has ended", async () => {
    const loadsDiagnosis = async (...directions) => {
      const coverage = scratchDir();
      const args = ["--view", "--feedback", "end"];
      const server = await serve({
        maps: [TWO_STEPS],
        args,
        launcher: ["env", `NODE_V8_COVERAGE=${coverage}`],
      });
      await (await chat(server)).person(1, ...directions);
      await server.client.close();
      const read = () => JSON.parse(readFileSync(join(coverage, readdirSync(coverage)[0]), "utf8")).result;
      const files = (await vi.waitFor(read, 60_000)).filter(({ url }) => url.startsWith("file:"));
      return files.some(({ url }) =>
        /as the crow flies|search_steps/.test(readFileSync(new URL(url), "utf8")),
      );
    };
    expect(await Promise.all([loadsDiagnosis("right"), loadsDiagnosis("right", "right")])).toEqual([
      false,
      true,
    ]);
  });

  test.each([
    ["none", { modelOpen: undefined, modelEnded: undefined, personOpen: undefined }],
    ["end", { modelOpen: undefined, modelEnded: 1, personOpen: 1 }],
    ["step", { modelOpen: 1, modelEnded: 1, personOpen: 1 }],
  ])("under --feedback %s, errors are told only where they may be", async (feedback, expected) => {
    const server = await serveView([TWO_STEPS, TWO_STEPS], ["--feedback", feedback]);
    const { episode, model, person } = await chat(server);
    await model(1, "left");
    const modelOpen = await server.call("view_state", { episode, step: 1 });
    await model(1, "right", "right");
    const modelEnded = await server.call("view_state", { episode });
    await server.call("view_next", { episode });
    const personOpen = await person(2, "left");

    const states = Object.entries({ modelOpen, modelEnded, personOpen });
    expect(Object.fromEntries(states.map(([name, state]) => [name, state.mistakes?.count]))).toEqual(
      expected,
    );
    expect(states.filter(([, { debrief }]) => debrief).map(([name]) => name)).toEqual(
      feedback === "none" ? [] : ["modelEnded"],
    );
    expect(modelOpen.replayed !== undefined).toBe(feedback === "step");
    expect(/error|rates|baseline|debrief/.test(JSON.stringify(states))).toBe(feedback !== "none");
  });

  test("a session begun without the view stays out of its reach", async () => {
    const plain = await serve({ maps: [ERRAND], args: ["--memory", "none", "--session", "exam"] });
    await plain.next();
    await plain.client.close();
    const { refusal } = await serveView([ERRAND], [], plain.logDir);
    for (const tool of ["view_state", "view_move", "view_next"]) {
      expect(await refusal(tool, { episode: "exam.1", direction: "up" })).toContain("begun without --view");
      expect(await refusal(tool, { episode: "../exam.1", direction: "up" })).toContain("There is no episode");
    }
    const resumed = await forage(["serve", "--view", "--session", "exam", "--log-dir", plain.logDir]);
    expect(resumed).toMatchObject({ code: 2, stderr: expect.stringContaining("--view was not set") });
  });

  test("polling is not logged, leaves no lock, and says little while nothing changes", async () => {
    const server = await serveView([ERRAND]);
    const { episode, model } = await chat(server);
    const [log] = logsIn(server.logDir);
    const before = readFileSync(log, "utf8");
    const { version } = await server.call("view_state", { episode });
    expect(await server.call("view_state", { episode, since: version })).toEqual({ unchanged: true });
    expect(readFileSync(log, "utf8")).toBe(before);
    expect(readdirSync(server.logDir)).toHaveLength(1);
    await model(1, "up");
    expect((await server.call("view_state", { episode, since: version })).latest.step).toBe(1);
  });
});

describe("whose episode it is", () => {
  const outcomes = async ({ rows }) =>
    (await rows()).map((row) => [row.map_id, row.condition.player ?? "agent", row.terminated_reason]);

  test("a map that nobody moved in counts for nobody", async () => {
    const server = await serveView([WON_AT_START, ERRAND, ERRAND]);
    const { episode } = await chat(server);
    await server.call("view_next", { episode, give_up: true });
    expect((await forage(["evaluate", server.logDir, "--format", "jsonl"])).stdout).toBe("");
  });

  test("a person's hand takes an episode out of the model's group, and a model's giving up stays its failure", async () => {
    const server = await serveView([ERRAND, ERRAND, ERRAND, ERRAND]);
    const { session, model, person } = await chat(server);
    await server.next({ session, give_up: true });
    await model(2, "up");
    await server.call("view_next", { episode: `${session}.2`, give_up: true });
    await person(3, "up");
    await model(3, "right");
    // A view further up the chat still shows episode 2, and must not end episode 3.
    await server.call("view_next", { episode: `${session}.2`, give_up: true });
    expect(await outcomes(server)).toEqual([
      ["map-1", "agent", "gave_up"],
      ["map-2", "human", "gave_up"],
      ["map-3", "human", "incomplete"],
    ]);
  });

  test("a map won at its start counts for whoever plays the session", async () => {
    const server = await serveView([WON_AT_START, TWO_STEPS]);
    await (await chat(server)).person(2, "right", "right");
    expect(await outcomes(server)).toEqual([
      ["map-1", "human", "goal_activated_at_start"],
      ["map-2", "human", "goal_activated"],
    ]);
  });
});

describe("the log of a person's game", () => {
  test.each([
    ["none", undefined],
    ["end", true],
    ["step", undefined],
  ])("under --feedback %s, has coached: %s, and the model's never has", async (feedback, coached) => {
    const server = await serveView([TWO_STEPS, TWO_STEPS], ["--feedback", feedback]);
    const { session, model, person } = await chat(server);
    await model(1, "right", "right");
    await server.next({ session });
    await person(2, "right");
    expect((await server.rows()).map(({ condition }) => condition.coached)).toEqual([undefined, coached]);
  });

  test("keeps a map won at its start in the group of the others", async () => {
    const server = await serveView([WON_AT_START, TWO_STEPS], ["--feedback", "end"]);
    await (await chat(server)).person(2, "right", "right");
    const [won, played] = await server.rows();
    expect(won.condition).toEqual(played.condition);
  });

  test("gives the same diagnosis in memory as when it is read back", async () => {
    const args = ["--feedback", "end", "--player", "human"];
    const server = await serveView([ERRAND], args);
    const { session, episode } = await chat(server);
    await server.call("submit_action_batch", { episode, actions: ["up", "up"] });
    await server.next({ session, give_up: true });
    const { debrief } = await server.call("view_state", { episode });
    expect(debrief.findings).toContainEqual([
      "Errors",
      "1 of 1 hit a wall not yet seen when the batch was sent.",
    ]);
    const later = await serveView([ERRAND], args, server.logDir);
    expect((await later.call("view_state", { episode })).debrief).toEqual(debrief);
  });
});

describe("sharing", () => {
  test("two chats on one process each have their own episodes", async () => {
    const server = await serveView([TWO_STEPS]);
    const [first, second] = await Promise.all([chat(server), chat(server)]);
    await Promise.all([first.model(1, "right", "right"), second.person(1, "left", "right")]);
    expect(await server.refusal("move", { direction: "right" })).toContain('"episode" is needed');
    const steps = Object.fromEntries((await server.rows()).map((row) => [row.id, [row.steps, row.success]]));
    expect(steps).toEqual({ [first.episode]: [2, true], [second.episode]: [2, false] });
  });

  test.each([[["--view"]], [[]]])(
    "two servers started at once with %j keep their episodes apart",
    async (args) => {
      const logDir = scratchDir();
      const servers = await Promise.all([0, 1].map(() => serve({ maps: [TWO_STEPS], args, logDir })));
      const [first, second] = await Promise.all(servers.map(chat));
      await Promise.all([first.model(1, "right", "right"), second.model(1, "left")]);
      const steps = Object.fromEntries((await evaluateRows(logDir)).map((row) => [row.id, row.steps]));
      expect(steps).toEqual({ [first.episode]: 2, [second.episode]: 1 });
    },
  );

  test("over HTTP, the view's calls may come on another connection than the model's", async () => {
    const { url, rows } = await serveHttp({ args: ["--view", "--suite", suiteFile(TWO_STEPS)] });
    const [model, page] = await Promise.all([connectHttp(url), connectHttp(url, { kind: "older" })]);
    const { episode } = await chat(model);
    await model.call("move", { episode, direction: "right" });
    expect((await page.call("view_move", { episode, direction: "right" })).status).toBe("success");
    expect(await rows()).toMatchObject([{ steps: 2, condition: { player: "human", view: true } }]);
  });

  test("two servers take turns at one episode, with polls between, and no call fails or is lost", async () => {
    const logDir = scratchDir();
    const [first, second] = await Promise.all([0, 1].map(() => serveView([field(12)], [], logDir)));
    const { episode } = await chat(first);
    const times = (call) => Promise.all(Array.from({ length: 100 }, call));
    const [byModel, byHand] = await Promise.all([
      times((_, index) => first.call("move", { episode, direction: index % 2 ? "down" : "up" })),
      times((_, index) => second.call("view_move", { episode, direction: index % 2 ? "left" : "right" })),
      times((_, index) => [first, second][index % 2].call("view_state", { episode })),
    ]);
    const steps = [...byModel.map(({ step }) => step), ...byHand.map(({ latest }) => latest.step)];
    expect(new Set(steps).size).toBe(200);
    expect(await evaluateRows(logDir)).toMatchObject([{ steps: 200, invalid_actions: 0 }]);
    expect(recordsOf(logsIn(logDir)[0]).filter(({ by }) => by === "human")).toHaveLength(100);
  });
});
