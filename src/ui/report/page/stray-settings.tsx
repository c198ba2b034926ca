import type { VNode } from "preact";
import { listed, quote } from "../../../common/text.js";
import type { Route } from "./route.js";

interface StrayProps extends Pick<Route, "settings"> {
  /** What the view made of each setting, which is undefined for one that it could not use. */
  used: Record<string, unknown>;
}

/** A link may be mistyped, or meant for another report. What stands on screen is then not what it promised. */
export function StraySettings({ settings, used }: StrayProps): VNode | null {
  const stray = Object.keys(used).filter((key) => settings[key] && used[key] === undefined);
  if (stray.length === 0) return null;
  const words = stray.map((key) => `${key}=${quote(settings[key])}`);
  return (
    <p class="warning" role="alert">
      The link asks for {listed(words, "and")}, which this report does not have, so that is left out.
    </p>
  );
}
