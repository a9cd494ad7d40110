import { Matrix4 } from "three";
import type { ArenaInspection, ArenaScene, ArenaSpec, Zone } from "worldfork/arena";
import type { Drawing } from "../../../render/content.js";
import type { Instances } from "../../../render/models/instances.js";
import { Controls } from "../../../render/models/model.js";
import { placeMatrix } from "../../../render/models/modeller.js";
import type { Theme } from "../../../render/theme.js";
import { drop, dropColor, oreColor } from "../models/props/cargo.js";
import { dock, refinery, well } from "../models/props/stations.js";
import type { SceneModels } from "./scene-models.js";

const RIPPLES = 4;

/** The z of flat marks: on the floor, or in flight just behind the bodies. */
export const overlayHeight = ({ flight }: ArenaSpec): number => (flight ? -0.6 : 0.08);

/** For a model of radius 1. In flight it hangs behind the bodies. */
export function zoneMatrix({ flight }: ArenaSpec, { position, radius }: Zone): Matrix4 {
  const height = Math.min(radius, 6);
  return placeMatrix({
    at: [...position, flight ? -0.6 - 0.1 * height : 0],
    scale: [radius, radius, height],
  });
}

/** Docks, refineries, wells and drops. */
export class Places {
  private readonly spec: ArenaSpec;
  private readonly theme: Theme;
  private readonly fixed: { instances: Instances; matrix: Matrix4 }[];
  private readonly drops: Instances;
  private readonly controls = new Controls();
  private readonly matrix = new Matrix4();
  private readonly step = new Matrix4();

  constructor({ spec, walls }: ArenaScene, models: SceneModels, wallHeight: number) {
    this.spec = spec;
    this.theme = models.theme;
    const docks = models.add(dock, spec.bases.length);
    const refineries = models.add(refinery, spec.refineries.length);
    const wells = models.add(well, spec.wells.length);
    this.drops = models.add(drop, spec.pickups.length, spec.pickups.length <= 32);
    this.fixed = [
      ...spec.bases.map((zone) => ({ instances: docks, matrix: zoneMatrix(spec, zone) })),
      ...spec.refineries.map((zone) => ({ instances: refineries, matrix: zoneMatrix(spec, zone) })),
      ...spec.wells.map(({ position, softening }) => {
        const scale = Math.min(2, Math.max(0.8, 0.5 * softening));
        const inOpen = spec.flight ? -1.2 * scale : 0.6 * scale;
        const z = walls.contains(position) ? inOpen : wallHeight + 0.7 * scale;
        return { instances: wells, matrix: placeMatrix({ at: [...position, z], scale }) };
      }),
    ];
  }

  update(world: ArenaInspection, drawing: Drawing): void {
    const { controls, fixed } = this;
    controls.time = drawing.time;
    controls.smokes = drawing.animations;
    for (let i = 0; i < fixed.length; i++)
      fixed[i].instances.add(fixed[i].matrix, controls, drawing.marks);
    this.markZones(drawing);
    this.rippleWells(drawing);
    this.placeDrops(world, drawing);
  }

  private markZones({ marks, time }: Drawing): void {
    const { spec, theme } = this;
    const z = overlayHeight(spec);
    for (let i = 0; i < spec.bases.length; i++) {
      const { position, radius } = spec.bases[i];
      // A rock that is kept counts only once it reaches the inner disc.
      const goal = spec.keepDeliveredRocks ? radius / 2 : 0.85 * radius;
      marks.pool(position[0], position[1], z, 1.5 * radius, theme.accent, 0.22);
      marks.disc(position[0], position[1], z, goal, oreColor(theme), 0.8);
      marks.ring(0.03 * radius).dashed(10, -time / 16);
    }
    for (let i = 0; i < spec.refineries.length; i++) {
      const { position, radius } = spec.refineries[i];
      marks.pool(position[0], position[1], z, 1.3 * radius, dropColor(theme), 0.12);
      marks.disc(position[0], position[1], z, 0.86 * radius, dropColor(theme), 0.4);
      marks.ring(0.015 * radius).dashed(24, time / 40);
    }
  }

  /** Rings that close on a well which pulls, and spread from one which pushes. */
  private rippleWells({ marks, time }: Drawing): void {
    const { spec } = this;
    for (let i = 0; i < spec.wells.length; i++) {
      const { position, strength, softening } = spec.wells[i];
      for (let ripple = 0; ripple < RIPPLES && strength !== 0; ripple++) {
        const phase = (time / 5 + (ripple + 0.5) / RIPPLES) % 1;
        const out = strength > 0 ? 1 - phase : phase;
        const radius = 0.5 * softening + out * Math.sqrt(Math.abs(strength));
        marks.disc(
          position[0],
          position[1],
          overlayHeight(spec),
          radius,
          this.theme.rim,
          1.1 * out * (1 - out) ** 1.5,
        );
        marks.ring(0.05);
      }
    }
  }

  private placeDrops({ pickups }: ArenaInspection, { marks, time }: Drawing): void {
    const { spec, matrix, step } = this;
    for (let i = 0; i < pickups.length; i++) {
      const { x, y, timer } = pickups[i];
      const size = spec.pickups[i].radius;
      if (timer > 0) continue;
      const bob = 0.15 * size * Math.sin(2 * time + 2.4 * i);
      matrix.makeRotationX(spec.flight ? -Math.PI / 2 : 0).multiply(step.makeRotationZ(time + i));
      matrix.multiply(step.makeScale(size, size, size));
      matrix.setPosition(x, y + (spec.flight ? bob : 0), spec.flight ? 0 : 1.1 * size + bob);
      this.drops.add(matrix, this.controls, marks);
      if (!spec.flight) marks.pool(x, y, overlayHeight(spec), 3 * size, dropColor(this.theme), 0.2);
    }
  }
}
