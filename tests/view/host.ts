import { fileURLToPath } from "node:url";
import type { CallToolResult, Client } from "@modelcontextprotocol/client";
import { getToolUiResourceUri } from "@modelcontextprotocol/ext-apps/app-bridge";
import { buildSync } from "esbuild";
import type { Browser } from "playwright-core";

// The script that takes the manual's pictures uses this file, so it is typed.
interface ViewOptions {
  theme?: string;
  width?: number;
  callServer?: Client["callTool"];
  result?: CallToolResult;
}
declare const window: { showView(shown: object): Promise<void> };

const HOST_SCRIPT = buildSync({
  entryPoints: [fileURLToPath(new URL("host-page.ts", import.meta.url))],
  bundle: true,
  minify: true,
  write: false,
}).outputFiles[0]!.text;

/**
 * Does what a chat client does when the model calls request_next_batch: finds the tool's page, and shows it
 * the result. The page's own calls go to `callServer`. A chat that is opened again shows its stored `result`.
 */
export async function openView(
  browser: Browser,
  client: Client,
  { theme = "light", width = 720, callServer, result }: ViewOptions = {},
) {
  const { tools } = await client.listTools();
  const uri = getToolUiResourceUri(tools.find(({ name }) => name === "request_next_batch")!)!;
  const { contents } = await client.readResource({ uri });
  result ??= await client.callTool({ name: "request_next_batch", arguments: {} });

  const page = await browser.newPage({ viewport: { width, height: 900 } });
  page.setDefaultTimeout(120_000);
  const crashes: Error[] = [];
  page.on("pageerror", (error) => crashes.push(error));
  await page.exposeFunction("callServer", callServer ?? client.callTool.bind(client));
  await page.addScriptTag({ content: HOST_SCRIPT });
  await page.evaluate((shown) => window.showView(shown), {
    html: (contents[0] as { text: string }).text,
    result,
    hostContext: { theme },
  });
  const view = page.frameLocator("iframe");
  const map = view.getByRole("application");
  await view.locator("main, #notice:not(:has-text('Waiting'))").first().waitFor();
  const settled = () => view.locator("main[aria-busy=false]").waitFor();
  return {
    page,
    view,
    crashes,
    result,
    settled,
    batch: result.isError ? undefined : JSON.parse((result.content[0] as { text: string }).text),
    sees: (text: string | RegExp) => view.getByText(text).filter({ visible: true }).first().waitFor(),
    button: (name: string) => view.getByRole("button", { name, exact: true }),
    /** Each key waits for the answer to the one before. */
    async press(...keys: string[]) {
      await map.focus();
      for (const key of keys) {
        await page.keyboard.press(key);
        await settled();
      }
    },
  };
}
