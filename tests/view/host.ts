import { fileURLToPath } from "node:url";
import { getToolUiResourceUri } from "@modelcontextprotocol/ext-apps/app-bridge";
import { buildSync } from "esbuild";

const HOST_SCRIPT = buildSync({
  entryPoints: [fileURLToPath(new URL("host-page.ts", import.meta.url))],
  bundle: true,
  minify: true,
  write: false,
}).outputFiles[0].text;

/**
 * Does what a chat client does when the model calls request_next_batch: finds the tool's page, and shows it
 * the result. The page's own calls go to `callServer`.
 */
export async function openView(
  browser,
  client,
  { theme = "light", width = 720, callServer = undefined, ...options } = {},
) {
  const { tools } = await client.listTools();
  const uri = getToolUiResourceUri(tools.find(({ name }) => name === "request_next_batch"));
  const { contents } = await client.readResource({ uri });
  const result = await client.callTool({ name: "request_next_batch", arguments: {} });

  const page = await browser.newPage({ viewport: { width, height: 900 }, ...options });
  page.setDefaultTimeout(120_000);
  const crashes = [];
  page.on("pageerror", (error) => crashes.push(error));
  await page.exposeFunction("callServer", callServer ?? ((params) => client.callTool(params)));
  await page.addScriptTag({ content: HOST_SCRIPT });
  await page.evaluate((shown) => window.showView(shown), {
    html: contents[0].text,
    result,
    hostContext: { theme },
  });
  const view = page.frameLocator("iframe");
  const map = view.getByRole("application");
  await map.waitFor();
  return {
    page,
    view,
    crashes,
    batch: JSON.parse(result.content[0].text),
    sees: (text) => view.getByText(text).filter({ visible: true }).first().waitFor(),
    button: (name) => view.getByRole("button", { name, exact: true }),
    async press(...keys) {
      await map.focus();
      for (const key of keys) await page.keyboard.press(key);
    },
  };
}
