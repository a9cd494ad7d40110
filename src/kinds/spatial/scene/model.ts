import type { Fields, PluginPart } from "../../../core/plugin.js";
import type { Scene } from "../../../core/scene.js";
import type { WorldState } from "../world/core.js";
import type { Rig } from "./compile.js";

/** A compiled 3D scene, as its batches need it. */
export interface Model {
  readonly scene: Scene;
  readonly rig: Rig;
  readonly extensions: readonly PluginPart[];
  /** Indices of the rig's parts that can move, which the `state` observation lists. */
  readonly moving: readonly number[];
  /** The world as built, before any seed. */
  readonly first: WorldState;
}

/** What a scene adds to the state of its world. */
export interface Task {
  terminal: boolean;
  /** In the order of the scene's measures. */
  readonly values: number[];
  /** By the name of the metric. One that is missing is 0. */
  readonly counts: Record<string, number>;
  readonly extensions: Fields[];
}

/** One world of a batch. Nothing ever changes it, so a fork is one more reference to it. */
export interface SceneState {
  readonly world: WorldState;
  readonly task: Readonly<Task>;
  /** What `snapshot.take` has kept. */
  readonly slots: readonly Slot[];
}

export interface Slot {
  readonly name: string;
  /** It has no slots of its own. */
  readonly state: SceneState;
}
