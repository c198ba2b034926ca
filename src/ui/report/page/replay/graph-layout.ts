import { Graph, layout } from "@dagrejs/dagre";
import { curveBasis, line } from "d3-shape";
import { groupBy } from "../../../../common/group-by.js";
import { printable } from "../../../../common/text.js";
import type { SceneTask } from "../../../../trace/scene.js";

export const NODE_HEIGHT = 24;
const LONGEST_LABEL = 24;
/** Laying out links that cross more rows than this in all would hold up the page, and none could be read. */
const MOST_ROWS_CROSSED = 600;
const IN_A_ROW = 6;

const curve = line<{ x: number; y: number }>(
  ({ x }) => x,
  ({ y }) => y,
).curve(curveBasis);

interface Link {
  from: string;
  to: string;
  /** It lights up once these are done. */
  needs: string[];
  isOneWayOfSeveral: boolean;
}

export interface GraphLayout {
  width: number;
  height: number;
  nodes: { label: string; x: number; y: number; width: number }[];
  /** Where the parts of one way to a task meet. */
  joints: { x: number; y: number }[];
  lacksLinks: boolean;
  links: (Link & { path: string })[];
}

/** Prerequisites above what needs them. A compact graph has marks in place of names, and its links lie close. */
export function layOutGraph(tasks: readonly SceneTask[], isCompact: boolean): GraphLayout {
  const graph = new Graph({ multigraph: true });
  graph.setGraph({
    nodesep: isCompact ? 4 : 12,
    edgesep: isCompact ? 2 : 8,
    ranksep: 20,
    marginx: 6,
    marginy: 6,
  });
  const pen = document.createElement("canvas").getContext("2d")!;
  pen.font = `600 12px ${getComputedStyle(document.body).fontFamily}`;
  const labels = tasks.map(({ name, mark }, index) => {
    const letters = [...printable(name)];
    const short = letters.slice(0, LONGEST_LABEL).join("") + (letters.length > LONGEST_LABEL ? "…" : "");
    const label = isCompact ? mark : `${mark} · ${short}`;
    // By number, since a name such as __proto__ is no safe key.
    graph.setNode(String(index), {
      width: Math.ceil(pen.measureText(label).width) + 16,
      height: NODE_HEIGHT,
    });
    return label;
  });

  const all = linksOf(tasks);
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
    nodes: labels.map((label, index) => ({ ...graph.node(String(index)), label })),
    lacksLinks: links.length < all.length,
    joints: joints.map((joint) => graph.node(joint)),
    links: links.map((link, index) => ({
      ...link,
      path: curve(graph.edge(link.from, link.to, String(index)).points)!,
    })),
  };
}

/** Where a task has several ways, the parts of each way meet in a joint first. */
function linksOf(tasks: readonly SceneTask[]): Link[] {
  const numbers = new Map(tasks.map(({ name }, index) => [name, String(index)]));
  return tasks.flatMap(({ name, needs: ways }) => {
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
