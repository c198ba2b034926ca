import type { ViewState } from "../../mcp/view/state.js";
import { groundAt, type Scene } from "../../trace/scene.js";
import { bearingOf, CLOCKWISE, cellBeside } from "../../trace/verdicts.js";
import { WORLDS } from "../../worlds/registry.js";
import { type ArrowKey, arrowKeyOf, taskAfter } from "../playing.js";
import { useWindowEvent } from "../web/window-event.js";
import type { Remote } from "./remote.js";

/** What every part of the page is given. */
export interface GameProps {
  state: ViewState;
  remote: Remote;
}

/** The task that the map points out, until the next step. */
export interface Finder {
  name: string | undefined;
  find(name: string | undefined): void;
}

export function focusMap(): void {
  document.getElementById("map")!.focus({ preventScroll: true });
}

/** The ways that are known to be open from where the player stands. */
export function openWays(scene: Scene): ArrowKey[] {
  return CLOCKWISE.filter((_, bearing) =>
    ["floor", "frontier"].includes(groundAt(scene, cellBeside(scene.position, bearing))),
  );
}

export function hasNextMap({ status, remaining, open }: ViewState): boolean {
  return status !== "open" && (remaining !== 0 || open.length > 0);
}

export function go({ state, remote }: GameProps, arrow: ArrowKey, isHeld = false): void {
  const world = WORLDS[state.world];
  const action = world.arrowKeys[arrow];
  if (!action || state.status !== "open") return;
  // A held key neither runs ahead of what is shown nor spends the budget on a wall.
  const way = CLOCKWISE[bearingOf(world, action, state.scene)]!;
  if (!isHeld || (!remote.isBusy && openWays(state.scene).includes(way))) remote.move(action);
}

/** The keys of the terminal game. */
export function useKeys(game: GameProps, finder: Finder): void {
  useWindowEvent("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const key = event.key.toLowerCase().replace("arrow", "");
    const [arrow, target] = [arrowKeyOf(key), event.target as Element];
    if (arrow) pressArrow(game, arrow, event);
    // A held Enter must not press a button, and then the one that takes its place.
    else if (event.repeat && key === "enter") return event.preventDefault();
    else if (event.repeat || (key === "enter" && target.closest("button, summary, input"))) return;
    else if (!pressCommand(game, finder, key)) return;
    event.preventDefault();
  });
}

/** In a list or a replay, an arrow leads to the next item. Only elsewhere does it spend a step. */
function pressArrow(game: GameProps, arrow: ArrowKey, { target, repeat }: KeyboardEvent): void {
  const { state, remote } = game;
  const list = (target as Element).closest("#mistakes, #tasks");
  if (list) {
    const buttons = [...list.querySelectorAll("button")];
    const isBack = arrow === "up" || arrow === "left";
    const next = buttons[buttons.indexOf(target as HTMLButtonElement) + (isBack ? -1 : 1)];
    if (repeat && remote.isBusy) return;
    next?.focus();
    next?.click();
  } else if (!state.replayed) go(game, arrow, repeat);
  else if (!(repeat && remote.isBusy)) remote.browse(arrow);
}

/** Returns whether the key did anything. */
function pressCommand({ state, remote }: GameProps, finder: Finder, key: string): boolean {
  if (key === "escape") {
    remote.cancel();
    finder.find(undefined);
    if (state.replayed) remote.show(state.episode);
    focusMap();
  } else if (remote.question && key === "y") remote.confirm();
  else if (remote.question && key === "n") remote.cancel();
  else if (key === "g" && state.status === "open" && !state.replayed) remote.askToGiveUp();
  else if ((key === "n" || key === "enter") && hasNextMap(state)) remote.next();
  else if (key === "r") remote.browse(key);
  else if (key === "t") finder.find(taskAfter(state.scene, finder.name));
  else if (key === "?") toggleRules();
  else return false;
  return true;
}

export function toggleRules(): void {
  const rules = document.querySelector<HTMLDetailsElement>("#rules")!;
  rules.open = !rules.open;
  if (rules.open) rules.scrollIntoView({ block: "nearest" });
}
