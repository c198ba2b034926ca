import { ARROW_ACTIONS, type Arrow, arrowOf, CLOCKWISE, LETTER_ARROWS } from "../../trace/display.js";
import { drawBoard, openWays } from "./board.js";
import { byId } from "./dom.js";
import type { Remote } from "./remote.js";

/** Turns keys and clicks into requests. */
export function listen(remote: Remote): void {
  const go = (arrow: Arrow, isHeld = false): void => {
    const { state } = remote;
    const action = state && ARROW_ACTIONS[state.world][arrow];
    if (!action) return;
    if (state.replayed) return void remote.show(state.episode);
    // A held key neither runs ahead of what is shown nor spends the budget on a wall.
    if (isHeld && (remote.isBusy || !openWays(state.scene).includes(arrowOf(action, state.scene)))) return;
    remote.move(action);
  };
  const onClick = (id: string, act: (episode: number, target: Element) => void): void =>
    byId(id).addEventListener("click", ({ target }) => act(remote.state!.episode, target as Element));

  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const key = event.key.toLowerCase();
    if (key === "escape" && remote.state?.replayed) remote.show(remote.state.episode);
    const arrow = LETTER_ARROWS.get(key) ?? CLOCKWISE.find((name) => key === `arrow${name}`);
    if (!arrow) return;
    event.preventDefault();
    go(arrow, event.repeat);
  });
  for (const arrow of CLOCKWISE) onClick(arrow, () => go(arrow));
  // Not on click: a redraw between press and release would replace the cell, and lose it.
  byId("map").addEventListener("pointerdown", ({ target, button }) => {
    const { arrow } = (target as SVGElement).dataset;
    if (arrow && button === 0) go(arrow as Arrow);
  });
  onClick("earlier", (episode) => remote.show(episode - 1));
  onClick("later", (episode) => remote.show(episode + 1));
  onClick("resume", (episode) => remote.show(episode));
  onClick("next", () => {
    remote.next(false);
    byId("map").focus();
  });
  onClick("mistakes", (episode, target) => {
    const step = target.closest("button")?.dataset.step;
    if (step) remote.show(episode, Number(step));
  });
  onClick("zoom", () => {
    byId("zoom").ariaPressed = String(byId("zoom").ariaPressed !== "true");
    drawBoard(remote.state!);
  });
  addEventListener("resize", () => remote.state && drawBoard(remote.state));
  askBeforeGivingUp(remote);
  showKeyHint();
}

// A sandboxed frame may open no dialog, so the button itself asks.
function askBeforeGivingUp(remote: Remote): void {
  const button = byId("give-up");
  const label = button.textContent;
  const reset = (): void => button.replaceChildren(label);
  button.addEventListener("click", () => {
    const { length } = remote.state!.open;
    if (button.textContent === label) {
      button.textContent = length > 1 ? `End all ${length} open maps?` : "Really?";
      button.focus();
    } else {
      reset();
      remote.next(true);
    }
  });
  button.addEventListener("blur", reset);
}

function showKeyHint(): void {
  const update = (): void => {
    byId("hint").textContent = document.hasFocus()
      ? "Move with the arrow keys, WASD or hjkl, or by clicking."
      : "Click the map to play by keyboard, or use the buttons.";
  };
  addEventListener("focus", update);
  addEventListener("blur", update);
  update();
}
