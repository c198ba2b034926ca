import { type PlotOptions, plot } from "@observablehq/plot";
import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Swatch } from "../labels.js";
import { useReport } from "../store.js";
import { SaveButton } from "./save-svg.js";

export function draw(options: PlotOptions): SVGSVGElement {
  const style = { fontSize: "12px", fontFamily: "inherit", background: "none", overflow: "visible" };
  return plot({ style, ...options }) as SVGSVGElement;
}

export function percentTick(share: number): string {
  return `${Number((share * 100).toPrecision(3))}%`;
}

interface ChartProps {
  title: string;
  /** Shown in its place, where the page around it says the rest. */
  shortTitle?: string;
  notes?: string[];
  /** Those that it shows, for the legend of a saved file. */
  groups: readonly number[];
  options(width: number): PlotOptions;
}

/** A plot that is drawn again for each width, so that its type keeps its size on a phone. */
export function Chart({ title, shortTitle = title, notes = [], groups, options }: ChartProps): VNode {
  const report = useReport();
  const holder = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => setWidth(holder.current?.clientWidth ?? 0));
    observer.observe(holder.current!);
    return () => observer.disconnect();
  }, []);
  useLayoutEffect(() => {
    if (width > 0) holder.current!.replaceChildren(draw({ width, ...options(width) }));
  }, [width, options]);
  const legend = [
    ...notes.map((text) => ({ text })),
    ...groups.map((group) => ({ text: `${group + 1}. ${report.groups[group]!.label}`, group })),
  ];
  return (
    <figure class="card">
      <figcaption class="heading">
        <h3>{shortTitle}</h3>
        <SaveButton
          name={title}
          sheet={() => ({ title, pictures: [holder.current!.querySelector("svg")!], legend })}
        />
      </figcaption>
      <div ref={holder} class="plot" role="img" aria-label={title} />
      {notes.map((note) => (
        <p key={note} class="note">
          {note}
        </p>
      ))}
    </figure>
  );
}

const MOST_IN_A_LEGEND = 16;

export function Legend({ groups }: { groups: readonly number[] }): VNode {
  const report = useReport();
  if (groups.length > MOST_IN_A_LEGEND) return <p class="note">Numbers are ranks in the leaderboard.</p>;
  return (
    <ul class="legend">
      {groups.map((group) => (
        <li key={group}>
          <Swatch group={group} /> {group + 1}. {report.groups[group]!.label}
        </li>
      ))}
    </ul>
  );
}
