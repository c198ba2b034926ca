// The parts that the chat view and the report are both made of. On the map a unit is a cell, and y is drawn as -y.
import type { ComponentChildren, SVGAttributes, VNode } from "preact";
import { useRef } from "preact/hooks";
import { groupBy } from "../../common/group-by.js";
import { printable } from "../../common/text.js";
import { type Area, holds } from "../../trace/camera.js";
import {
  describeTask,
  GOAL_MARK,
  type Ground,
  groundAt,
  type Pose,
  type Scene,
  type SceneTask,
  TASK_STATES,
  tasksOnMap,
} from "../../trace/scene.js";
import type { ErrorSpot } from "../../trace/trace.js";
import {
  type Arrow,
  type Caption,
  countsToward,
  ERROR_KINDS,
  type ErrorKind,
  UNEXPLORED_COLOUR,
  VERDICT_COLOURS,
} from "../../trace/verdicts.js";
import type { Point } from "../../worlds/map.js";
import { useSize } from "./size.js";

/** Across more cells than this, lines and signs between them are too small to see. */
const MOST_DETAILED = 64;
/** On smaller cells than this, in pixels, the tasks, the agent and its arrows outgrow them, and stay readable. */
const LEAST_SIGN_CELL = 22;

// Each points up from the middle of a cell, and is turned into place.
const STRAIGHT = "M-.07-.24V-.5H-.22L0-.84 .22-.5H.07V-.24Z";
/** A quarter turn to the right, which ends pointing where the agent would then face. */
const TURN = "M.16-.04V-.14Q.16-.43 .45-.43H.54V-.57L.86-.36 .54-.15V-.29H.45Q.3-.29 .3-.14V-.04Z";
const STRUCK =
  "M-.05-.2V-.36H.05V-.2ZM0-.5l.13 .13 .09-.09-.13-.13 .13-.13-.09-.09-.13 .13-.13-.13-.09 .09 .13 .13-.13 .13 .09 .09Z";
/** By heading, from the middle of a cell: a wedge at that side of it. */
const WEDGES = [
  "m-.13-.35l.13-.13 .13 .13z",
  "m.35-.13l.13 .13-.13 .13z",
  "m-.13 .35l.13 .13 .13-.13z",
  "m-.35-.13l-.13 .13 .13 .13z",
];
/** Each has its own shape and its own corner of a cell, so colour is never needed. */
const ERROR_SHAPES: Record<ErrorKind, string> = {
  exploration: "m-.42-.3a.12 .12 0 1 0 .24 0a.12 .12 0 1 0-.24 0",
  exploitation: "m.3-.45l.15 .15-.15 .15-.15-.15z",
};

interface MapProps extends SVGAttributes<SVGSVGElement> {
  scene: Scene;
  area: Area;
  arrows: Arrow[];
  errors?: ErrorSpot[];
  /** Its width and height, for a map that is never on screen. */
  pixels?: Point;
  /** Drawn on the ground, under the agent and the tasks. Children are drawn over all. */
  underlay?: ComponentChildren;
}

export function MapView({
  scene,
  area,
  arrows,
  errors = [],
  pixels,
  underlay,
  children,
  ...attributes
}: MapProps): VNode {
  const { left, top, columns, rows } = area;
  const svg = useRef<SVGSVGElement>(null);
  const [width, height] = useSize(svg) ?? pixels ?? [Infinity, Infinity];
  const growth = Math.max(1, LEAST_SIGN_CELL / Math.min(width / columns, height / rows));
  // A window seldom has just the shape of its element, so a little more is drawn.
  const drawn = { left: left - 1, top: top + 1, columns: columns + 2, rows: rows + 2 };
  const onTop = tasksOnMap(scene);
  const cells = groupBy(
    scene.tasks.filter(({ at }) => holds(drawn, at)),
    ({ at }) => String(at),
  );
  return (
    // biome-ignore lint/a11y/noSvgWithoutTitle: each page labels it
    <svg ref={svg} class="map" viewBox={`${left - 0.5} ${-top - 0.5} ${columns} ${rows}`} {...attributes}>
      <Terrain scene={scene} area={drawn} />
      {underlay}
      {scene.unexplored && (
        <Unexplored poses={scene.unexplored.filter(({ position }) => holds(drawn, position))} />
      )}
      <Agent {...scene} isOnTask={onTop.has(String(scene.position))} growth={growth} />
      {cells.map((tasks) => {
        const task = onTop.get(String(tasks[0]!.at))!;
        return (
          <g
            key={String(task.at)}
            transform={`translate(${task.at[0]} ${-task.at[1]}) scale(${0.6 * growth})`}
          >
            <title>{tasks.map((each) => printable(`${each.name}: ${describeTask(each)}`)).join("\n")}</title>
            <TaskSign {...task} />
          </g>
        );
      })}
      {ERROR_KINDS.map((kind) => (
        <ErrorSigns
          key={kind}
          kind={kind}
          cells={errors.filter(({ charge }) => countsToward(charge, kind)).map(({ from }) => from.position)}
        />
      ))}
      {arrows.map((arrow) => (
        <ArrowSign key={`${arrow.action} ${arrow.kind}`} {...arrow} growth={growth} />
      ))}
      {children}
    </svg>
  );
}

/** One path for each kind of ground, so that a large map is still a few elements. */
function Terrain({ scene, area: { left, top, columns, rows } }: { scene: Scene; area: Area }): VNode {
  const isDetailed = Math.max(columns, rows) <= MOST_DETAILED;
  const paths: Record<Ground, string> = {
    fog: "",
    unseenWall: "",
    unseenFloor: "",
    wall: "",
    frontier: "",
    floor: "",
  };
  const queries: Point[] = [];
  for (let y = top; y > top - rows; y--) {
    for (let x = left, next = x + 1; x < left + columns; x = next++) {
      const ground = groundAt(scene, [x, y]);
      while (!isDetailed && next < left + columns && groundAt(scene, [next, y]) === ground) next += 1;
      paths[ground] += `M${x - 0.5} ${-y - 0.5}h${next - x}v1h${x - next}z`;
      if (isDetailed && ground === "frontier") queries.push([x, y]);
    }
  }
  return (
    <g>
      {Object.entries(paths).map(
        ([ground, d]) => ground !== "fog" && <path key={ground} class={ground} d={d} />,
      )}
      {queries.map(([x, y]) => (
        <text key={`${x} ${y}`} class="query" transform={`translate(${x} ${-y}) scale(.025)`}>
          ?
        </text>
      ))}
    </g>
  );
}

/** On a task it grows, to show around it. */
export function Agent({
  position: [x, y],
  heading,
  isOnTask,
  growth = 1,
}: Pose & { isOnTask: boolean; growth?: number }): VNode {
  const pointer = isOnTask ? "M0-.42 .19-.19a.27 .27 0 1 1-.38 0z" : "M0-.42 .32 .3 0 .14-.32 .3Z";
  const outline = heading === undefined ? "M0-.27a.27 .27 0 1 0 .001 0z" : pointer;
  return (
    <g
      transform={`translate(${x} ${-y}) rotate(${(heading ?? 0) * 90}) scale(${growth * (isOnTask ? 1.75 : 1)})`}
    >
      <path class="agent" d={outline} />
    </g>
  );
}

/** One unit wide. Browsers set type badly below one pixel, so it is drawn large and scaled down. */
export function TaskSign({ mark, state }: Pick<SceneTask, "mark" | "state">): VNode {
  return (
    <g transform="scale(.04)">
      <TaskBox state={state} isGoal={mark === GOAL_MARK} width={25} height={25} />
      <text
        class="task-text"
        font-size={mark === GOAL_MARK ? 28 : 19 - 2 * mark.length}
        y={mark === GOAL_MARK ? 4 : 0}
      >
        {mark}
      </text>
    </g>
  );
}

/** A box in the colour of a task's state. The goal's has a ring. */
export function TaskBox({
  state,
  isGoal,
  width,
  height,
}: Pick<SceneTask, "state"> & { isGoal: boolean; width: number; height: number }): VNode {
  const box = (out: number): object => ({
    x: -width / 2 - out,
    y: -height / 2 - out,
    width: width + 2 * out,
    height: height + 2 * out,
    rx: 5 + out,
  });
  return (
    <>
      <rect class={`task-box ${state}`} fill={TASK_STATES[state].colour} {...box(0)} />
      {isGoal && <rect class="ring" {...box(3)} />}
    </>
  );
}

export function ErrorSigns({ kind, cells }: { kind: ErrorKind; cells: Point[] }): VNode {
  const shapes = new Set(cells.map(([x, y]) => `M${x} ${-y}${ERROR_SHAPES[kind]}`));
  return <path class="error-sign" fill={VERDICT_COLOURS[kind]} d={[...shapes].join("")} />;
}

/** The ways in which something new can be seen. */
export function Unexplored({ poses }: { poses: Required<Pose>[] }): VNode {
  const wedges = poses.map(({ position: [x, y], heading }) => `M${x} ${-y}${WEDGES[heading]}`);
  return <path class="unexplored" fill={UNEXPLORED_COLOUR} d={wedges.join("")} />;
}

const ARROW_CLASSES = { made: "taken", acceptable: "acceptable", wayOut: "way-out" };

/** A cross for a wrong move, and an arrow for any other. That of a way out is hollow. */
export function ArrowSign({
  from: { position, heading },
  action,
  bearing,
  kind,
  colour,
  growth = 1,
}: Arrow & { growth?: number }): VNode {
  const isStruck = kind === "made" && colour !== undefined;
  const isTurn = !isStruck && heading !== undefined && bearing !== heading;
  const mirror = isTurn && bearing !== (heading + 1) % 4 ? -1 : 1;
  return (
    <path
      class={colour ? ARROW_CLASSES[kind] : "sound"}
      {...{ [kind === "wayOut" ? "stroke" : "fill"]: colour && VERDICT_COLOURS[colour] }}
      data-move={action}
      d={isStruck ? STRUCK : isTurn ? TURN : STRAIGHT}
      transform={`translate(${position[0]} ${-position[1]}) rotate(${(isTurn ? heading : bearing) * 90}) scale(${mirror * growth} ${growth})`}
    />
  );
}

/** A sign of the map at the size of a letter. */
export function Icon({ children }: { children: ComponentChildren }): VNode {
  return (
    <svg class="sign" viewBox="-.68 -.68 1.36 1.36" aria-hidden="true">
      {children}
    </svg>
  );
}

export function VerdictNote({ headline, detail, charge }: Caption): VNode {
  return (
    <p
      class={charge ? "verdict error" : "verdict"}
      style={charge && { "--verdict": VERDICT_COLOURS[charge] }}
    >
      <b>{headline}.</b> {detail}
    </p>
  );
}
