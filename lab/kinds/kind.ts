/** What the Lab needs to know about a kind of scene, besides its view. */
import type { ComponentType } from "preact";
import type { Scene } from "worldfork";
import type { Presentation } from "#lib/core/scene-fields.js";
import type { Changes, Field, Json } from "../state/fields.js";
import type { Layers } from "../views/view.js";

/** A key, or its button on a touch screen, that holds a channel at one of its bounds. */
export interface DriveKey {
  /** Values of `KeyboardEvent.code`. The first names the key on screen. */
  codes: readonly string[];
  label: string;
  /** Index into `scene.channels`. */
  channel: number;
  towards: "low" | "high";
  /** The side of a touch screen that its button is on. */
  thumb: "left" | "right";
}

export interface LabKind<S extends Scene = Scene> {
  /** The heading of its presets in the chooser. */
  title: string;
  /** The fields of the Setup and Rewards panels. `scene` is the task's, without any change. */
  fields(scene: S, changes: Changes): Field[];
  /** The task's label and the figures over the picture. */
  presentation(scene: S): Presentation;
  /** The terms worth a plot, by their index in `scene.rewardTerms`. */
  rewardTerms(scene: S): { term: number; title: string }[];
  /** The switches of the View panel that mean something in this scene. */
  layers(scene: S): (keyof Layers)[];
  /** The agent that a body belongs to, if any. */
  agentOf(scene: S, body: number): number | undefined;
  /** A name for each body of `world.bodies`, for the inspector's list. */
  bodyNames(scene: S): string[];
  driveKeys(scene: S, agent: number): DriveKey[];
  /** Controls of its own for the Drive mode, in place of the keys and sliders. */
  drive?(scene: S): { Overlay: ComponentType; Side: ComponentType } | undefined;
  /** Presets of one family stand under one heading in the chooser, and share their changes. */
  family?(source: Json): string | undefined;
  /** For a preset's card: a word beside its title, and a shorter text than its description. */
  card?(source: Json): { badge?: string; text?: string };
  /** The picture on a preset's card. The chooser loads it for every kind, so keep it light. */
  Picture: ComponentType<{ source: Json }>;
  /** In place of the figures over the picture. */
  Score?: ComponentType;
  /** Stands at the top of the readouts, live and in a replay. */
  Readout?: ComponentType;
  /** Stands at the top of the Setup panel. */
  Setup?: ComponentType;
  /** A panel of its own, beside the common ones. */
  panel?: { label: string; Body: ComponentType };
  /** By `KeyboardEvent.key`, in lower case. They win over the shell's. */
  shortcuts?: Readonly<Record<string, () => void>>;
}
