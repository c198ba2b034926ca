import { textWidth } from "./text.js";

/** In pixels, from the bottom left. */
interface Spot {
  x: number;
  y: number;
}

interface Box extends Spot {
  width: number;
  height: number;
}

export interface PointLabel extends Box {
  text: string;
  /** From the point to the label, unless it is plain which point is meant. */
  leader?: [Spot, Spot];
}

/** How far from its point a label may stand, in the size of its type. */
const REACHES = [0.62, 1.2, 2, 3, 4.2, 5.6, 7.2, 9, 11];
/** The upper right first, and never level with the point, where its interval lies. */
const ANGLES = [2, 14, 6, 10, 1, 15, 7, 9, 3, 13, 5, 11, 4, 12].map((step) => (step * Math.PI) / 8);

/** Gives each point's text the nearest free spot in the frame. In a full frame, it stands by its point. */
export function placeLabels(
  points: readonly (Spot & { text: string })[],
  frame: Pick<Box, "width" | "height">,
  type: number,
): PointLabel[] {
  const signs = points.map(({ x, y }) => ({ x, y, width: type * 0.8, height: type * 0.8 }));
  const taken: Box[] = [...signs];
  const trails: Box[] = [];
  const isInside = ({ x, y, width, height }: Box): boolean =>
    x >= width / 2 && x <= frame.width - width / 2 && y >= height / 2 && y <= frame.height - height / 2;

  return points.map(({ x, y, text }, index) => {
    const [width, height] = [textWidth(text, type) + 2, type * 1.15];
    const labelAt = (reach: number, angle: number): PointLabel => {
      const [dx, dy] = [Math.cos(angle), Math.sin(angle)];
      const along = (distance: number): Spot => ({
        x: x + dx * distance * type,
        y: y + dy * distance * type,
      });
      const end = along(reach);
      const toEdge = 1 / Math.max(Math.abs(dx), Math.abs(dy));
      const centre = { x: end.x + (dx * toEdge * width) / 2, y: end.y + (dy * toEdge * height) / 2 };
      return { ...centre, width, height, text, leader: reach > 1 ? [along(0.3), end] : undefined };
    };
    const others = taken.filter((box) => !overlap(box, { ...signs[index]!, width: 0, height: 0 }));
    const isFree = (label: PointLabel): boolean =>
      isInside(label) && !taken.some((box) => overlap(box, label));
    const isPlain = (label: PointLabel): boolean => {
      const around = { ...label, width: width + type, height: height + type };
      if (trails.some((trail) => overlap(trail, label))) return false;
      if (!label.leader) return signs.every((sign, other) => other === index || !overlap(sign, around));
      return trailOf(label).every((trail) => !others.some((box) => overlap(box, trail)));
    };
    const candidates = REACHES.flatMap((reach) => ANGLES.map((angle) => labelAt(reach, angle)));
    const label =
      candidates.find((one) => isFree(one) && isPlain(one)) ??
      candidates.find((one) => one.leader && isFree(one)) ??
      candidates[0]!;
    taken.push(label);
    trails.push(...trailOf(label));
    return label;
  });
}

/** Points along a leader, close enough together that no label fits between. */
function trailOf({ leader, height }: PointLabel): Box[] {
  if (!leader) return [];
  const [from, to] = leader;
  const length = Math.ceil((2 * Math.hypot(to.x - from.x, to.y - from.y)) / height);
  return Array.from({ length }, (_, step) => ({
    x: to.x + ((from.x - to.x) * step) / length,
    y: to.y + ((from.y - to.y) * step) / length,
    width: 0,
    height: 0,
  }));
}

function overlap(a: Box, b: Box): boolean {
  return Math.abs(a.x - b.x) * 2 < a.width + b.width && Math.abs(a.y - b.y) * 2 < a.height + b.height;
}
