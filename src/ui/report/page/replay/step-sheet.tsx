import type { VNode } from "preact";
import { counted, printable } from "../../../../common/text.js";
import { areaOf, areaSeen } from "../../../../trace/camera.js";
import type { Caption } from "../../../../trace/verdicts.js";
import type { Point } from "../../../../worlds/map.js";
import type { EpisodeEntry } from "../../data.js";
import { drawnApart } from "../charts/save-svg.js";
import { columnWidth, type Picture, SHEET_FRAME, type Sheet } from "../charts/sheet.js";
import { endingWords, replicateOf } from "../labels.js";
import type { Report } from "../store.js";
import { layOutGraph } from "./graph-layout.js";
import { GRAPH_NOTE, SIGNS } from "./key.js";
import { GraphPicture, tasksByPlace } from "./task-graph.js";
import { MapPicture, type TracedScene } from "./true-map.js";

/** Of a map with a longer side, only what was seen is drawn. */
const LARGEST_WHOLE = 64;
const TALLEST_MAP = 800;

/** One step as a figure. It is drawn afresh, since the screen may show a close-up or a graph without names. */
export function stepSheet(
  { groups }: Report,
  entry: EpisodeEntry,
  moment: TracedScene,
  caption: Caption,
): Sheet {
  const { scene, step } = moment;
  const { label, suite } = groups[entry.group]!;
  const layout = layOutGraph(tasksByPlace(scene), false);
  const room = layout.width > columnWidth(2) ? SHEET_FRAME.width : columnWidth(2);
  const whole = areaOf(scene);
  const area = Math.max(whole.columns, whole.rows) > LARGEST_WHOLE ? areaSeen(scene, 0) : whole;
  const cell = Math.min(room / area.columns, TALLEST_MAP / area.rows);
  const size: Point = [area.columns * cell, area.rows * cell];
  const facts = [
    replicateOf(entry, groups),
    `${endingWords(entry)} after ${entry.steps} of ${counted(entry.action_budget, "step")}`,
    counted(entry.union_errors, "error"),
  ];
  return {
    title: `${label} on ${printable(entry.map_id)}, step ${step?.step ?? moment.steps}`,
    scope: [
      `Suite: ${printable(suite)}. The episode: ${facts.filter(Boolean).join(", ")}.`,
      `${caption.headline}. ${caption.detail}`,
    ],
    pictures: [
      sized(<MapPicture {...moment} area={area} size={size} />, [room, size[1]]),
      sized(<GraphPicture scene={scene} layout={layout} />, [
        room,
        layout.height * Math.min(1.25, room / layout.width),
      ]),
    ],
    key: SIGNS.map(([text, sign]) => ({ text, sign: <g transform="scale(17)">{sign}</g> })),
    notes: [layout.lacksLinks ? "The tasks have too many links to draw." : GRAPH_NOTE],
  };
}

function sized(picture: VNode, [width, height]: Point): Picture {
  const svg = drawnApart(picture);
  svg.setAttribute("width", String(Math.floor(width)));
  svg.setAttribute("height", String(Math.floor(height)));
  return { svg };
}
