import { useLayoutEffect, useState } from "preact/hooks";

export type View = "results" | "diagnosis" | "compare" | "episodes" | "replay";
type Settings = Record<string, string | number | undefined>;

const ADJUSTED = "route-adjusted";

/** The address holds the view and its settings, so whatever is on screen has a link. */
export interface Route {
  view: string;
  settings: Record<string, string | undefined>;
  /** It rises with each link followed and each move through the history. */
  visit: number;
}

export function linkTo(view: View, settings: Settings = {}): string {
  const given = Object.entries(settings).filter(([, value]) => value !== undefined && value !== "");
  const query = new URLSearchParams(given.map(([key, value]) => [key, String(value)])).toString();
  return `#${view}${query && `?${query}`}`;
}

/** Changes the settings on screen without adding to the history, so that Back leaves the view. */
export function adjust(view: View, settings: Settings): void {
  history.replaceState(history.state, "", linkTo(view, { ...readAddress().settings, ...settings }));
  dispatchEvent(new Event(ADJUSTED));
}

export function useRoute(): Route {
  const [route, setRoute] = useState(() => ({ ...readAddress(), visit: 0 }));
  useLayoutEffect(() => {
    const update = ({ type }: Event): void =>
      setRoute(({ visit }) => ({ ...readAddress(), visit: visit + Number(type !== ADJUSTED) }));
    for (const type of ["hashchange", ADJUSTED]) addEventListener(type, update);
  }, []);
  return route;
}

/** A setting as a whole number from 0 to `most`, whatever a link says. */
export function wholeSetting(text: string | undefined, most: number): number {
  return Math.max(0, Math.min(Number.parseInt(text ?? "", 10) || 0, most));
}

/** A setting as a place in a list, if it is one. */
export function indexSetting(text: string | undefined, list: readonly unknown[]): number | undefined {
  return /^\d+$/.test(text ?? "") && Number(text) < list.length ? Number(text) : undefined;
}

function readAddress(): Omit<Route, "visit"> {
  const [view = "", ...query] = location.hash.slice(1).split("?");
  return { view, settings: Object.fromEntries(new URLSearchParams(query.join("?"))) };
}
