/** How much of the picture the bands at its top and its bottom cover. */
import { signal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Insets } from "../../render/view.js";

export const insets = signal<Insets>({ top: 0, bottom: 0 });

/** A ref for the element that lies along an edge. */
export function useInset(edge: keyof Insets) {
  const band = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const sizes = new ResizeObserver(([{ target }]) => {
      const { clientHeight: pixels } = target;
      if (pixels !== insets.peek()[edge]) insets.value = { ...insets.peek(), [edge]: pixels };
    });
    sizes.observe(band.current as HTMLElement);
    return () => sizes.disconnect();
  }, [edge]);
  return band;
}
