import type { VNode } from "preact";
import { thousands } from "../../../evaluate/format/wording.js";
import { adjust, type View, wholeSetting } from "./route.js";

const PAGE_SIZE = 25;

/** The items on the page that a view's address names, and the controls that turn it. */
export function paged<Item>(
  items: readonly Item[],
  view: View,
  setting: string | undefined,
): [Item[], VNode] {
  const last = Math.max(0, Math.ceil(items.length / PAGE_SIZE) - 1);
  const page = wholeSetting(setting, last);
  const shown = items.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE);
  const turn = (name: string, to: number): VNode | false =>
    last > 0 && (
      <button type="button" disabled={to < 0 || to > last} onClick={() => adjust(view, { page: to })}>
        {name}
      </button>
    );
  const span = `${thousands(page * PAGE_SIZE + 1)}–${thousands(page * PAGE_SIZE + shown.length)}`;
  return [
    shown,
    <div class="pager" key="pager">
      {turn("Previous", page - 1)}
      <span role="status" class="muted">
        {items.length === 0 ? "Nothing matches." : `${span} of ${thousands(items.length)}`}
      </span>
      {turn("Next", page + 1)}
    </div>,
  ];
}
