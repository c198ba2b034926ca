import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { groupBy } from "../../../../common/group-by.js";
import { printable } from "../../../../common/text.js";
import type { Game } from "../../../../worlds/game.js";
import { isOpenAt, type Point } from "../../../../worlds/map.js";
import { Arrows } from "./arrows.js";
import { ErrorMarks } from "./error-marks.js";
import { type Reel, stateOfTask, TASK_WORDS } from "./reel.js";

const TRAIL_STEPS = 24;
const LARGEST_CELL = 52;
/** The side of the window that follows the agent. On a map twice as wide, it does so from the start. */
const CLOSE_UP = 21;

interface MapProps {
  reel: Reel;
  game: Game;
}

export function MapView({ reel, game }: MapProps): VNode {
  const side = Math.max(game.board.width, game.board.height);
  const [follows, setFollows] = useState(side > 2 * CLOSE_UP);
  return (
    <div>
      <Plan reel={reel} game={game} follows={follows} />
      {side > CLOSE_UP && (
        <label class="note follow">
          <input type="checkbox" checked={follows} onChange={() => setFollows(!follows)} /> Follow the agent
          closely
        </label>
      )}
    </div>
  );
}

/** The true map with all that the agent had not seen dimmed. A unit is a cell, and y is drawn as -y. */
function Plan({ reel, game, follows }: MapProps & { follows: boolean }): VNode {
  const { width, height, start } = game.board;
  // A border of one cell holds the walls around the map.
  const windowOn = (at: number, side: number): [first: number, cells: number] => {
    const cells = follows ? Math.min(CLOSE_UP, side + 2) : side + 2;
    return [Math.max(-1, Math.min(at - (cells >> 1), side + 1 - cells)), cells];
  };
  const [[left, across], [bottom, up]] = [windowOn(game.x, width), windowOn(game.y, height)];
  const floor = useMemo(() => floorOf(reel.map.rows), [reel]);
  const { walls, frontier, visited } = knownCells(game);
  const verdict = reel.verdicts[game.steps - 1];
  const trail = reel.poses.slice(Math.max(0, game.steps - TRAIL_STEPS), game.steps + 1);
  return (
    <svg
      class="map"
      viewBox={`${left - 0.5} ${0.5 - bottom - up} ${across} ${up}`}
      style={{ maxWidth: `${across * LARGEST_CELL}px` }}
      role="img"
      aria-label={`The map, with the agent at ${game.x}, ${game.y}`}
    >
      <rect class="unseen-wall" x="-1.5" y={-height - 0.5} width={width + 2} height={height + 2} />
      <path class="unseen-floor" d={floor} />
      <path class="wall" d={squares(walls)} />
      <path class="frontier" d={squares(frontier)} />
      <path class="floor" d={squares(visited)} />
      <circle class="start" cx={start[0]} cy={-start[1]} r="0.2" />
      <polyline class="trail" points={trail.map(({ x, y }) => `${x},${-y}`).join(" ")} />
      <Tasks reel={reel} game={game} />
      <ErrorMarks reel={reel} step={game.steps} />
      <g class="agent" transform={`translate(${game.x} ${-game.y}) rotate(${game.heading * 90})`}>
        {reel.world.name === "voxel" ? <path d="M0-.34 .27 .26 0 .12-.27 .26Z" /> : <circle r="0.21" />}
      </g>
      {verdict?.error && <Arrows verdict={verdict} from={reel.poses[game.steps - 1]!} />}
    </svg>
  );
}

function Tasks({ reel: { map, taskNames }, game }: MapProps): VNode {
  const cells = groupBy(taskNames, (name) => String(map.tasks[name]!.at));
  return (
    <>
      {cells.map((names) => {
        const name = names.find((other) => stateOfTask(game, other) !== "active") ?? names[0]!;
        const [x, y] = map.tasks[name]!.at;
        const words = names.map((other) => `${printable(other)}: ${TASK_WORDS[stateOfTask(game, other)]}`);
        return (
          // Browsers set type badly below one pixel, so this is drawn large and scaled down.
          <g
            key={names[0]}
            class={`task ${stateOfTask(game, name)}`}
            transform={`translate(${x} ${-y}) scale(0.025)`}
          >
            <title>{words.join("\n")}</title>
            <rect x="-15" y="-15" width="30" height="30" rx="6" />
            {names.includes(map.goal) && (
              <rect class="ring" x="-18.5" y="-18.5" width="37" height="37" rx="9" />
            )}
            <text font-size="17">{taskNames.indexOf(name) + 1}</text>
          </g>
        );
      })}
    </>
  );
}

function knownCells({ knowledge, world, board }: Game): Record<"walls" | "frontier" | "visited", Point[]> {
  // In the voxel world an agent is never told where it is, and counts from its start.
  const [left, bottom] = world.name === "voxel" ? board.start : [0, 0];
  const onMap = ([x, y]: Point): Point => [x + left!, y + bottom!];
  const [frontier, visited]: [Point[], Point[]] = [[], []];
  for (let cell = 0; cell < knowledge.cellCount; cell++) {
    (knowledge.isVisited(cell) ? visited : frontier).push(onMap(knowledge.pointOf(cell)));
  }
  return { walls: knowledge.knownWalls().map(onMap), frontier, visited };
}

function floorOf(rows: readonly string[]): string {
  const cells = rows.flatMap((row, y) => Array.from(row, (_, x): Point => [x, y]));
  return squares(cells.filter(([x, y]) => isOpenAt(rows, x, y)));
}

function squares(cells: readonly Point[]): string {
  return cells.map(([x, y]) => `M${x - 0.5} ${-y - 0.5}h1v1h-1z`).join("");
}
