import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { launchChromium } from "../support/browser.js";
import { serve } from "../support/client.js";
import { openView } from "./host.js";

export const actionsOf = (row) => row.verdicts.map(({ action }) => action);

/** One browser for a suite of tests. The result opens a chat in it: a server, and the view of its first call. */
export function useChats() {
  let browser = null;
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser.close());

  return async (maps, args = [], options = {}) => {
    const server = await serve({ maps, args: ["--view", ...args] });
    const host = { hold: undefined };
    const callServer = async (params) => {
      await host.hold?.(params);
      return server.client.callTool(params);
    };
    const show = async (more = {}) => {
      const shown = await openView(browser, server.client, { callServer, ...options, ...more });
      onTestFinished(async () => {
        await shown.page.close();
        expect(shown.crashes).toEqual([]);
      });
      return {
        ...shown,
        told: () => shown.page.evaluate(() => window.modelContext),
        text: (selector) => shown.view.locator(selector).innerText(),
      };
    };
    const first = await show();
    const { session } = first.batch;
    const mover =
      (tool) =>
      async (number, ...directions) => {
        for (const direction of directions)
          await server.call(tool, { episode: `${session}.${number}`, direction });
      };
    /** Makes the host sit on the view's calls that match, until they are released. */
    const holdCalls = (matches) => {
      const [held, released] = [deferred(), deferred()];
      host.hold = async (params) => {
        if (!matches(params)) return;
        held.resolve();
        await released.promise;
      };
      return { held: held.promise, release: released.resolve };
    };
    return {
      ...server,
      ...first,
      session,
      show,
      holdCalls,
      model: mover("move"),
      person: mover("view_move"),
    };
  };
}

function deferred() {
  const settlers = {};
  const promise = new Promise((resolve) => Object.assign(settlers, { resolve }));
  return { promise, ...settlers };
}
