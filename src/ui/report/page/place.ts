import type { RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";

/** Where the reader was in a view. It is kept in that view's entry of the history. */
interface ReadingPosition {
  top: number;
  /** The link by which they left. */
  link?: string | null;
}

/** Views behave as pages do: a new one opens at its top, and Back returns to the scroll and the link. */
export function useKeptPlace(main: RefObject<HTMLElement | null>, visit: number): void {
  useLayoutEffect(() => {
    // The browser would scroll before the view is drawn.
    history.scrollRestoration = "manual";
    const keep = (place: Partial<ReadingPosition>): void =>
      history.replaceState({ ...history.state, top: scrollY, ...place }, "");
    addEventListener("scrollend", () => keep({}));
    addEventListener("click", ({ target }) => {
      const link = (target as Element).closest("a[href^='#']");
      if (link) keep({ link: link.getAttribute("href") });
    });
  }, []);

  useLayoutEffect(() => {
    const { top, link }: ReadingPosition = history.state ?? { top: 0 };
    const left = [...main.current!.querySelectorAll("a")].find((one) => one.getAttribute("href") === link);
    if (visit > 0) (left ?? main.current!).focus({ preventScroll: true });
    scrollTo(0, top);
  }, [visit]);
}
