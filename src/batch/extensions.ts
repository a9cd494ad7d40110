/** Runs the extension of a plugin, for every back end: the same checks, and the same errors. */
import { messageOf } from "../core/errors.js";
import type { Extension, Fields, LoadedPlugin, PluginPart, WorldView } from "../core/plugin.js";
import { createPart, isStorable, pluginError } from "../core/plugin-parts.js";

/** What all extensions of a world see alike. */
export type SharedView = Omit<WorldView, "state" | "end">;

export function finite(what: string, value: unknown): number {
  if (isStorable(value)) return value;
  throw new Error(`${what} is ${String(value)}, not a finite number`);
}

export function partFailure({ plugin, kind }: PluginPart, error: unknown): Error {
  return pluginError(plugin, `"${kind}" failed: ${messageOf(error)}`, error);
}

/** The `end` of a sensor's view. */
export function refuseEnd(): never {
  throw new Error("a sensor cannot end a world");
}

export class ExtensionHost {
  private readonly extension: Extension;
  private readonly sensors: [string, (world: WorldView) => number][];

  constructor(
    private readonly part: PluginPart,
    plugin: LoadedPlugin,
  ) {
    this.extension = createPart(plugin, "extensions", part.kind, part.options);
    this.sensors = Object.entries(this.extension.sensors ?? {});
  }

  /** Returns `earned` plus this frame's reward. */
  step(view: WorldView, earned: number): number {
    try {
      const reward = this.extension.step?.(view);
      if (reward === undefined) return earned;
      return finite("its summed reward", earned + finite("its reward", reward));
    } catch (error) {
      throw partFailure(this.part, error);
    }
  }

  sense(view: WorldView): number[] {
    try {
      return this.sensors.map(([name, read]) => finite(name, read(view)));
    } catch (error) {
      throw partFailure(this.part, error);
    }
  }

  // The rest is for a world that keeps the extension's fields in a plain object. They are rounded
  // to float32 there too, so that an extension behaves alike in every kind.

  startFields(): Fields {
    return this.round({ ...this.part.state });
  }

  /** Changes `state` in place, and returns the frame's reward. */
  stepFields(view: SharedView, state: Fields, end: () => void): number {
    // Sealed, so that a field which was never declared, and so would not fork, is an error.
    const reward = this.step({ ...view, state: Object.seal(state), end }, 0);
    this.round(state);
    return Math.fround(reward);
  }

  senseFields(view: SharedView, state: Readonly<Fields>): number[] {
    return this.sense({ ...view, state: Object.freeze({ ...state }), end: refuseEnd });
  }

  private round(state: Fields): Fields {
    try {
      // Adding 0 turns −0 into 0, as the JSON of a snapshot would.
      for (const name in state) state[name] = Math.fround(finite(name, state[name])) + 0;
      return state;
    } catch (error) {
      throw partFailure(this.part, error);
    }
  }
}
