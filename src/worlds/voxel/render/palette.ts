import { SIGHT_ROWS } from "../sight.js";

/** How a task's cell is drawn. A task that is ready looks like any other that waits. */
export type Look = "waiting" | "goal" | "done";

/** The index of a run of colours for each row of cells ahead. A texture's values count from it. */
type ByRow = number[];

export interface Palette {
  rgb: Uint8Array;
  /** From the zenith down to the haze, `SKY_BANDS` in all. */
  sky: number;
  cloud: number;
  wallFront: ByRow;
  wallSide: ByRow;
  ground: ByRow;
  mark: Record<Look, ByRow>;
  block: Record<Look, { top: number; front: number; side: number }>;
  ink: Record<Look | "plate" | "plain", number>;
}

export const SKY_BANDS = 12;
const ZENITH = 0x5b9bf0;
const HAZE = 0xcfe5fb;
/** The share of haze that each row of cells adds: under a half even in the last. */
const FOG_PER_ROW = 0.09;

// In the order that the textures number them.
const WALL = [0x9a6f48, 0x86603d, 0xad8157, 0x6d4c30, 0x8f8f8c, 0x4a321f, 0x5da33a, 0x4a8a2e];
const GROUND = [0x6fb744, 0x66ad3e, 0x7ac24d, 0x5da338, 0x24501a];
const MARK: Record<Look, number[]> = {
  waiting: [0xf6e7b0, 0xe8890c],
  goal: [0xecd7fa, 0x9b3fe0],
  done: [0xc9ced4, 0x6c7480],
};
const BLOCK: Record<Look, number[]> = {
  waiting: [0xffc324, 0xffdd6e, 0x9a5a08, 0x4a2a05],
  goal: [0xb455f5, 0xd493ff, 0x54198a, 0xffffff],
  done: [0x77808c, 0x959eaa, 0x3b4149, 0x8dffa0],
};

const channels = (colour: number): number[] => [colour >> 16, (colour >> 8) & 255, colour & 255];

export function mixPalette(): Palette {
  const rgb: number[] = [];
  const haze = channels(HAZE);
  const add = (colours: number[], light = 1, fog = 0): number => {
    for (const colour of colours) {
      rgb.push(
        ...channels(colour).map((value, at) => Math.round(value * light * (1 - fog) + haze[at]! * fog)),
      );
    }
    return rgb.length / 3 - colours.length;
  };
  const byRow = (colours: number[], light = 1): ByRow =>
    Array.from({ length: SIGHT_ROWS + 1 }, (_, row) => add(colours, light, row * FOG_PER_ROW));
  const byLook = <Value>(make: (look: Look) => Value): Record<Look, Value> => ({
    waiting: make("waiting"),
    goal: make("goal"),
    done: make("done"),
  });

  for (let band = 0; band < SKY_BANDS; band++) add([ZENITH], 1, band / (SKY_BANDS - 1));
  return {
    sky: 0,
    cloud: add([0xffffff, 0xe6f0fc]),
    wallFront: byRow(WALL),
    wallSide: byRow(WALL, 0.66),
    ground: byRow(GROUND),
    mark: byLook((look) => byRow(MARK[look])),
    block: byLook((look) => ({
      top: add(BLOCK[look]),
      front: add(BLOCK[look], 0.9),
      side: add(BLOCK[look], 0.68),
    })),
    ink: {
      waiting: add([0xffd83d]),
      goal: add([0xe9b8ff]),
      done: add([0x8dffa0]),
      plate: add([0x15171c]),
      plain: add([0xffffff]),
    },
    rgb: Uint8Array.from(rgb),
  };
}
