import type { Model, SceneState } from "./model.js";
import { readState, writeState } from "./state-file.js";

/**
 * One world of a batch: a state, the bytes that a worker returned, or a way to make the state.
 * Each form is worked out when it is first needed, as a planner overwrites most worlds unseen.
 */
export class Held {
  private known?: SceneState;
  private stored?: Uint8Array;
  private make?: () => SceneState;

  constructor(
    private readonly model: Model,
    from: SceneState | Uint8Array | (() => SceneState),
  ) {
    if (typeof from === "function") this.make = from;
    else if (from instanceof Uint8Array) this.stored = from;
    else this.known = from;
  }

  get state(): SceneState {
    this.known ??= this.make?.() ?? readState(this.model, this.bytes);
    this.make = undefined;
    return this.known;
  }

  get bytes(): Uint8Array {
    this.stored ??= writeState(this.model, this.state);
    return this.stored;
  }
}
