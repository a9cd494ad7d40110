import { Marks } from "./marks.js";

/** A contact shadow is gone once its owner is this many of its radii above the ground. */
const SHADOW_REACH = 3;

/** The sky's light that something of `radius` keeps from the ground at `z`, from `gap` above it. */
export function contactShadow(
  marks: Marks,
  x: number,
  y: number,
  z: number,
  radius: number,
  gap: number,
): void {
  const nearness = 1 - Math.max(0, gap) / (SHADOW_REACH * radius);
  if (nearness > 0) marks.blot(x, y, z, radius * (2.3 - 0.5 * nearness), 0, 0.5 * nearness);
}

/** Soft spots on level ground in a world whose y is up, where the stage's own marks would stand on edge. */
export class GroundMarks {
  private readonly marks = new Marks();
  readonly root = this.marks.mesh;

  constructor() {
    this.root.rotation.x = -Math.PI / 2;
    // Over roads, and under the stage's marks.
    this.root.renderOrder = 0.75;
    Object.assign(this.root.material, {
      polygonOffset: true,
      polygonOffsetFactor: -2,
      polygonOffsetUnits: -4,
    });
  }

  clear(): void {
    this.marks.clear();
  }

  /** As `contactShadow`, on ground at `y`. */
  shadow(x: number, y: number, z: number, radius: number, gap = 0): void {
    contactShadow(this.marks, x, -z, y, radius, gap);
  }

  light(x: number, y: number, z: number, radius: number, color: number, opacity: number): void {
    this.marks.pool(x, -z, y, radius, color, opacity);
  }

  commit(): void {
    this.marks.commit();
  }
}
