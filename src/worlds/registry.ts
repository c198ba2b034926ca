import type { World, WorldName } from "./game.js";
import { GRID } from "./grid/grid.js";
import { VOXEL } from "./voxel/voxel.js";

export const WORLDS: Record<WorldName, World> = { grid: GRID, voxel: VOXEL };
export const WORLD_NAMES = Object.keys(WORLDS) as WorldName[];
export const DEFAULT_WORLD: WorldName = GRID.name;
