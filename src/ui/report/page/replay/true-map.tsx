import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { type Area, areaOf, Camera } from "../../../../trace/camera.js";
import type { Scene } from "../../../../trace/scene.js";
import type { Trace } from "../../../../trace/trace.js";
import { arrowsOf, type Step } from "../../../../trace/verdicts.js";
import type { Point } from "../../../../worlds/map.js";
import { MapView } from "../../../web/map.js";
import { useSize } from "../../../web/size.js";

const TRAIL_STEPS = 24;
/** In pixels. Where the whole map's cells would be smaller than `least`, the view follows the agent from the start. */
const CELL = { least: 16, closeUp: 24, most: 52 };
/** The most cells across the window that follows the agent. */
const CLOSE_UP = 21;

export interface TracedScene {
  trace: Trace;
  scene: Scene;
  /** How many steps lie behind the scene. */
  steps: number;
  /** The step that is made on it. */
  step: Step | undefined;
}

/** The true map, whole or around the agent. */
export function TrueMap(moment: TracedScene): VNode {
  const holder = useRef<HTMLDivElement>(null);
  const [room] = useSize(holder) ?? [CLOSE_UP * CELL.closeUp];
  const [chosen, choose] = useState<boolean>();
  const [camera] = useState(() => new Camera());
  const whole = areaOf(moment.scene);
  const side = Math.max(whole.columns, whole.rows);
  const closeUp = Math.min(CLOSE_UP, Math.floor(room / CELL.closeUp));
  const canFollow = side - 2 > closeUp;
  const follows = canFollow && (chosen ?? room / side < CELL.least);
  const area = follows ? camera.crop(whole, moment.scene.position, [closeUp, closeUp]) : whole;
  return (
    <div ref={holder}>
      <MapPicture {...moment} area={area} />
      {canFollow && (
        <label class="note follow">
          <input type="checkbox" checked={follows} onChange={() => choose(!follows)} /> Follow the agent
          closely
        </label>
      )}
    </div>
  );
}

/** A part of the true map, with all that the agent had not seen dimmed. */
export function MapPicture({
  trace,
  scene,
  steps,
  step,
  area,
  size,
}: TracedScene & { area: Area; size?: Point }): VNode {
  const [startX, startY] = trace.poseAt(0).position;
  const trail = Array.from(
    { length: Math.min(steps, TRAIL_STEPS) + 1 },
    (_, back) => trace.poseAt(steps - back).position,
  );
  return (
    <MapView
      role="img"
      aria-label={`The map, with the agent at ${scene.position.join(", ")}`}
      style={{ maxWidth: `${area.columns * CELL.most}px` }}
      scene={scene}
      area={area}
      pixels={size}
      errors={trace.trailAt(steps).errors}
      arrows={step ? arrowsOf(trace.world, step, scene) : []}
      underlay={
        <>
          <circle class="start" cx={startX} cy={-startY} r="0.2" />
          <polyline class="trail" points={trail.map(([x, y]) => `${x},${-y}`).join(" ")} />
        </>
      }
    />
  );
}
