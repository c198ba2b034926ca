import type { VNode } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import type { ViewState } from "../../mcp/view/state.js";
import { areaAround, areaOf, Camera } from "../../trace/camera.js";
import type { SceneTask } from "../../trace/scene.js";
import { arrowsOf, CLOCKWISE, cellBeside } from "../../trace/verdicts.js";
import { WORLDS } from "../../worlds/registry.js";
import { Agent, Icon, MapView } from "../web/map.js";
import { useSize } from "../web/size.js";
import { type GameProps, go, openWays } from "./keys.js";
import { Route, type RouteKind } from "./route.js";

const FEWEST_ROWS = 6;
const SMALLEST_CELL_PX = 24;
/** From this many rows, a map that is shown whole gets a taller frame. */
const MANY_ROWS = 14;
const FINISHES = ["taken", "shortest"] as const;

/**
 * Zooms out as more is known, until cells would be too small to read; from there on it follows the player,
 * or the task that is `found`. At the end it frames the finish.
 */
export function Board({ found, ...game }: GameProps & { found: SceneTask | undefined }): VNode {
  const { state } = game;
  const { scene, replayed, status, world, session, episode, modelSteps, debrief } = state;
  const { position, heading } = scene;
  const board = useRef<HTMLDivElement>(null);
  const [width, height] = useSize(board) ?? [400, 300];
  const [isWhole, setWhole] = useState(false);
  const [hidden, setHidden] = useState<RouteKind>();
  const camera = useMemo(() => new Camera(), [session, episode]);

  const finish = replayed ? undefined : debrief?.finish;
  const rowsFor = ({ rows, columns }: { rows: number; columns: number }): number =>
    Math.max(FEWEST_ROWS, rows, Math.ceil((columns * height) / width));
  const known = areaOf(scene);
  const routes = debrief?.finish && areaAround(FINISHES.flatMap((kind) => debrief.finish![kind]));
  const most = Math.max(9, Math.floor(height / SMALLEST_CELL_PX));
  const isCut = rowsFor(known) > most;
  const framed = finish && isCut && !isWhole && !found ? routes! : undefined;
  // Zooming three rows at a time keeps the map still for most steps.
  const closeUp = Math.min(Math.ceil(rowsFor(known) / 3) * 3, most);
  const rows = isCut && isWhole ? rowsFor(known) : Math.max(closeUp, framed ? rowsFor(framed) : 0);
  const isTall = ((isWhole ? known : routes)?.rows ?? 0) >= MANY_ROWS;
  const columns = Math.floor((rows * width) / height + 0.05);

  const ways = openWays(scene);
  const reachable = status === "open" && !replayed && heading === undefined ? ways : [];
  const facing = heading === undefined ? "" : `, facing ${CLOCKWISE[heading]}`;
  const shownSteps = replayed ? replayed.step - 1 : Infinity;
  return (
    <>
      <div id="board" ref={board} class={isTall ? "tall" : routes && "ended"}>
        <MapView
          id="map"
          role="application"
          tabindex={0}
          aria-label={`Map. You are at ${position.join(", ")}${facing}. Open: ${ways.join(", ") || "nothing"}.`}
          scene={scene}
          area={camera.follow(framed ?? known, found?.at ?? position, [columns, rows])}
          arrows={replayed ? arrowsOf(WORLDS[world], replayed, scene) : []}
          underlay={
            <>
              {modelSteps.map(({ first, cells }) => (
                <Route key={first} kind="model" cells={cells.slice(0, Math.max(0, shownSteps - first + 2))} />
              ))}
              {finish && (
                <path
                  class="finish-start"
                  d={`M${finish.taken[0]![0] - 0.5} ${-finish.taken[0]![1] - 0.5}h1v1h-1z`}
                />
              )}
              {FINISHES.map(
                (kind) => finish && kind !== hidden && <Route key={kind} kind={kind} cells={finish[kind]} />,
              )}
              {found && <path id="pointer" d={`M${found.at[0]} ${-found.at[1]}h0`} />}
            </>
          }
        >
          {reachable.map((arrow) => {
            const [x, y] = cellBeside(position, CLOCKWISE.indexOf(arrow));
            return (
              // Not on click: the cell may move between press and release.
              // biome-ignore lint/a11y/noStaticElementInteractions: the arrow buttons and keys do the same
              <path
                key={arrow}
                class="reach"
                data-arrow={arrow}
                d={`M${x - 0.5} ${-y - 0.5}h1v1h-1z`}
                onMouseDown={({ button }) => button === 0 && go(game, arrow)}
              />
            );
          })}
        </MapView>
      </div>
      <div id="key">
        {finish ? <FinishKey state={state} hidden={hidden} setHidden={setHidden} /> : <Key state={state} />}
        {(isCut || isWhole) && (
          <button id="zoom" type="button" aria-pressed={isWhole} onClick={() => setWhole(!isWhole)}>
            Whole map
          </button>
        )}
      </div>
    </>
  );
}

function Key({ state: { scene, player } }: { state: ViewState }): VNode {
  return (
    <>
      <span>
        <Icon>
          <path class="floor" d="M-.5-.5h1v1h-1z" />
          <Agent position={[0, 0]} heading={scene.heading} isOnTask={false} />
        </Icon>
        {player === "agent" ? "the model" : "you"}
      </span>
      {scene.heading === undefined && (
        <span>
          <b>?</b> not yet visited
        </span>
      )}
      <span>
        <Icon>
          <path class="wall" d="M-.5-.5h1v1h-1z" />
        </Icon>
        wall
      </span>
      {scene.heading !== undefined && <span>A turn costs a step.</span>}
    </>
  );
}

interface FinishKeyProps {
  state: ViewState;
  hidden: RouteKind | undefined;
  setHidden(kind: RouteKind | undefined): void;
}

/** Either line can be put away, to read the other. */
function FinishKey({ state: { player }, hidden, setHidden }: FinishKeyProps): VNode {
  const names = { taken: player === "agent" ? "The model's finish" : "Your finish", shortest: "Shortest" };
  return (
    <>
      <span>
        <Icon>
          <path class="finish-start" d="M-.5-.5h1v1h-1z" />
        </Icon>
        search ended
      </span>
      {FINISHES.map((kind) => (
        <button
          key={kind}
          type="button"
          class={`${kind}-route`}
          aria-pressed={kind !== hidden}
          onClick={() => setHidden(kind === hidden ? undefined : kind)}
        >
          {names[kind]}
        </button>
      ))}
    </>
  );
}
