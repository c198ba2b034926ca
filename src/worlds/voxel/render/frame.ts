import type { Frame, Game } from "../../game.js";
import { loadArt } from "./art.js";
import { drawBar } from "./bar.js";
import { drawLabels } from "./labels.js";
import { drawScene } from "./scene.js";
import { HEIGHT, WIDTH } from "./screen.js";
import { slotOf, viewFrom } from "./view.js";

/**
 * What the agent sees in a game of the voxel world. It is drawn from knowledge and never from the map,
 * so it cannot show what was not observed. It uses nothing of Node, because reports draw it in a browser.
 */
export function renderFrame({ knowledge }: Game): Frame {
  const art = loadArt();
  const pixels = art.backdrop.slice();
  const view = viewFrom(knowledge);
  const sighted = drawScene(pixels, view, art);
  const barTop = drawBar(pixels, knowledge.tasks, view[slotOf({ right: 0, ahead: 0 })]!.tasks, art);
  drawLabels(pixels, sighted, barTop, art);
  return { width: WIDTH, height: HEIGHT, pixels, palette: art.rgb };
}
