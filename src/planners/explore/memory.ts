/** What one decision of `explore` leaves to the next, and the same as a warm start: moves, not worlds. */
import { WorldforkError } from "../../core/errors.js";
import type { Move, WarmStart } from "../../core/planner.js";
import type { ActionSpace } from "../actions.js";

export interface Memory {
  /** The best path, in moves of equal length. */
  path: Move[];
  /** Whether it follows a route to a prize, whatever the lures say. */
  isGuided: boolean;
  /** Floods in a row that have found no prize. */
  failures: number;
  /** Decisions until the next flood is allowed. */
  wait: number;
  /** Moves that the last sweep offered for execution, and that have not been executed yet. */
  due: number;
}

export type StoredMemory = {
  /** The path, [move][channel]. */
  actions: Float32Array;
  /** The frame number at which the path starts, its moves, `isGuided`, `failures`, `wait` and `due`. */
  notes: Float64Array;
};

const NOTES = 6;

/** A memory of nothing, with room for so many numbers of actions. */
export const forget = (room = 0): StoredMemory => ({
  actions: new Float32Array(room),
  notes: new Float64Array(NOTES),
});

export function remember(
  { path, isGuided, failures, wait, due }: Memory,
  frame: number,
): StoredMemory {
  return {
    actions: Float32Array.from(path.flatMap(({ action }) => [...action])),
    notes: Float64Array.of(frame, path.length, Number(isGuided), failures, wait, due),
  };
}

/**
 * The memory for a world at `frame`, less the moves that the time since then has used up. They may
 * not have been the ones executed, so the path is only a guess until it has been run again.
 */
export function recall(
  { actions, notes }: StoredMemory,
  frame: number,
  { space, settings: { frames } }: { space: ActionSpace; settings: { frames: number } },
): Memory {
  const [start, moves, isGuided, failures, wait, due] = notes;
  const used = Math.round((frame - start) / frames);
  const stored = Math.min(moves, actions.length / space.size || 0);
  // A world from before the path, or long after it, has nothing to do with what was learned.
  if (!(used >= 0 && used <= moves))
    return { path: [], isGuided: false, failures: 0, wait: 0, due: 0 };
  const path: Move[] = [];
  for (let move = used; move < stored; move++) {
    path.push({ action: space.clamp(actions.subarray(move * space.size)), frames });
  }
  return { path, isGuided: isGuided === 1, failures, wait, due: used > 0 ? due - used : 0 };
}

export function checkWarmStart({ actions, notes }: WarmStart, { size }: ActionSpace): StoredMemory {
  if (notes?.length === NOTES && actions?.length === notes[1] * size) {
    const stored = { actions: Float32Array.from(actions), notes: Float64Array.from(notes) };
    if (stored.actions.every(Number.isFinite)) return stored;
  }
  throw new WorldforkError("MISMATCH", "This warm start lacks a path of explore for this scene.");
}
