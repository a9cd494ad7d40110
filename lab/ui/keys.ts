const TEXT = "input:not([type=range], [type=checkbox]), textarea, [contenteditable]";

export const isAimedAt = ({ target }: Event, selector: string): boolean =>
  target instanceof Element && target.closest(selector) !== null;

export const isInText = (event: KeyboardEvent): boolean => isAimedAt(event, TEXT);

/** Letters also find an entry in a list. */
export const isTyping = (event: KeyboardEvent): boolean =>
  isInText(event) || isAimedAt(event, "select");

let isFocusByKeys = true;

/** Lets `isForControl` tell where the user has tabbed to from what they last clicked. */
export function watchFocus(): void {
  addEventListener("pointerdown", () => (isFocusByKeys = false), { capture: true });
  addEventListener("keydown", ({ key }) => (isFocusByKeys ||= key === "Tab"), { capture: true });
}

/**
 * Whether a key belongs to the control with the focus, and not to the page. A click leaves the focus
 * on a button or a list, but whoever clicks does not mean to go on there by keyboard.
 */
export function isForControl(event: KeyboardEvent): boolean {
  if (isInText(event)) return true;
  if (event.key.startsWith("Arrow") && isAimedAt(event, "[type=range], [role=tab]")) return true;
  if (!isFocusByKeys) return false;
  return isTyping(event) || (event.key === " " && isAimedAt(event, "button, summary, input, a"));
}
