import type { World, WorldName } from "../world/game.js";
import { GRID } from "../world/grid.js";
import { VOXEL } from "./voxel.js";

export const WORLDS: Record<WorldName, World> = { grid: GRID, voxel: VOXEL };
export const WORLD_NAMES: readonly WorldName[] = ["grid", "voxel"];
