export const RAY_COUNT = 640;
/** How many rows ahead of the agent's own a ray can see. */
export const SIGHT_ROWS = 4;

/** A step forward for each heading: +y first, then clockwise. */
export const AHEAD_X: readonly number[] = [0, 1, 0, -1];
export const AHEAD_Y: readonly number[] = [1, 0, -1, 0];

/** A cell as the agent sees it: columns to its right and rows ahead. Its own is (0, 0). */
export interface RelativeCell {
  right: number;
  ahead: number;
}

/** How far ray `ray` goes to the right for each unit ahead. */
export function slopeOf(ray: number): number {
  return (2 * ray - (RAY_COUNT - 1)) / RAY_COUNT;
}

/**
 * The cells that a ray would cross with no wall in its way, from the middle of the rear edge of the
 * agent's cell. Slopes are odd 640ths, so no ray meets a corner and no crossing is in doubt.
 */
export function cellsCrossedBy(ray: number): RelativeCell[] {
  const slope = slopeOf(ray);
  const cells: RelativeCell[] = [];
  for (let ahead = 0; ahead <= SIGHT_ROWS; ahead++) {
    const last = Math.round(Math.abs(slope) * (ahead + 1));
    for (let sideways = Math.round(Math.abs(slope) * ahead); sideways <= last; sideways++) {
      cells.push({ right: slope < 0 ? 0 - sideways : sideways, ahead });
    }
  }
  return cells;
}

interface Branch extends RelativeCell {
  onward: Branch[];
}

let root: Branch | undefined;

// Neighbouring rays cross the same cells for most of their way, so all 640 fold into a small tree.
function growTree(): Branch {
  const trunk: Branch = { right: 0, ahead: 0, onward: [] };
  for (let ray = 0; ray < RAY_COUNT; ray++) {
    let branch = trunk;
    for (const { right, ahead } of cellsCrossedBy(ray).slice(1)) {
      const shared = branch.onward.find((other) => other.right === right && other.ahead === ahead);
      const next = shared ?? { right, ahead, onward: [] };
      if (!shared) branch.onward.push(next);
      branch = next;
    }
  }
  return trunk;
}

/** Follows every ray from a pose. `passes` is asked about each cell reached, perhaps more than once. */
export function castRays(
  x: number,
  y: number,
  heading: number,
  passes: (x: number, y: number) => boolean,
): void {
  const [aheadX, aheadY] = [AHEAD_X[heading]!, AHEAD_Y[heading]!];
  const follow = ({ right, ahead, onward }: Branch): void => {
    if (passes(x + ahead * aheadX + right * aheadY, y + ahead * aheadY - right * aheadX))
      onward.forEach(follow);
  };
  root ??= growTree();
  follow(root);
}
