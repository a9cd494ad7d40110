const TYPED_INTO = "input:not([type=range], [type=checkbox]), select, textarea, [contenteditable]";

export const isAimedAt = ({ target }: Event, selector: string): boolean =>
  target instanceof Element && target.closest(selector) !== null;

export const isTyping = (event: KeyboardEvent): boolean => isAimedAt(event, TYPED_INTO);
