import { useEffect, useState } from "preact/hooks";

export type View = "results" | "compare" | "episodes" | "replay";
type Settings = Record<string, string | number | undefined>;

/** The address holds the view and its settings, so whatever is on screen has a link. */
export interface Route {
  view: string;
  settings: Record<string, string | undefined>;
}

export function linkTo(view: View, settings: Settings = {}): string {
  const given = Object.entries(settings).filter(([, value]) => value !== undefined && value !== "");
  const query = new URLSearchParams(given.map(([key, value]) => [key, String(value)])).toString();
  return `#${view}${query && `?${query}`}`;
}

/** Changes the settings on screen without adding to the history, so that Back leaves the view. */
export function adjust(view: View, settings: Settings): void {
  location.replace(linkTo(view, { ...currentRoute().settings, ...settings }));
}

export function useRoute(): Route {
  const [route, setRoute] = useState(currentRoute);
  useEffect(() => {
    const update = (): void => setRoute(currentRoute());
    addEventListener("hashchange", update);
    update();
    return () => removeEventListener("hashchange", update);
  }, []);
  return route;
}

/** A setting as a whole number from 0 to `most`, whatever a link says. */
export function wholeSetting(text: string | undefined, most: number, otherwise = 0): number {
  const value = Number.parseInt(text ?? "", 10);
  return Math.max(0, Math.min(Number.isNaN(value) ? otherwise : value, most));
}

function currentRoute(): Route {
  const [view = "", query] = location.hash.slice(1).split("?");
  return { view, settings: Object.fromEntries(new URLSearchParams(query)) };
}
