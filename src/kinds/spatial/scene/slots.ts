/** The commands `snapshot.take` and `snapshot.restore`, which keep whole states inside a state. */
import { WorldforkError } from "../../../core/errors.js";
import { show } from "../../../core/problems.js";
import { COMMAND, fault } from "../fields.js";
import type { SceneState } from "./model.js";
import { MAX_SLOTS } from "./schema.js";

export function useSlot(from: SceneState, type: string, name: string) {
  const state = type === "snapshot.take" ? take(from, name) : restore(from, name);
  return { state, answer: { frame: state.world.counters.frame } };
}

function take(from: SceneState, name: string): SceneState {
  const others = from.slots.filter((slot) => slot.name !== name);
  if (others.length === MAX_SLOTS) {
    throw new WorldforkError("LIMIT_EXCEEDED", `slot: a world has up to ${MAX_SLOTS} slots.`, {
      path: "slot",
      hint: "Use a name again, which replaces what that slot holds.",
    });
  }
  return { ...from, slots: [...others, { name, state: { ...from, slots: [] } }] };
}

function restore({ slots }: SceneState, name: string): SceneState {
  const slot = slots.find((candidate) => candidate.name === name);
  if (slot) return { ...slot.state, slots };
  const subject = { ...COMMAND, code: "NOT_FOUND", hint: 'Send "snapshot.take" first.' } as const;
  throw fault(subject, ["slot"], `${show(name)} is empty`);
}
