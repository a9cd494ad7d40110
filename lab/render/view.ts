/** The plain data that goes into a view and comes out of it, whatever the kind of scene. */
import type { Command, Inspection, Scene } from "worldfork";

/** One frame of a world. */
export interface ViewFrame<I extends Inspection = Inspection> {
  /** From `batch.inspect()`. */
  world: I;
  /** The action being held, [channel]. */
  action: ArrayLike<number>;
  /** Whether the world jumped here (a seek, a restore), so that no passing effect should play. */
  cut?: boolean;
}

/** Something in the picture that a switch of the View panel shows or hides. */
export interface Layer {
  id: string;
  label: string;
  help: string;
  isOnAtFirst?: boolean;
  isHiddenWhenClean?: boolean;
}

/** Which layers are on, by their ids; and `clean`, for Clean view. */
export type Layers = Readonly<Record<string, boolean>>;

export const STYLES = ["futuristic", "steampunk"] as const;
export type Style = (typeof STYLES)[number];

export interface Appearance {
  style: Style;
  /** Decorative motion. Without it, a paused view draws nothing at all. */
  animations: boolean;
}

/** The most segments of futures that are drawn. The tree itself stays whole. */
export const MAX_SEGMENTS = 50_000;

/** The stage draws the first two itself. What the third shows is up to the kind. */
export const FUTURES: Layer = {
  id: "futures",
  label: "Sampled futures",
  help: `The paths that the planner tried for its last decision, up to ${MAX_SEGMENTS.toLocaleString("en-US")} segments.`,
  isOnAtFirst: true,
  isHiddenWhenClean: true,
};
export const SELECTION: Layer = {
  id: "selection",
  label: "Selection highlight",
  help: "The ring around the selected body.",
  isOnAtFirst: true,
};
export const PHYSICS: Layer = {
  id: "physics",
  label: "Physics inspector",
  help: "Arrows for velocities, forces and the normals of nearby contacts.",
  isHiddenWhenClean: true,
};

export const EVERY_AGENT: Layer = {
  id: "everyAgent",
  label: "Details of every agent",
  help: "The futures and signs of them all. Else only the selected agent has them, or the first, and the others show their best path.",
};

/** Up to this many agents, the futures and signs of all of them leave room to see. */
const FEW_AGENTS = 3;

export const crowdLayers = ({ agents }: Scene): Layer[] =>
  agents.length > FEW_AGENTS ? [EVERY_AGENT] : [];

/** Pixels at the top and the bottom of the picture that the page's own controls cover. */
export interface Insets {
  top: number;
  bottom: number;
}

/**
 * When a view begins to follow its subject by itself. Short of "never", it also does so when the
 * subject leaves a first view that the user has not touched.
 */
export type Following = "never" | "ifLost" | "ifSmall" | "always" | "driven";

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
export type LegendEntry = readonly [layer: Layer["id"], label: string, ...colors: number[]];

export interface DrawStats {
  /** Pictures drawn so far. The view draws only when something has changed. */
  frames: number;
  /** For the last picture: the time to submit it, draw calls and triangles. */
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
export type Reading = readonly [label: string, value: number, unit: string];

export type Velocity = [x: number, y: number, z: number];

export interface ViewEvents {
  /** A click on a body, or on nothing. The view has already moved its ring. */
  onSelect?(body: number | undefined): void;
  /** A body was dragged and let go: add `velocity` (m/s) to its own. Without this, drags pan. */
  onPush?(body: number, velocity: Velocity): void;
  /** A handle is being dragged. Of the commands about one `subject`, only the latest matters. */
  onCommand?(subject: string, command: Command): void;
  /** A click near a branch: the index of its node in the futures on show. */
  onBranch?(node: number): void;
  onCamera?(state: CameraState): void;
  /** The futures have taken a colour that they had not had, so `legend()` has changed. */
  onLegend?(): void;
}
