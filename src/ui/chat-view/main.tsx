import {
  App,
  applyDocumentTheme,
  applyHostFonts,
  applyHostStyleVariables,
  type McpUiHostContext,
} from "@modelcontextprotocol/ext-apps";
import { render } from "preact";
import type { ViewState } from "../../mcp/view/state.js";
import type { NextBatch } from "../../session/replies.js";
import { forAPerson } from "../playing.js";
import { Game } from "./game.js";
import { Notice } from "./news.js";
import { Remote } from "./remote.js";

declare const PRODUCT_VERSION: string;

const app = new App({ name: "forage", version: PRODUCT_VERSION });
const remote = new Remote(app, paint);
let shown: ViewState | undefined;

function paint(): void {
  const { state, notice } = remote;
  const page = state ? <Game state={state} remote={remote} /> : <Notice text={notice} />;
  render(page, document.getElementById("app")!);
  if (!state || state === shown) return;
  const isSame = shown?.episode === state.episode;
  const hasJustEnded = isSame && shown?.status === "open" && state.status !== "open";
  // A map that was over before it was shown is only being looked at.
  const hasJustBegun = state.status === "open" && !(isSame && shown?.byHand);
  if (state.byHand && (hasJustEnded || hasJustBegun)) tellModel(state);
  shown = state;
}

/** Lets the model talk about a person's game. It hears no more than the episode's last reply would tell it. */
function tellModel({ session, episode, status, latest, score }: ViewState): void {
  if (!app.getHostCapabilities()?.updateModelContext) return;
  const told = status === "open" ? { status } : { status, step: latest.step, score };
  const text = `The user plays the forage episode ${session}.${episode} by hand, in the view: ${JSON.stringify(told)}`;
  app.updateModelContext({ content: [{ type: "text", text }] }).catch(() => {});
}

function applyTheme({ theme, styles }: McpUiHostContext = {}): void {
  if (theme) applyDocumentTheme(theme);
  if (styles?.variables) applyHostStyleVariables(styles.variables);
  if (styles?.css?.fonts) applyHostFonts(styles.css.fonts);
}

app.addEventListener("toolresult", ({ content, isError }) => {
  const text = content?.[0]?.type === "text" ? content[0].text : "";
  if (isError || !text.startsWith("{"))
    return remote.notify(`The model's call brought no map. ${forAPerson(text)} Ask it for one again.`);
  const { session, episodes }: NextBatch = JSON.parse(text);
  remote.attach(episodes[0]?.episode ?? `${session}.0`);
});
app.addEventListener("toolcancelled", () => remote.notify("The call for a map was cancelled."));
app.addEventListener("hostcontextchanged", applyTheme);
app.onteardown = () => {
  remote.stop();
  return {};
};
new IntersectionObserver((entries) => {
  remote.isWatched = entries.at(-1)!.isIntersecting;
}).observe(document.body);
paint();
app.connect().then(
  () => applyTheme(app.getHostContext()),
  (error: Error) =>
    remote.notify(`This page works only inside an MCP client that shows apps: ${error.message}`),
);
