/**
 * What the Lab asks of a picture of a world, whatever the scene's kind. A view is fed plain data,
 * live or recorded, and never steps anything. Several views may share a page.
 */
import type { Futures, Inspection, Scene } from "worldfork";

/** One frame of a world. */
export interface ViewFrame<I extends Inspection = Inspection> {
  /** From `batch.inspect()`. */
  world: I;
  /** The action being held, [channel]. */
  action: ArrayLike<number>;
  /** Whether the world jumped here (a seek, a restore), so that no passing effect should play. */
  cut?: boolean;
}

export interface Layers {
  /** Sampled futures and the search tree. */
  futures: boolean;
  /** Tethers, and the lines between the vehicles of a formation. */
  links: boolean;
  /** Velocities, external forces, nearby contact normals and tether forces. */
  physics: boolean;
  cargoSigns: boolean;
  checkpointSigns: boolean;
  /** The ring around the selected body. */
  selection: boolean;
  /** Arrows and a readout for the commands of the selected agent, or else of the first. */
  guides: boolean;
  /** Clean view: hides the futures, the physics, the formation lines and the signs. */
  clean: boolean;
}

export const DEFAULT_LAYERS: Readonly<Layers> = {
  futures: true,
  links: true,
  physics: false,
  cargoSigns: true,
  checkpointSigns: true,
  selection: true,
  guides: false,
  clean: false,
};

export const STYLES = ["futuristic", "steampunk"] as const;
export type Style = (typeof STYLES)[number];

export interface Appearance {
  style: Style;
  /** Decorative motion. Without it, a paused view draws nothing at all. */
  animations: boolean;
}

/** The most segments of futures that are drawn. The tree itself stays whole. */
export const MAX_SEGMENTS = 50_000;

export type CameraCommand =
  /** The scene's first angle, centre and zoom. Ends following. */
  | { type: "reset" }
  /** Looks from one of `CameraState.presets`. */
  | { type: "preset"; id: string }
  /** Above 1 moves closer. */
  | { type: "zoom"; factor: number }
  /** Keeps the selected body in the centre, or else the first agent. */
  | { type: "follow"; on: boolean };

export interface CameraState {
  /** The angles that this scene offers: 2D and 3D, or side and overhead. */
  presets: readonly { id: string; label: string }[];
  /** The one in use; undefined once the user has orbited away from it. */
  preset?: string;
  following: boolean;
}

/** One line of a legend. Several colours make a scale, from low to high. */
export interface LegendEntry {
  layer: keyof Layers;
  label: string;
  colors: readonly string[];
}

export interface DrawStats {
  /** Pictures drawn so far. The view draws only when something has changed. */
  frames: number;
  /** Of the last picture: time to submit it, draw calls and triangles. */
  cpuMs: number;
  calls: number;
  triangles: number;
  /** Segments of futures drawn, and how many there were before the cap. */
  segments: number;
  totalSegments: number;
  /** Geometries, textures and programs that are alive on the GPU. */
  gpuObjects: number;
}

/** A named measurement of the selected body, for the physics inspector. */
export interface Reading {
  label: string;
  value: number;
  unit: string;
}

export interface ViewEvents {
  /** A click on a body, or on nothing. The view has already moved its ring. */
  onSelect?(body: number | undefined): void;
  /** A body was dragged and let go: add `velocity` (m/s) to its own. Without this, drags pan. */
  onPush?(body: number, velocity: { x: number; y: number; z: number }): void;
  /** A click near a branch: the index of its node in the futures on show. */
  onBranch?(node: number): void;
  onCamera?(state: CameraState): void;
}

export interface View {
  /**
   * Replaces the scene, and clears the frame, the futures and the selection. If the physics is the
   * same as before and `keepCamera` is set, as after a change of rewards, those and the camera stay.
   */
  load(scene: Scene, options?: { keepCamera?: boolean }): void;
  /** Cheap: drawing waits for the next animation frame. The view keeps `frame`, and never changes it. */
  show(frame: ViewFrame): void;
  /** A `SearchTree` will do. The path down to node `highlight`, or else the best one, stands out. */
  showFutures(futures: Futures | undefined, highlight?: number): void;
  setLayers(layers: Partial<Layers>): void;
  /** Keeps the frame, the futures, the camera and the selection. */
  setAppearance(appearance: Partial<Appearance>): void;
  /** By index into `world.bodies`. */
  select(body: number | undefined): void;
  camera(command: CameraCommand): void;
  /** What the colours of the visible layers mean in this scene. */
  legend(): LegendEntry[];
  /** Of the selected body, or else of the first agent. */
  readings(): Reading[];
  stats(): DrawStats;
  /** Draws at once. The canvas can be read until the caller yields. */
  capture(): HTMLCanvasElement;
  dispose(): void;
}
