import type { VNode } from "preact";
import { useMemo, useRef } from "preact/hooks";
import { printable } from "../../../../common/text.js";
import {
  describeNeeds,
  describeTask,
  type Scene,
  type SceneTask,
  TASK_STATES,
  tasksByUrgency,
} from "../../../../trace/scene.js";
import { Icon, TaskBox, TaskSign } from "../../../web/map.js";
import { useSize } from "../../../web/size.js";
import { type GraphLayout, layOutGraph, NODE_HEIGHT } from "./graph-layout.js";

/** Below this share of its size, the names in a graph cannot be read. */
const SMALLEST_SCALE = 0.8;

/** Not in order of discovery, so that two episodes on one map get the same layout. */
export function tasksByPlace({ tasks }: Scene): SceneTask[] {
  return tasks.toSorted((a, b) => a.at[0] - b.at[0] || a.at[1] - b.at[1]);
}

/** It is laid out once, so it serves one episode. Where the names do not fit, it has marks, and a list under it. */
export function TaskGraph({ scene }: { scene: Scene }): VNode {
  const holder = useRef<HTMLDivElement>(null);
  const [room] = useSize(holder) ?? [Infinity];
  const named = useMemo(() => layOutGraph(tasksByPlace(scene), false), []);
  const isCompact = named.width * SMALLEST_SCALE > room;
  const layout = useMemo(() => (isCompact ? layOutGraph(tasksByPlace(scene), true) : named), [isCompact]);
  return (
    <div ref={holder}>
      {layout.lacksLinks && <p class="note">There are too many links to draw.</p>}
      <GraphPicture scene={scene} layout={layout} />
      {(isCompact || layout.lacksLinks) && (
        <ul class="task-list" aria-label="Tasks">
          {tasksByUrgency(scene).map((task) => (
            <li key={task.name}>
              <Icon>
                <TaskSign {...task} />
              </Icon>
              <span>
                <b>{printable(task.name)}</b> {printable(describeTask(task))}
              </span>
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}

export function GraphPicture({ scene, layout }: { scene: Scene; layout: GraphLayout }): VNode {
  const { width, height, nodes, joints, links } = layout;
  const tasks = tasksByPlace(scene);
  const active = new Set(tasks.filter(({ state }) => state === "active").map(({ name }) => name));
  return (
    <svg
      class="graph"
      viewBox={`0 0 ${width} ${height}`}
      style={{ maxWidth: `${width}px` }}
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
      {nodes.map(({ label, x, y, width: across }, index) => {
        const { name, state, needs } = tasks[index]!;
        return (
          <g key={name} class={`task ${state}`} transform={`translate(${x} ${y})`}>
            <title>
              {printable(`${name}: ${TASK_STATES[state].word}, ${describeNeeds(needs) || "needs nothing"}.`)}
            </title>
            <TaskBox state={state} isGoal={name === scene.goal} width={across} height={NODE_HEIGHT} />
            <text class="task-text" font-size="12">
              {label}
            </text>
          </g>
        );
      })}
    </svg>
  );
}
