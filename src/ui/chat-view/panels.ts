import type { Totals, ViewState } from "../../mcp/view/state.js";
import {
  ARROW_ACTIONS,
  CLOCKWISE,
  describeEnding,
  describeMistake,
  describeScore,
  describeStep,
  describeTask,
  HOW_TO_PLAY,
  percent,
  spoken,
  tasksByUrgency,
} from "../../trace/display.js";
import type { Mistake } from "../../trace/review.js";
import { markOf } from "./board.js";
import { byId, html } from "./dom.js";

const PLAYERS = { human: "You", agent: "The model" };

/** Draws all but the map. */
export function drawPanels(state: ViewState): void {
  const { scene, episode, episodes, latest, replayed, picture, mistakes, totals, status } = state;
  const last = mistakes?.latest.at(-1);
  const mistake = replayed ?? (last?.step === latest.step && status === "open" ? last : undefined);
  const game = byId("game");
  game.hidden = false;
  game.className = state.world;
  game.classList.toggle("erred", mistake !== undefined);
  game.classList.toggle("unrated", totals[0]?.rates === undefined);
  byId("goal").textContent = scene.goal;
  byId("step").textContent = replayed ? `Before step ${replayed.step}` : `Step ${latest.step}`;
  byId("number").textContent = `Map ${episode}`;
  byId("earlier").disabled = episode === 1;
  byId("later").disabled = episode === episodes;
  byId("picture").hidden = picture === undefined;
  if (picture) byId<HTMLImageElement>("picture").src = `data:image/png;base64,${picture}`;
  drawControls(state);
  byId("news").replaceChildren(...news(state, mistake));
  byId("tasks").replaceChildren(...taskItems(state));
  drawMistakes(state);
  byId("standing").hidden = totals.length === 0;
  byId("totals").replaceChildren(...totals.map(totalsRow));
}

function drawControls({ world, status, replayed, open, remaining }: ViewState): void {
  const isLive = status === "open" && !replayed;
  for (const arrow of CLOCKWISE) {
    const action = ARROW_ACTIONS[world][arrow];
    byId(arrow).disabled = !isLive || action === undefined;
    byId(arrow).ariaLabel = spoken(action ?? arrow);
  }
  byId("give-up").hidden = !isLive;
  byId("resume").hidden = !replayed;
  byId("next").hidden = status === "open" || (remaining === 0 && open.length === 0);
}

function news(
  { status, latest, score, replayed, remaining, open }: ViewState,
  mistake: Mistake | undefined,
): HTMLElement[] {
  const lines: HTMLElement[] = [];
  if (status !== "open" && !replayed) {
    const ending = html(
      "strong",
      { class: status === "success" ? "good" : "bad" },
      describeEnding(status, latest.step),
    );
    lines.push(html("p", {}, ending, remaining === 0 && open.length === 0 && " That was the last map."));
    for (const { label, rate, count } of score ? describeScore(score) : []) {
      lines.push(
        html("p", {}, `${label}: ${percent(rate)} `, html("span", { class: "faint" }, `(${count} steps)`)),
      );
    }
    return lines;
  }
  if (mistake) {
    const { title, detail } = describeMistake(mistake);
    lines.push(html("p", {}, html("b", { class: "bad" }, title)), html("p", {}, detail));
  }
  if (!replayed && !latest.invalid) lines.push(html("p", {}, describeStep(latest)));
  else if (!mistake) lines.push(html("p", { class: "bad" }, describeStep(latest)));
  if (latest.step === 0) lines.push(html("p", { class: "faint" }, HOW_TO_PLAY));
  return lines;
}

function taskItems({ scene }: ViewState): HTMLElement[] {
  const item = (kind: string, mark: string, name: string, note: string): HTMLElement =>
    html(
      "li",
      { class: kind },
      html("span", { class: "mark", "aria-hidden": "true" }, markOf({ mark })),
      html("span", {}, html("bdi", {}, name), html("small", {}, note)),
    );
  const items = tasksByUrgency(scene).map((task) =>
    item(task.state, task.mark, task.name, describeTask(task)),
  );
  const isGoalFound = scene.tasks.some(({ name }) => name === scene.goal);
  return isGoalFound ? items : [item("unfound", "*", scene.goal, "the goal: not found yet"), ...items];
}

function drawMistakes({ mistakes, replayed }: ViewState): void {
  const { count = 0, latest = [] } = mistakes ?? {};
  const list = byId("mistakes");
  const hadFocus = list.contains(document.activeElement);
  byId("review").hidden = count === 0;
  byId("review-title").textContent =
    `Errors (${count > latest.length ? `the last ${latest.length} of ` : ""}${count}): choose one to see it again`;
  list.replaceChildren(
    ...latest.toReversed().map((mistake) => {
      const { title, detail } = describeMistake(mistake);
      const attributes = {
        type: "button",
        "data-step": mistake.step,
        "aria-current": mistake.step === replayed?.step && "step",
      };
      return html(
        "li",
        {},
        html("button", attributes, `${title} `, html("span", { class: "faint" }, detail)),
      );
    }),
  );
  if (hadFocus) list.querySelector<HTMLElement>("[aria-current]")?.focus();
}

function totalsRow({ who, baseline, episodes, successes, steps, rates }: Totals): HTMLElement {
  const name = who === "baseline" ? `Baseline ${baseline}, same maps` : PLAYERS[who];
  return html(
    "tr",
    { class: who === "baseline" && "faint" },
    html("th", { scope: "row" }, name),
    html("td", {}, `${successes}/${episodes}`),
    html("td", {}, String(steps)),
    ...(rates ? describeScore(rates) : []).map(({ rate, count }) =>
      html("td", { title: count }, percent(rate)),
    ),
  );
}
