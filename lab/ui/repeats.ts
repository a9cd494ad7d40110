/** A double click, or a key that is held, presses a button once. */
import { isAimedAt } from "./keys.js";

const ONCE = "button:not([data-repeats])";

function swallow(event: Event): void {
  event.preventDefault();
  event.stopPropagation();
}

/** For the whole page, since the second click may land on whatever the first has brought up. */
export function ignoreRepeats(): void {
  const capture = { capture: true };
  let isSecondClick = false;
  addEventListener("mousedown", ({ detail }) => (isSecondClick = detail > 1), capture);
  addEventListener(
    "click",
    (event) => {
      if (event.detail > 1 && isAimedAt(event, ONCE)) swallow(event);
      isSecondClick = false;
    },
    capture,
  );
  // A click beside a dialog closes it.
  addEventListener("cancel", (event) => isSecondClick && event.preventDefault(), capture);
  addEventListener(
    "keydown",
    (event) => event.repeat && event.key === "Enter" && isAimedAt(event, ONCE) && swallow(event),
    capture,
  );
}
