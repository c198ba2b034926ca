import type { Needs } from "../../worlds/map.js";

/** A task graph whose names mean something. A task comes after its prerequisites, and the goal comes last. */
export type Theme = Readonly<Record<string, Needs>>;

/** Every one of these is needed. */
export const all = (...names: string[]): Needs => [names];

/** Any one of these will do: a name, or a list of names that are needed together. */
export const either = (...ways: (string | string[])[]): Needs => ways.map((way) => [way].flat());
