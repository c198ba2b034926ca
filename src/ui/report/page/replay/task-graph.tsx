import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { printable } from "../../../../common/text.js";
import type { Game } from "../../../../worlds/game.js";
import { layOut, NODE_HEIGHT } from "./graph-layout.js";
import { type Reel, stateOfTask, TASK_WORDS } from "./reel.js";

/** Below this share of its size the graph cannot be read, and scrolls instead. */
const SMALLEST_SCALE = 0.7;

export function TaskGraph({ reel, game }: { reel: Reel; game: Game }): VNode {
  const { width, height, nodes, joints, links, lacksLinks } = useMemo(() => layOut(reel), [reel]);
  const { active } = game.knowledge.tasks;
  return (
    <div class="scroller">
      {lacksLinks && (
        <p class="note">There are too many links to draw. Point at a task to see what it needs.</p>
      )}
      <svg
        class="graph"
        viewBox={`0 0 ${width} ${height}`}
        style={{ maxWidth: `${width}px`, minWidth: `${width * SMALLEST_SCALE}px` }}
        role="img"
        aria-label={`The task graph, with ${active.size} of ${nodes.length} tasks done`}
      >
        {links.map(({ path, needs, isOneWayOfSeveral }) => (
          <path
            key={path}
            d={path}
            class={needs.every((name) => active.has(name)) ? "link met" : "link"}
            stroke-dasharray={isOneWayOfSeveral ? "5 4" : undefined}
          />
        ))}
        {joints.map(({ x, y }) => (
          <circle key={`${x} ${y}`} class="joint" cx={x} cy={y} r="3" />
        ))}
        {nodes.map(({ name, label, x, y, width: across }) => {
          const state = stateOfTask(game, name);
          const needs = reel.map.tasks[name]!.needs?.map((group) => group.join(" and ")).join(", or ");
          const box = (out: number): object => ({
            x: -across / 2 - out,
            y: -NODE_HEIGHT / 2 - out,
            width: across + 2 * out,
            height: NODE_HEIGHT + 2 * out,
            rx: 6 + out,
          });
          return (
            <g key={name} class={`task ${state}`} transform={`translate(${x} ${y})`}>
              <title>{printable(`${name}: ${TASK_WORDS[state]}. Needs ${needs || "nothing"}.`)}</title>
              <rect {...box(0)} />
              {name === reel.map.goal && <rect class="ring" {...box(3.5)} />}
              <text font-size="12">{label}</text>
            </g>
          );
        })}
      </svg>
    </div>
  );
}
