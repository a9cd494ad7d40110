/** What a kind of scene puts on the stage. The stage does the rest of a `View`. */
import type { Frustum, Object3D, Ray, Vector3 } from "three";
import type { Command, Futures, Inspection, Scene } from "worldfork";
import type { CameraRig } from "./camera.js";
import type { Framing } from "./framing.js";
import type { Lines } from "./lines.js";
import type { Marks } from "./marks.js";
import type { FadeArea, Materials } from "./materials.js";
import type { Drag } from "./pointer.js";
import type { Signs } from "./signs.js";
import type { Theme } from "./theme.js";
import type { Layers, LegendEntry, Reading, ViewFrame } from "./view.js";

/** The picture being made. One object serves every frame, and its lists start empty each time. */
export interface Drawing {
  /** With Clean view already applied. */
  readonly layers: Layers;
  readonly selected: number | undefined;
  /** Seconds for decorative motion: the world's time, running on while it is paused. */
  readonly time: number;
  readonly animations: boolean;
  /** Whether the world has jumped since the last picture. */
  readonly cut: boolean;
  /** At the centre of the view. */
  readonly pixelsPerMetre: number;
  /** The point that the camera looks at, and from how far. */
  readonly shot: { readonly target: Vector3; readonly distance: number };
  readonly eye: Vector3;
  readonly frustum: Frustum;
  readonly lines: Lines;
  readonly marks: Marks;
  readonly signs: Signs;
}

/** The main button has gone down at a position on the screen. */
export interface Press {
  readonly x: number;
  readonly y: number;
  readonly rig: CameraRig;
  /** As `ViewEvents.onCommand`. */
  send(subject: string, command: Command): void;
}

export interface Content<I extends Inspection = Inspection> {
  /** In the world's own coordinates. The stage disposes of all that hangs from it. */
  readonly root: Object3D;
  readonly framing: Framing;
  /** Takes the place of `framing` once there is a world, for a scene that does not tell where things start. */
  frameWorld?(world: I): Framing;
  /** The body to follow and to read when none is selected. */
  readonly lead: number;
  /** Whether it moves with `Drawing.time` while paused. */
  readonly idles?: boolean;
  /** Added to the z of futures, to lift them off a floor. */
  readonly futuresLift?: number;
  /** Whether futures show through things, as they must where they begin inside a body. */
  readonly futuresOnTop?: boolean;
  readonly fade?: FadeArea;
  /** Runs for every picture, so it must not allocate. */
  update(frame: ViewFrame<I>, drawing: Drawing): void;
  /** For a kind whose traces are more than positions. Returns those to draw as lines, node for node. */
  takeFutures?(futures: Futures | undefined, highlight?: number): Futures | undefined;
  /** Writes a body's centre and returns its radius; 0 if the body is not on show. */
  locate(world: I, body: number, centre: Vector3): number;
  /** Changes the point that a following camera looks at, say to hold its height. */
  steady?(centre: Vector3): void;
  /** The azimuth from which a body is seen from behind, if it has a front. */
  behind?(world: I, body: number): number | undefined;
  /** By default, the nearest of the spheres that `locate` gives. */
  pick?(world: I, ray: Ray): number | undefined;
  /** Takes a drag that begins on a handle of its own. Any other pushes a body, or pans. */
  grab?(world: I, press: Press): Drag | undefined;
  /** For all layers but the futures; the stage drops those that are hidden. */
  legend(): LegendEntry[];
  readings(frame: ViewFrame<I>, body: number): Reading[];
  dispose?(): void;
}

/** Runs again when the style changes. */
export type ContentFactory<S extends Scene = Scene> = (
  scene: S,
  theme: Theme,
  materials: Materials,
) => Content;
