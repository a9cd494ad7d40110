import type { ArenaInspection, ArenaScene } from "worldfork/arena";
import type { Drawing } from "../../../../render/content.js";
import type { FloorPattern } from "../../../../render/floor.js";
import type { Modeller } from "../../../../render/models/modeller.js";

export interface Scenery {
  /** Laid over the free space at z = 0. */
  floor?: FloorPattern;
  /** The height of what stands outside the free space, so that a well can sit on top of it. */
  wallHeight?: number;
  /** Whether gates are left to `update`. */
  replacesGates?: boolean;
  /** Draws what changes, from a live or a replayed world. */
  update?(world: ArenaInspection, drawing: Drawing): void;
}

/** Builds all that stands still, in the world's own metres. It never changes a collision. */
export type Environment = (m: Modeller, scene: ArenaScene) => Scenery | undefined;
