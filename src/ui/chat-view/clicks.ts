import { focusMap } from "./keys.js";

let isSpent = false;

/** For a button that comes or goes. Of a double click, only the first counts, wherever the second lands. */
export function once(act: () => void): (event: MouseEvent) => void {
  return ({ detail }) => {
    if (detail > 1) return;
    isSpent = true;
    focusMap();
    act();
  };
}

function stopIfSpent(event: MouseEvent): void {
  if (event.detail <= 1) isSpent = false;
  if (!isSpent) return;
  event.stopPropagation();
  event.preventDefault();
}

addEventListener("mousedown", stopIfSpent, true);
addEventListener("click", stopIfSpent, true);
