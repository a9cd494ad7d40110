/** How a camera may look at a scene. */
import type { Box3 } from "three";

export type Triple = readonly [x: number, y: number, z: number];

/** In degrees. At 0, 0 the camera is level, with +x to its right. */
export interface Angles {
  readonly azimuth: number;
  readonly elevation: number;
}

export interface Preset extends Angles {
  readonly id: string;
  readonly label: string;
  /** Whether it follows, and turns with its subject to stay behind it. A driver starts with it. */
  readonly chases?: boolean;
}

export interface Framing {
  readonly up: "y" | "z";
  /** Whether bodies move in the plane z = 0, so that pans and pushes stay in it. */
  readonly planar: boolean;
  /** The first view fits these points. */
  readonly outline: readonly Triple[];
  /** The first of them is the scene's own. */
  readonly presets: readonly Preset[];
  /** The least and the most degrees. Without `azimuth` the camera goes all the way round. */
  readonly elevation: readonly [number, number];
  readonly azimuth?: readonly [number, number];
  /** Metres that the shorter side of the picture spans when following starts. */
  readonly followSpan: number;
  /** Whether the first view follows, as it must for a runner on an endless track. */
  readonly follows?: boolean;
  /** Whether the first view is already a close one, so that following would add only motion. */
  readonly isClose?: boolean;
  /** Shrinks the closest zoom and the margin of the shadows, for things smaller than a vehicle. Default 1. */
  readonly scale?: number;
  /** Towards the sun, if not from above and over the viewer's left shoulder. */
  readonly sun?: Triple;
}

export function cornersOf({ min, max }: Box3): Triple[] {
  return [min.x, max.x].flatMap((x) =>
    [min.y, max.y].flatMap((y) => [min.z, max.z].map((z): Triple => [x, y, z])),
  );
}
