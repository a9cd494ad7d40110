/** The extensions of plugins, whose fields lie in a robot's state one after another. */
import { ExtensionHost, type SharedView } from "../../batch/extensions.js";
import type { Fields, LoadedPlugin, PluginPart } from "../../core/plugin.js";
import { end } from "./endings.js";
import { type Layout, put, type RobotState } from "./state.js";

/** Sorted, as the fingerprint does not cover the order in which a plugin declares them. */
export const fieldNamesOf = ({ state }: PluginPart): string[] => Object.keys(state).sort();

export const startFieldsOf = (parts: readonly PluginPart[]): number[] =>
  parts.flatMap((part) => fieldNamesOf(part).map((name) => Math.fround(part.state[name]) + 0));

export class Extensions {
  private readonly all: { host: ExtensionHost; names: string[]; first: number }[] = [];

  constructor(parts: readonly PluginPart[], plugins: readonly LoadedPlugin[], layout: Layout) {
    let { first } = layout.extensions;
    for (const part of parts) {
      const plugin = plugins.find(({ url }) => url === part.url) as LoadedPlugin;
      const names = fieldNamesOf(part);
      this.all.push({ host: new ExtensionHost(part, plugin), names, first });
      first += names.length;
    }
  }

  /** Changes `world`, and returns the reward of each. */
  step(view: SharedView, world: number[]): number[] {
    return this.all.map(({ host, names, first }) => {
      const fields = fieldsOf(world, names, first);
      const reward = host.stepFields(view, fields, () => void end(world, "plugin"));
      put(
        world,
        first,
        names.map((name) => fields[name]),
      );
      return reward;
    });
  }

  sense(view: SharedView, state: RobotState): number[] {
    return this.all.flatMap(({ host, names, first }) =>
      host.senseFields(view, fieldsOf(state, names, first)),
    );
  }
}

function fieldsOf(state: RobotState, names: readonly string[], first: number): Fields {
  return Object.fromEntries(names.map((name, i) => [name, state[first + i]]));
}
