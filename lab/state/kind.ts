/** What the Lab needs to know about a kind of scene. */
import type { ComponentType } from "preact";
import type { AnyScene, BatchOf, Kind, Presentation, Scene } from "worldfork";
import type { ContentFactory } from "../render/content.js";
import type { Layer } from "../render/view.js";
import type { Changes } from "../ui/field.js";
import type { Json, RunField } from "./fields.js";

/** While `key` is down, it holds a channel at one of its bounds. */
export type KeyBinding = readonly [
  key: "W" | "A" | "S" | "D" | "Q" | "E" | "Space",
  label: string,
  towards: "low" | "high",
];

/** The scene, and its world at the frame on show: live or replayed. */
export interface ShownProps<S extends Scene> {
  scene: S;
  world: ReturnType<BatchOf<S>["inspect"]>;
}

/** For a kind whose scenes name a model file, and carry it and all that it names once loaded. */
export interface ModelFiles {
  /** Of files that `sceneOfFile` takes, by path: those that are whole models, the likeliest first. */
  find(texts: ReadonlyMap<string, string>): string[];
  /** The scene without the files. */
  strip(source: Json): Json;
  /** `source` with the files of `from`, if it names the same model and has none of its own. */
  lend(from: Json, source: Json): Json;
}

export interface LabKind<S extends Scene = Scene> {
  /** The heading of its presets in the chooser. */
  title: string;
  /** The fields of the Setup and Rewards panels. `scene` is the task's, without any change. */
  fields(scene: S, changes: Changes): RunField[];
  /** Fetches what draws its worlds. Keep three.js behind this, out of the chooser. */
  view(): Promise<ContentFactory<S>>;
  /** The task's label and the figures over the picture. */
  presentation(scene: S): Presentation;
  /** The terms worth a plot, by their index in `scene.rewardTerms`. */
  rewardTerms(scene: S): { term: number; title: string }[];
  /** The switches of the View panel that mean something in this scene. */
  layers(scene: S): Layer[];
  /** The body that each agent is. Without this, every body belongs to the first. */
  agentBodies?(scene: S): readonly number[];
  /** A name for each body of `world.bodies`, in people's words. */
  bodyNames(scene: S): readonly string[];
  /** Whether its first view follows the agent on any screen, as in a race round a large track. */
  startsFollowing?(scene: S): boolean;
  /** The keys for each of an agent's channels, from their names. Any other has only its slider. */
  driveKeys?(channels: readonly string[]): KeyBinding[][];
  /** Controls of its own for the Drive mode, in place of the keys and sliders. */
  drive?(scene: S): { Overlay: ComponentType; Side: ComponentType } | undefined;
  models?: ModelFiles;
  /** Presets of one family stand under one heading in the chooser, and share their changes. */
  family?(source: Json): string | undefined;
  /** For a preset's card: a word beside its title, and a shorter text than its description. */
  card?(source: Json): { badge?: string; text?: string };
  /** Why a world has ended, as a sentence. */
  whyEnded?(world: ShownProps<S>["world"], scene: S): string | undefined;
  /** In place of the figures over the picture. */
  Score?: ComponentType<ShownProps<S>>;
  /** Stands at the top of the readouts, live and in a replay. */
  Readout?: ComponentType<ShownProps<S>>;
  /** Stands at the top of the Setup panel. */
  Setup?: ComponentType<{ scene: S }>;
  /** Stands beside the editor's text, unless that is a draft of another scene. */
  Reference?: ComponentType<{ scene: S }>;
  /** A panel of its own, beside the common ones. */
  panel?: { label: string; Body: ComponentType };
}

export type KindRegistry = { [K in Kind]: () => Promise<LabKind<AnyScene<K>>> };

let registry: KindRegistry;

/** The app calls this before it opens anything, since the layers below it import no kind. */
export function provideKinds(kinds: KindRegistry): void {
  registry = kinds;
}

/** In the order in which the Lab lists them. */
export const kindNames = (): string[] => Object.keys(registry);

/** A kind is only ever handed scenes of its own, which the types here cannot say. */
export const loadKind = (kind: string) =>
  registry[kind as Kind]() as Promise<unknown> as Promise<LabKind>;
