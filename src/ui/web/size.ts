import type { RefObject } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Point } from "../../worlds/map.js";

/** An element's width and height in pixels, once it is on screen, and as they change. */
export function useSize(element: RefObject<Element | null>): Point | undefined {
  const [size, setSize] = useState<Point>();
  useLayoutEffect(() => {
    const measured = element.current!;
    const measure = (): void => {
      const { width, height } = measured.getBoundingClientRect();
      if (width > 0) setSize((was) => (was?.[0] === width && was[1] === height ? was : [width, height]));
    };
    measure();
    const observer = new ResizeObserver(measure);
    observer.observe(measured);
    return () => observer.disconnect();
  }, []);
  return size;
}
