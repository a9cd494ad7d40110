/** Runs the extensions of plugins on a 3D world. */
import { messageOf } from "../../../core/errors.js";
import type {
  Extension,
  Fields,
  LoadedPlugin,
  PluginPart,
  WorldView,
} from "../../../core/plugin.js";
import { createPart, isStorable, pluginError } from "../../../core/plugin-parts.js";

/** What every extension sees of one world. */
export type Sight = Omit<WorldView, "state" | "end">;

function stored(what: string, value: unknown): number {
  if (isStorable(value)) return Math.fround(value);
  throw new Error(`${what} is ${String(value)}, not a finite number`);
}

export class BoundExtension {
  private readonly extension: Extension;

  constructor(
    readonly part: PluginPart,
    plugins: readonly LoadedPlugin[],
  ) {
    const plugin = plugins.find(({ url }) => url === part.url) as LoadedPlugin;
    this.extension = createPart(plugin, "extensions", part.kind, part.options);
  }

  start(): Fields {
    return Object.fromEntries(
      Object.entries(this.part.state).map(([name, value]) => [name, Math.fround(value)]),
    );
  }

  /** Changes `state` in place, and returns the frame's reward. */
  step(sight: Sight, state: Fields, end: () => void): number {
    return this.guard(() => {
      // Sealed, so that a field which was never declared, and so would not fork, is an error.
      const reward = this.extension.step?.({ ...sight, state: Object.seal(state), end });
      for (const name in state) state[name] = stored(name, state[name]);
      return reward === undefined ? 0 : stored("its reward", reward);
    });
  }

  sense(sight: Sight, state: Readonly<Fields>): number[] {
    const end = (): never => {
      throw new Error("a sensor cannot end a world");
    };
    const view = { ...sight, state: Object.freeze({ ...state }), end };
    return this.guard(() =>
      Object.entries(this.extension.sensors ?? {}).map(([name, read]) => stored(name, read(view))),
    );
  }

  private guard<T>(run: () => T): T {
    try {
      return run();
    } catch (error) {
      throw pluginError(this.part.plugin, `"${this.part.kind}" failed: ${messageOf(error)}`, error);
    }
  }
}
