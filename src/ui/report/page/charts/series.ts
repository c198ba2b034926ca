const COLOURS = 8;

/** Around the origin, each with about the area of a circle of radius 5. */
const SHAPES: number[][][] = [
  polygon(24, 5.2),
  polygon(4, 6.4, Math.PI / 4),
  polygon(3, 7),
  polygon(4, 6.8),
  polygon(3, 7, Math.PI),
  polygon(10, 7.6, 0, 0.48),
  polygon(8, 8, Math.PI / 4, 0.42),
];

function polygon(corners: number, radius: number, turn = 0, notch = 1): number[][] {
  return Array.from({ length: corners }, (_, corner) => {
    const angle = turn + (2 * Math.PI * corner) / corners;
    const reach = corner % 2 === 1 ? radius * notch : radius;
    return [reach * Math.sin(angle), -reach * Math.cos(angle)].map((value) => Number(value.toFixed(2)));
  });
}

// Eight colours and seven shapes repeat only after 56 groups, and neither is needed to tell neighbours apart.

export function colourOf(group: number): string {
  return `var(--series-${group % COLOURS})`;
}

export function symbolPath(group: number): string {
  return `M${SHAPES[group % SHAPES.length]!.join("L")}Z`;
}

/** The same shape, as Plot draws one. */
export function symbolOf(group: number): { draw(path: CanvasPath, area: number): void } {
  return {
    draw(path, area) {
      const scale = Math.sqrt(area / Math.PI) / 5;
      for (const [corner, [x, y]] of SHAPES[group % SHAPES.length]!.entries()) {
        path[corner === 0 ? "moveTo" : "lineTo"](x! * scale, y! * scale);
      }
      path.closePath();
    },
  };
}
