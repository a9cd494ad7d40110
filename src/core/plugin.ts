import type { Inspection } from "./batch.js";
import type * as portableMath from "./math.js";
import type { PluginPlanner } from "./planner.js";
import type { Channel } from "./scene.js";

/** The default export of a plugin's module. */
export interface Plugin {
  name: string;
  /** By the `kind` that a body's `actuator` names. */
  actuators?: Record<string, (setup: PluginSetup) => Actuator>;
  /** By the `kind` that an entry of the scene's `extensions` names. */
  extensions?: Record<string, (setup: PluginSetup) => Extension>;
  /** By the id that `createPlanner` and `--planner` take. */
  planners?: Record<string, PluginPlanner>;
  /** Figures that join `inspect().metrics`, so that a goal can name them. */
  metrics?: Record<string, (world: Inspection) => number>;
  /** By the name that a `visual.model` gives. Only the Lab calls these; see docs/looks.md. */
  models?: Record<string, (modeller: never) => void>;
  /** By the name that `environment.kind` gives. Only the Lab calls these. */
  environments?: Record<string, (modeller: never, scene: never, builtIn: never) => unknown>;
}

export interface LoadedPlugin extends Plugin {
  /** Where each thread imports it from. */
  readonly url: string;
  /** Of the module's own text, by which files recognise it. */
  readonly hash?: string;
}

export interface PluginSetup {
  /** The scene's object that names this part, without its `kind`. */
  options: Readonly<Record<string, unknown>>;
  /** Maths that gives the same bits everywhere, which `Math.sin` and its like do not. */
  math: typeof portableMath;
}

/** Named numbers. A part's own are stored as float32 in the world, and fork with it. */
export type Fields = Record<string, number>;

export interface Actuator {
  channels: readonly Channel[];
  /** Mutable fields and their start values. */
  state?: Fields;
  /** Called once per substep. */
  apply(drive: Drive): void;
}

/** What an actuator reads and writes in one substep. Valid during that call only. */
export interface Drive {
  /** Length of the substep, s. */
  readonly dt: number;
  readonly body: Readonly<Fields>;
  /** This actuator's channels, already clamped. */
  readonly action: ArrayLike<number>;
  readonly state: Fields;
  /** Adds a force through the centre of mass (N, in the body's frame) and a torque (N·m). */
  push(forward: number, left: number, torque: number): void;
}

export interface Extension {
  /** Mutable fields and their start values. */
  state?: Fields;
  /** Called at the end of each frame. Returns that frame's reward, if any. */
  step?(world: WorldView): number | undefined;
  /** Values to append to each observation, by name. */
  sensors?: Record<string, (world: WorldView) => number>;
}

/** One world as an extension sees it. Valid during that call only. */
export interface WorldView {
  /** Seconds per frame. */
  readonly dt: number;
  readonly frame: number;
  /** With the fields that `inspect().bodies` has for this kind of scene. */
  readonly bodies: readonly Readonly<Fields>[];
  readonly metrics: Readonly<Fields>;
  /** The action being held, already clamped. All zero for a sensor. */
  readonly action: ArrayLike<number>;
  readonly state: Fields;
  /** Ends this world after the current frame. */
  end(): void;
}

/** An actuator or extension that a scene uses, as plain data that any thread can set up from. */
export interface PluginPart {
  /** The plugin's name and address. */
  readonly plugin: string;
  readonly url: string;
  readonly kind: string;
  readonly options: Readonly<Record<string, unknown>>;
  readonly state: Readonly<Fields>;
  /** Empty for an extension. */
  readonly channels: readonly Channel[];
  /** Empty for an actuator. */
  readonly sensors: readonly string[];
}
