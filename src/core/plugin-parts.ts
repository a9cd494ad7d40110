/** Finds the actuators and extensions of plugins, and checks what they declare. */
import { messageOf, WorldforkError } from "./errors.js";
import * as math from "./math.js";
import type { Actuator, Extension, Fields, LoadedPlugin, PluginPart } from "./plugin.js";
import type { Channel } from "./scene.js";

interface Parts {
  actuators: Actuator;
  extensions: Extension;
}

type Options = PluginPart["options"];

export function pluginError(plugin: string, message: string, cause?: unknown): WorldforkError {
  return new WorldforkError("PLUGIN_FAILED", `Plugin "${plugin}": ${message}`, { cause });
}

/** Whether a value is a number that stays finite when stored as float32. */
export function isStorable(value: unknown): value is number {
  return typeof value === "number" && Number.isFinite(Math.fround(value));
}

/** Runs a plugin's factory. Every thread does this for itself. */
export function createPart<Table extends keyof Parts>(
  plugin: LoadedPlugin,
  table: Table,
  kind: string,
  options: Options,
): Parts[Table] {
  let part: unknown;
  try {
    part = plugin[table]?.[kind]({ options, math });
  } catch (error) {
    throw pluginError(plugin.name, `setting up "${kind}" threw: ${messageOf(error)}`, error);
  }
  if (typeof part !== "object" || part === null) {
    throw pluginError(plugin.name, `"${kind}" must return an object, not ${String(part)}.`);
  }
  return part as Parts[Table];
}

/** What a scene compiler needs to know of a part; undefined if no plugin has this kind. */
export function describePart(
  plugins: readonly LoadedPlugin[],
  table: keyof Parts,
  kind: string,
  options: Options,
): PluginPart | undefined {
  const plugin = plugins.find((candidate) => Object.hasOwn(candidate[table] ?? {}, kind));
  if (!plugin) return undefined;
  const part: Partial<Actuator & Extension> = createPart(plugin, table, kind, options);
  const fault =
    stateFault(part.state) ?? (table === "actuators" ? actuatorFault : extensionFault)(part);
  if (fault) throw pluginError(plugin.name, `"${kind}" ${fault}.`);
  return {
    plugin: plugin.name,
    url: plugin.url,
    kind,
    options,
    state: { ...part.state },
    channels: (part.channels ?? []).map(({ name, low, high }) => ({ name, low, high })),
    sensors: Object.keys(part.sensors ?? {}),
  };
}

function stateFault(state: Fields | undefined): string | undefined {
  const bad = Object.entries(state ?? {}).find(([, value]) => !isStorable(value));
  return bad && `starts its field "${bad[0]}" at ${String(bad[1])}; expected a finite number`;
}

function actuatorFault({ apply, channels }: Partial<Actuator>): string | undefined {
  const isChannel = (channel?: Channel): boolean =>
    typeof channel?.name === "string" &&
    isStorable(channel.low) &&
    isStorable(channel.high) &&
    channel.low <= channel.high;
  if (typeof apply !== "function") return "needs an apply function";
  if (!Array.isArray(channels) || !channels.every(isChannel)) {
    return "needs a list of channels, each { name, low, high } with finite low ≤ high";
  }
  return undefined;
}

function extensionFault({ step, sensors }: Partial<Extension>): string | undefined {
  const callbacks = [...(step === undefined ? [] : [step]), ...Object.values(sensors ?? {})];
  if (callbacks.length === 0) return "needs a step function or a sensor";
  if (callbacks.some((callback) => typeof callback !== "function")) {
    return "has a step or sensor that is not a function";
  }
  return undefined;
}

/** What a fingerprint covers of a part: a plugin is the same wherever its file lies. */
export function identifyPart({ plugin, kind, options, state }: PluginPart): object {
  return { plugin, kind, options, state };
}
