import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { ViewState } from "../../mcp/view/state.js";
import { areaOf, Camera } from "../../trace/camera.js";
import { groundAt, type Scene } from "../../trace/scene.js";
import { arrowsOf, CLOCKWISE, cellBeside } from "../../trace/verdicts.js";
import type { Point } from "../../worlds/map.js";
import { WORLDS } from "../../worlds/registry.js";
import type { ArrowKey } from "../playing.js";
import { MapView } from "../web/map.js";

const FEWEST_ROWS = 6;
const SMALLEST_CELL_PX = 24;

/** The ways that are known to be open from where the player stands. */
export function openWays(scene: Scene): ArrowKey[] {
  return CLOCKWISE.filter((_, bearing) =>
    ["floor", "frontier"].includes(groundAt(scene, cellBeside(scene.position, bearing))),
  );
}

/** Zooms out as more is known, until cells would be too small to read; from there on it follows the player. */
export function Board({ state, go }: { state: ViewState; go(arrow: ArrowKey): void }): VNode {
  const { scene, replayed, status, world, session, episode } = state;
  const { position, heading } = scene;
  const board = useRef<HTMLDivElement>(null);
  const [[width, height], setSize] = useState<Point>([400, 300]);
  const [isWhole, setWhole] = useState(false);
  const camera = useMemo(() => new Camera(), [session, episode]);
  useLayoutEffect(() => {
    const map = board.current!;
    new ResizeObserver(() => map.clientHeight > 0 && setSize([map.clientWidth, map.clientHeight])).observe(
      map,
    );
  }, []);

  const known = areaOf(scene);
  const needed = Math.max(FEWEST_ROWS, known.rows, Math.ceil((known.columns * height) / width));
  const most = Math.max(9, Math.floor(height / SMALLEST_CELL_PX));
  // Zooming three rows at a time keeps the map still for most steps.
  const rows = Math.min(Math.ceil(needed / 3) * 3, isWhole ? Infinity : most);
  const ways = openWays(scene);
  const reachable = status === "open" && !replayed && heading === undefined ? ways : [];
  const facing = heading === undefined ? "" : `, facing ${CLOCKWISE[heading]}`;
  return (
    <div id="board" ref={board}>
      <MapView
        id="map"
        role="application"
        tabindex={0}
        aria-label={`Map. You are at ${position.join(", ")}${facing}. Open: ${ways.join(", ") || "nothing"}.`}
        scene={scene}
        area={camera.follow(known, position, [Math.floor((rows * width) / height + 0.05), rows])}
        arrows={replayed ? arrowsOf(WORLDS[world], replayed, scene) : []}
      >
        {reachable.map((arrow) => {
          const [x, y] = cellBeside(position, CLOCKWISE.indexOf(arrow));
          return (
            // Not on click: the cell may move between press and release.
            <path
              key={arrow}
              class="reach"
              data-arrow={arrow}
              d={`M${x - 0.5} ${-y - 0.5}h1v1h-1z`}
              onPointerDown={({ button }) => button === 0 && go(arrow)}
            />
          );
        })}
      </MapView>
      {needed > most && (
        <button id="zoom" type="button" aria-pressed={isWhole} onClick={() => setWhole(!isWhole)}>
          Whole map
        </button>
      )}
    </div>
  );
}
