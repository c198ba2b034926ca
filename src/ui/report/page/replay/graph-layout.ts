import { Graph, layout } from "@dagrejs/dagre";
import { groupBy } from "../../../../common/group-by.js";
import { printable } from "../../../../common/text.js";
import type { Reel } from "./reel.js";

export const NODE_HEIGHT = 24;
const LONGEST_LABEL = 24;
/** Laying out links that cross more rows than this in all would hold up the page, and none could be read. */
const MOST_ROWS_CROSSED = 600;
const IN_A_ROW = 6;

interface Link {
  from: string;
  to: string;
  /** It lights up once these are done. */
  needs: string[];
  isOneWayOfSeveral: boolean;
}

interface GraphLayout {
  width: number;
  height: number;
  nodes: { name: string; label: string; x: number; y: number; width: number }[];
  /** Where the parts of one way to a task meet. */
  joints: { x: number; y: number }[];
  lacksLinks: boolean;
  links: (Link & { path: string })[];
}

/** Prerequisites above what needs them. */
export function layOut(reel: Reel): GraphLayout {
  const graph = new Graph({ multigraph: true });
  graph.setGraph({ nodesep: 12, edgesep: 8, ranksep: 20, marginx: 6, marginy: 6 });
  const pen = document.createElement("canvas").getContext("2d")!;
  pen.font = `600 12px ${getComputedStyle(document.body).fontFamily}`;
  const labels = reel.taskNames.map((name, index) => {
    const letters = [...printable(name)];
    const label = `${index + 1} · ${letters.slice(0, LONGEST_LABEL).join("")}${letters.length > LONGEST_LABEL ? "…" : ""}`;
    // By number, since a name such as __proto__ is no safe key.
    graph.setNode(String(index), {
      width: Math.ceil(pen.measureText(label).width) + 16,
      height: NODE_HEIGHT,
    });
    return label;
  });

  const all = linksOf(reel);
  const links = rowsCrossed(all) > MOST_ROWS_CROSSED ? [] : all;
  const joints = [...new Set(links.map(({ to }) => to))].filter((end) => !graph.hasNode(end));
  for (const joint of joints) graph.setNode(joint, { width: 4, height: 4 });
  for (const [index, { from, to }] of links.entries()) {
    // Tasks keep to every second row, and joints to the rows between.
    graph.setEdge(from, to, { minlen: joints.includes(from) || joints.includes(to) ? 1 : 2 }, String(index));
  }
  // With no link to draw, unseen ones keep the tasks in short rows.
  for (let index = IN_A_ROW; links.length === 0 && index < labels.length; index++) {
    graph.setEdge(String(index - IN_A_ROW), String(index), {});
  }
  layout(graph);

  return {
    width: graph.graph().width,
    height: graph.graph().height,
    nodes: reel.taskNames.map((name, index) => ({
      ...graph.node(String(index)),
      name,
      label: labels[index]!,
    })),
    lacksLinks: links.length < all.length,
    joints: joints.map((joint) => graph.node(joint)),
    links: links.map((link, index) => ({
      ...link,
      path: curve(graph.edge(link.from, link.to, String(index)).points),
    })),
  };
}

/** Where a task has several ways, the parts of each way meet in a joint first. */
function linksOf({ map, taskNames }: Reel): Link[] {
  const numbers = new Map(taskNames.map((name, index) => [name, String(index)]));
  return taskNames.flatMap((name) => {
    const ways = map.tasks[name]!.needs ?? [];
    const task = numbers.get(name)!;
    return ways.flatMap((needs, way) => {
      const meets = ways.length > 1 && needs.length > 1;
      const to = meets ? `${task}/${way}` : task;
      const isOneWayOfSeveral = ways.length > 1 && !meets;
      const parts = needs.map((parent) => ({
        from: numbers.get(parent)!,
        to,
        needs: [parent],
        isOneWayOfSeveral,
      }));
      return meets ? [...parts, { from: to, to: task, needs, isOneWayOfSeveral: true }] : parts;
    });
  });
}

function rowsCrossed(links: readonly Link[]): number {
  const linksTo = new Map(groupBy(links, ({ to }) => to).map((same) => [same[0]!.to, same]));
  const rows = new Map<string, number>();
  const rowOf = (node: string): number => {
    if (!rows.has(node)) {
      rows.set(
        node,
        (linksTo.get(node) ?? []).reduce((row, { from }) => Math.max(row, rowOf(from) + 1), 0),
      );
    }
    return rows.get(node)!;
  };
  return links.reduce((sum, { from, to }) => sum + rowOf(to) - rowOf(from), 0);
}

/** A line through the ends that bends at each point between. */
function curve(points: readonly { x: number; y: number }[]): string {
  const bends = points.slice(1, -1).map(({ x, y }, index) => {
    const next = points[index + 2]!;
    return `Q${x} ${y} ${(x + next.x) / 2} ${(y + next.y) / 2}`;
  });
  return `M${points[0]!.x} ${points[0]!.y}${bends.join("")}L${points.at(-1)!.x} ${points.at(-1)!.y}`;
}
