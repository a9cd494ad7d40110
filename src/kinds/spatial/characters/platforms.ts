import { cos } from "../../../core/math.js";
import { describe, documented, fault } from "../fields.js";
import { addScaled, scale, subtract, type Vec3 } from "../vector.js";
import { Collection } from "../world/collection.js";
import type { Body, Handle } from "../world/handles.js";
import type { Table } from "../world/table.js";
import type { World } from "../world/world.js";
import { type PlatformDescription, platformSchema } from "./schema.js";

export type Platform = Handle<"platform">;

const PLATFORM = documented("The platform", "spatial-features.md#characters");

export interface PlatformSpec {
  readonly body: Body;
  readonly start: Vec3;
  readonly startFrame: number;
  readonly travel: Vec3;
  readonly period: number;
}

/** Where its body is after `frame` steps. */
export function placeAt(spec: PlatformSpec, frame: number, dt: number): Vec3 {
  const { start, startFrame, travel, period } = spec;
  return addScaled(
    start,
    travel,
    (1 - cos((2 * Math.PI * (frame - startFrame) * dt) / period)) / 2,
  );
}

/** Sends kinematic bodies to and fro, easing into each turn: `world.platforms`. They keep their spin. */
export class Platforms extends Collection<Platform> {
  /** @internal */
  protected readonly table: Table<Platform, PlatformSpec>;

  /** @internal */
  constructor(private readonly world: World) {
    super();
    this.table = world.core.addFeature({
      noun: "platform",
      beforeStep: ({ spec }) => this.drive(spec),
    });
  }

  create(description: PlatformDescription): Platform {
    const { bodies, frame } = this.world;
    const platform = describe(platformSchema, description, PLATFORM);
    const type = bodies.type(platform.body);
    if (type !== "kinematic")
      throw fault(PLATFORM, ["body"], `it is ${type}; expected a kinematic body`);
    const spec = { ...platform, start: bodies.position(platform.body), startFrame: frame };
    return this.table.add(platform.body, spec, undefined);
  }

  /** Its body stays, and stops. */
  remove(platform: Platform): void {
    const { body } = this.table.get(platform).spec;
    if (this.world.bodies.has(body)) this.world.bodies.setVelocity(body, [0, 0, 0]);
    this.table.delete(platform);
  }

  private drive(spec: PlatformSpec): void {
    const { body } = spec;
    const { bodies, frame, dt } = this.world;
    if (!bodies.has(body)) return;
    const way = subtract(placeAt(spec, frame + 1, dt), bodies.position(body));
    bodies.setVelocity(body, scale(way, 1 / dt));
  }
}
