import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Kept } from "./kept.js";

interface Props<Result> {
  result: Kept<Result>;
  children(result: Result): ComponentChildren;
}

/** A tab's latest result. A new one is scrolled to, also if it came while the dialog was closed. */
export function Latest<Result>({ result, children }: Props<Result>) {
  const element = useRef<HTMLDivElement>(null);
  const { value } = result;
  useEffect(() => {
    if (result.isNew) element.current?.scrollIntoView({ block: "start" });
    result.isNew = false;
  }, [value]);
  if (value === undefined) return null;
  return (
    <div class="latest" ref={element}>
      {result.hasFailed.value && (
        <p class="note caution">This browser cannot store the result. Download it to keep it.</p>
      )}
      {children(value)}
    </div>
  );
}
