import type { ViewState } from "../../mcp/view/state.js";
import { type Arrow, arrowOf, CLOCKWISE, cellBeside, describeTask, windowOn } from "../../trace/display.js";
import type { Scene, SceneTask } from "../../trace/scene.js";
import type { Point } from "../../worlds/map.js";
import { byId, svg } from "./dom.js";

const FEWEST_ROWS = 6;
const SMALLEST_CELL_PX = 24;

// A cell is a unit square around (x, -y).
const map = byId<SVGSVGElement>("map");
const zoom = byId("zoom");
const [ground, player, overlay] = [svg("g", {}), svg("path", { id: "player", class: "you" }), svg("g", {})];
const tile = (id: string, shape: SVGElement): SVGElement =>
  svg("pattern", { id, x: -0.5, y: -0.5, width: 1, height: 1, patternUnits: "userSpaceOnUse" }, shape);
map.append(
  tile("fog", svg("circle", { class: "speck", cx: 0.5, cy: 0.5, r: 0.05 })),
  tile("seams", svg("rect", { class: "seams", width: 1, height: 1 })),
  tile("query", svg("text", { class: "query", x: 0.5, y: 0.5 }, "?")),
  ground,
  player,
  overlay,
);

let camera: { episode: string; corner: Point } | undefined;

export const markOf = ({ mark }: Pick<SceneTask, "mark">): string => (mark === "*" ? "★" : mark);

/** The ways that are known to be open from where the player stands. */
export function openWays({ rows, corner, position }: Scene): Arrow[] {
  return CLOCKWISE.filter((arrow) => {
    const [x, y] = cellBeside(position, arrow);
    return /[.?]/.test(rows[corner[1] - y]?.[x - corner[0]] ?? "");
  });
}

export function drawBoard(state: ViewState): void {
  const { scene, replayed, status, world } = state;
  const { position, heading } = scene;
  const box = frame(state);
  const cells = (symbols: RegExp, attributes: Record<string, string>): SVGElement =>
    svg("path", { d: outline(scene, symbols), ...attributes });
  ground.replaceChildren(
    svg("rect", { ...box, fill: "url(#fog)" }),
    cells(/#+/g, { class: "wall" }),
    cells(/\.+/g, { class: "floor" }),
    cells(/\?+/g, { class: world === "grid" ? "edge" : "floor" }),
    cells(/\S+/g, { fill: "url(#seams)" }),
    ...(world === "grid" ? [cells(/\?+/g, { fill: "url(#query)" })] : []),
  );

  // A task is drawn over the player, who grows to show around it.
  const radius = scene.tasks.some(({ at }) => String(at) === String(position)) ? 0.46 : 0.3;
  const disc = `M0 ${-radius}a${radius} ${radius} 0 1 0 .001 0z`;
  player.setAttribute("d", heading === undefined ? disc : "M0 -.62L.44 .42L0 .2L-.44 .42z");
  player.style.translate = `${position[0]}px ${-position[1]}px`;
  player.style.rotate = `${(heading ?? 0) * 90}deg`;

  const ways = status === "open" && !replayed ? openWays(scene) : [];
  const pointer = (action: string, kind: string): SVGElement => {
    const turn = CLOCKWISE.indexOf(arrowOf(action, scene)) * 90;
    const transform = `translate(${position[0]} ${-position[1]}) rotate(${turn})`;
    return svg("path", { class: `arrow ${kind}`, d: "M0 -1.1l.3 .36h-.18v.3h-.24v-.3h-.18z", transform });
  };
  overlay.replaceChildren(
    ...scene.tasks.map(drawTask),
    ...(replayed?.acceptable ?? []).map((action) => pointer(action, "better")),
    ...(replayed?.action ? [pointer(replayed.action, "made")] : []),
    ...(world === "grid" ? ways : []).map((arrow) => {
      const [x, y] = cellBeside(position, arrow);
      return svg("rect", {
        class: "reach",
        "data-arrow": arrow,
        x: x - 0.5,
        y: -y - 0.5,
        width: 1,
        height: 1,
      });
    }),
  );
  const facing = heading === undefined ? "" : `, facing ${CLOCKWISE[heading]}`;
  map.ariaLabel = `Map. You are at ${position.join(", ")}${facing}. Open: ${openWays(scene).join(", ") || "nothing"}.`;
}

/** Zooms out as more is known, until cells would be too small to read; from there on it follows the player. */
function frame({ scene, session, episode }: ViewState): Record<"x" | "y" | "width" | "height", number> {
  const aspect = map.clientWidth / map.clientHeight || 4 / 3;
  const needed = Math.max(FEWEST_ROWS, scene.rows.length, Math.ceil(scene.rows[0]!.length / aspect));
  const most = Math.max(9, Math.floor(map.clientHeight / SMALLEST_CELL_PX));
  zoom.hidden = needed <= most;
  // Zooming three rows at a time keeps the map still for most steps.
  const height = Math.min(Math.ceil(needed / 3) * 3, zoom.ariaPressed === "true" ? Infinity : most);
  const [width, columns] = [height * aspect, Math.floor(height * aspect + 0.05)];
  const key = `${session}.${episode} ${height}`;
  const corner = windowOn(scene, [columns, height], camera?.episode === key ? camera.corner : undefined);
  camera = { episode: key, corner };
  const box = { x: corner[0] - 0.5 - (width - columns) / 2, y: -corner[1] - 0.5, width, height };
  map.setAttribute("viewBox", Object.values(box).join(" "));
  return box;
}

/** One path for all the runs of some cells, so that a large map is still a few elements. */
function outline({ rows, corner }: Scene, runs: RegExp): string {
  return rows
    .flatMap((row, line) =>
      Array.from(
        row.matchAll(runs),
        ({ index, 0: { length } }) =>
          `M${corner[0] + index - 0.5} ${line - corner[1] - 0.5}h${length}v1h${-length}z`,
      ),
    )
    .join("");
}

function drawTask(task: SceneTask): SVGElement {
  return svg(
    "g",
    { class: `task ${task.state}`, transform: `translate(${task.at[0]} ${-task.at[1]})` },
    svg("title", {}, `${task.name}: ${describeTask(task)}`),
    svg("rect", { x: -0.28, y: -0.28, width: 0.56, height: 0.56, rx: 0.12 }),
    svg("text", {}, markOf(task)),
  );
}
