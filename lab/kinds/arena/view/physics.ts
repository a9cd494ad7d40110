import { MathUtils, Vector3 } from "three";
import type { ArenaInspection, ArenaScene, ArenaSpec } from "worldfork/arena";
import type { Drawing } from "../../../render/content.js";
import { SIGNALS } from "../../../render/theme.js";
import type { LegendEntry, Reading } from "../../../render/view.js";
import type { Figure } from "./figures.js";
import { Hulls } from "./hulls.js";
import { anchorOf, isTied } from "./links.js";

/** Arrows show where a velocity leads in this time, and what a force does to a body's speed in it. */
const SECONDS = 0.35;
const MAX_ARROW = 12;

export const PHYSICS_LEGEND: readonly LegendEntry[] = [
  ["physics", "Velocity", SIGNALS.velocity],
  ["physics", "Gravity and wells", SIGNALS.force],
  ["physics", "Contact normal", SIGNALS.contact],
  ["physics", "Tether force", SIGNALS.carrying],
];

/** The acceleration by gravity and wells. */
function fieldAt(spec: ArenaSpec, x: number, y: number, out: Vector3): Vector3 {
  out.set(0, -spec.downwardGravity, 0);
  for (let i = 0; i < spec.wells.length; i++) {
    const { position, strength, softening } = spec.wells[i];
    const dx = position[0] - x;
    const dy = position[1] - y;
    const pull = strength / (dx * dx + dy * dy + softening * softening) ** 1.5;
    out.x += dx * pull;
    out.y += dy * pull;
  }
  return out;
}

/** The force of a tied tether on its first body: k·(ℓ − L) + c·w along its line. */
function tetherForce(
  spec: ArenaSpec,
  world: ArenaInspection,
  index: number,
  out: Vector3,
): Vector3 {
  const { stiffness, damping, cable } = spec.tethers[index];
  const { a, b, restLength } = world.tethers[index];
  const from = world.bodies[a];
  const to = world.bodies[b];
  anchorOf(spec, world, index, out);
  const vx = to.vx - from.vx + from.omega * (out.y - from.y);
  const vy = to.vy - from.vy - from.omega * (out.x - from.x);
  const length = out.set(to.x - out.x, to.y - out.y, 0).length();
  out.normalize();
  const tension = stiffness * (length - restLength) + damping * (vx * out.x + vy * out.y);
  return out.multiplyScalar(cable ? Math.max(0, tension) : tension);
}

/** The physics layer and the inspector's figures, worked out from a frame alone. */
export class Physics {
  private readonly hulls: Hulls;
  private readonly vector = new Vector3();

  constructor(
    private readonly scene: ArenaScene,
    private readonly figures: readonly Figure[],
  ) {
    this.hulls = new Hulls(scene.spec, figures);
  }

  update(world: ArenaInspection, drawing: Drawing): void {
    if (!drawing.layers.physics) return;
    const { spec } = this.scene;
    const { vector } = this;
    this.hulls.draw(world, drawing);
    for (let body = 0; body < spec.bodies.length; body++) {
      const { x, y, vx, vy } = world.bodies[body];
      vector.set(vx, vy, 0);
      this.arrow(world, body, SIGNALS.velocity, drawing);
      fieldAt(spec, x, y, vector);
      this.arrow(world, body, SIGNALS.force, drawing);
    }
    for (let i = 0; i < spec.tethers.length; i++) {
      if (!isTied(world, i)) continue;
      const { a, b } = world.tethers[i];
      const mass = Math.max(spec.bodies[a].mass, spec.bodies[b].mass);
      tetherForce(spec, world, i, vector).divideScalar(mass);
      this.arrow(world, a, SIGNALS.carrying, drawing);
      vector.negate();
      this.arrow(world, b, SIGNALS.carrying, drawing);
    }
  }

  readings(world: ArenaInspection, body: number): Reading[] {
    const { spec, walls } = this.scene;
    const { x, y, vx, vy, angle, omega } = world.bodies[body];
    const { mass } = spec.bodies[body];
    const rows: Reading[] = [
      ["Position x", x, "m"],
      ["Position y", y, "m"],
      ["Speed", Math.hypot(vx, vy), "m/s"],
      ["Heading", MathUtils.radToDeg(angle), "°"],
      ["Spin", omega, "rad/s"],
      ["Mass", mass, "kg"],
      ["Gravity and wells", mass * fieldAt(spec, x, y, this.vector).length(), "N"],
      ["Centre to wall", walls.distance([x, y]), "m"],
    ];
    const ties = world.tethers.flatMap(({ a, b }, i) =>
      isTied(world, i) && (a === body || b === body)
        ? tetherForce(spec, world, i, this.vector).length()
        : [],
    );
    if (ties.length > 0) rows.push(["Tether force", Math.max(...ties), "N"]);
    return rows;
  }

  /** Draws `vector` from a body's centre. */
  private arrow(world: ArenaInspection, body: number, color: number, drawing: Drawing): void {
    const { visible, height } = this.figures[body];
    const { x, y } = world.bodies[body];
    const scale = Math.min(SECONDS, MAX_ARROW / this.vector.length());
    if (!visible) return;
    const head = 9 / drawing.pixelsPerMetre;
    drawing.lines
      .pen(color, 2)
      .arrow(x, y, height, scale * this.vector.x, scale * this.vector.y, 0, head);
  }
}
