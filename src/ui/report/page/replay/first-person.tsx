import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Game } from "../../../../worlds/game.js";
import { renderFrame } from "../../../../worlds/voxel/render/frame.js";

/** The very picture that the agent was sent, drawn again. */
export function FirstPerson({ game }: { game: Game }): VNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  // On every render, since a game changes in place.
  useLayoutEffect(() => {
    const { width, height, pixels, palette } = renderFrame(game);
    const image = new ImageData(width, height);
    const { data } = image;
    for (let index = 0; index < pixels.length; index++) {
      for (let channel = 0; channel < 3; channel++)
        data[index * 4 + channel] = palette[pixels[index]! * 3 + channel]!;
      data[index * 4 + 3] = 255;
    }
    Object.assign(canvas.current!, { width, height }).getContext("2d")!.putImageData(image, 0, 0);
  });
  return <canvas ref={canvas} class="first-person" role="img" aria-label="What the agent saw" />;
}
