/** Undo and redo over immutable values. Edits share structure, so a step costs little. */
export interface History<T> {
  readonly past: readonly T[];
  readonly present: T;
  readonly future: readonly T[];
  /** The group that the last step was recorded with. */
  readonly group?: unknown;
}

const MAX_STEPS = 1000;

export const begin = <T>(present: T): History<T> => ({ past: [], present, future: [] });

/** Steps in a row with the same `group`, such as the keys of one word, are undone as one. */
export function record<T>(history: History<T>, present: T, group?: unknown): History<T> {
  const joins = group !== undefined && group === history.group;
  const past = joins ? history.past : [...history.past, history.present].slice(-MAX_STEPS);
  return { past, present, future: [], group };
}

export function undo<T>(history: History<T>): History<T> {
  const { past, present, future } = history;
  if (past.length === 0) return history;
  return { past: past.slice(0, -1), present: past[past.length - 1], future: [present, ...future] };
}

export function redo<T>(history: History<T>): History<T> {
  const { past, present, future } = history;
  if (future.length === 0) return history;
  return { past: [...past, present], present: future[0], future: future.slice(1) };
}

/** Takes the last step out for good, if it was recorded with this `group`. */
export function retract<T>(history: History<T>, group: unknown): History<T> {
  return history.group === group ? { ...undo(history), future: [] } : history;
}
