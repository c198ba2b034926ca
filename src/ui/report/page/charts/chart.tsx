import { type PlotOptions, plot } from "@observablehq/plot";
import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { SaveButton } from "./save-svg.js";
import type { Sheet } from "./sheet.js";

const TYPE_ON_SCREEN = 12;

/** The room that a chart is drawn for, and the size of its type, in pixels. */
export interface ChartFrame {
  width: number;
  type: number;
}

export function draw({ width, type }: ChartFrame, options: PlotOptions): SVGSVGElement {
  const style = { fontSize: `${type}px`, fontFamily: "inherit", background: "none", overflow: "visible" };
  return plot({ width, style, color: { type: "identity" }, ...options }) as SVGSVGElement;
}

export function percentTick(share: number): string {
  return `${Number((share * 100).toPrecision(3))}%`;
}

interface ChartProps {
  title: string;
  /** Shown in its place, where the page around it says the rest. */
  shortTitle?: string;
  picture(frame: ChartFrame): SVGSVGElement;
  sheet(): Omit<Sheet, "title">;
  children?: ComponentChildren;
}

/** A plot that is drawn again for each width, so that its type keeps its size on a phone. */
export function Chart({ title, shortTitle = title, picture, sheet, children }: ChartProps): VNode {
  const holder = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const element = holder.current!;
    let width = 0;
    const redraw = (): void => {
      if (element.clientWidth === width || element.clientWidth === 0) return;
      width = element.clientWidth;
      element.replaceChildren(picture({ width, type: TYPE_ON_SCREEN }));
    };
    // At once, so that the page has its full height when Back scrolls it.
    redraw();
    const observer = new ResizeObserver(() => requestAnimationFrame(redraw));
    observer.observe(element);
    return () => observer.disconnect();
  }, [picture]);
  return (
    <figure class="card">
      <figcaption class="heading">
        <h3>{shortTitle}</h3>
        <SaveButton name={title} sheet={() => ({ title, ...sheet() })} />
      </figcaption>
      <div ref={holder} class="plot" role="img" aria-label={title} />
      {children}
    </figure>
  );
}
