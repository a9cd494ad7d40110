/** Seeded variety in where vehicles start, so that a learning agent cannot memorise one run. */
import { clamp, cos, hypot, sin } from "../../../core/math.js";
import { Random } from "../../../core/random.js";
import { hookPose } from "../compile/hooks.js";
import { wrapAngle } from "../geometry.js";
import type { ArenaSpec, Pose } from "../spec.js";
import type { Walls } from "../walls.js";

export class Jitter {
  /** The vehicles' bodies. A scene that has none, and declares no jitter, varies all its bodies. */
  private readonly varied: number[];
  /** How far each of those can move without meeting a wall, or a body that moves as far towards it. */
  private readonly room: number[];

  constructor(
    private readonly spec: ArenaSpec,
    private readonly walls: Walls,
  ) {
    const hooks = spec.tethers.filter(({ cable }) => cable).length;
    const authored = spec.bodies.slice(0, spec.bodies.length - hooks);
    const isAll = spec.vehicles.length === 0 && !spec.jitter.enabled;
    this.varied = isAll ? [...authored.keys()] : spec.vehicles.map(({ body }) => body);
    this.room = this.varied.map((body) => {
      const { start, radius } = spec.bodies[body];
      let room = walls.distance([start.x, start.y]) - radius;
      authored.forEach((other, index) => {
        const gap = hypot(other.start.x - start.x, other.start.y - start.y) - radius - other.radius;
        if (index !== body) room = Math.min(room, gap / 2);
      });
      return clamp(room, 0, spec.jitter.position);
    });
  }

  /** The start poses of the vehicles and their hooks, by body index. */
  poses(seed: number): Map<number, Pose> {
    const { spec } = this;
    const random = new Random(seed);
    const poses = new Map<number, Pose>();
    this.varied.forEach((body, index) => {
      const { start } = spec.bodies[body];
      // The square root makes it uniform over the disc.
      const distance = this.room[index] * Math.sqrt(random.uniform());
      const direction = 2 * Math.PI * random.uniform();
      poses.set(body, {
        ...start,
        x: start.x + distance * cos(direction),
        y: start.y + distance * sin(direction),
        angle: wrapAngle(start.angle + spec.jitter.angle * (2 * random.uniform() - 1)),
      });
    });
    for (const tow of spec.tethers) {
      const vehicle = tow.hangsFrom < 0 ? undefined : poses.get(spec.tethers[tow.hangsFrom].a);
      if (vehicle) poses.set(tow.a, hookPose(spec, tow, vehicle, this.walls));
    }
    return poses;
  }
}
