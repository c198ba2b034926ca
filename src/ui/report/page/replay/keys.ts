import { useWindowEvent } from "../../../web/window-event.js";

const TYPED_IN = "textarea, input:not([type=checkbox], [type=range])";
const WORKED_BY_SPACE = "button, select, summary, [type=checkbox]";

/** Whether the focus was last moved by Tab. A control that was clicked holds it only by the way. */
let isTabbing = false;
addEventListener("pointerdown", () => (isTabbing = false), true);
addEventListener("keydown", ({ key }) => (isTabbing ||= key === "Tab"), true);

/** Keys that work wherever the focus is. A menu keeps ↑, ↓ and Enter, and an open one all its keys. */
export function useKeys(actions: Record<string, () => void>): void {
  useWindowEvent("keydown", (event) => {
    const target = event.target as Element;
    const action = actions[event.key] ?? actions[event.key.toLowerCase()];
    const isTaken =
      target.matches(TYPED_IN) || (event.key === " " && isTabbing && target.matches(WORKED_BY_SPACE));
    if (!action || isTaken || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  });
}
