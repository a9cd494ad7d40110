import { Vector2 } from "three";
import type { ArenaInspection, ArenaSpec } from "worldfork/arena";
import type { Drawing } from "../../../render/content.js";
import type { Lines } from "../../../render/lines.js";
import type { Pair } from "../../../render/models/shapes.js";
import { SIGNALS } from "../../../render/theme.js";
import { circleOutline } from "../models/props/cargo.js";
import type { Figure } from "./figures.js";

/** A surface this near is a contact about to happen, in metres. */
const NEAR = 0.3;
const NORMAL_LENGTH = 1.4;
const CIRCLE = circleOutline(24);

/** Draws a body's collision shape at a pose. */
export function traceHull(
  { vertices, radius }: Pick<ArenaSpec["bodies"][number], "vertices" | "radius">,
  { x, y, angle }: { x: number; y: number; angle: number },
  z: number,
  lines: Lines,
): void {
  const outline = vertices.length > 0 ? vertices : CIRCLE;
  const size = vertices.length > 0 ? 1 : radius;
  const cos = size * Math.cos(angle);
  const sin = size * Math.sin(angle);
  for (let i = 0; i < outline.length; i++) {
    const a = outline[i];
    const b = outline[(i + 1) % outline.length];
    lines.segment(
      x + a[0] * cos - a[1] * sin,
      y + a[0] * sin + a[1] * cos,
      z,
      x + b[0] * cos - b[1] * sin,
      y + b[0] * sin + b[1] * cos,
      z,
    );
  }
}

/** Collision shapes, and the normals of the walls and bodies that are close to them. */
export class Hulls {
  private readonly edges: (readonly [Pair, Pair])[];
  private readonly normal = new Vector2();

  constructor(
    private readonly spec: ArenaSpec,
    private readonly figures: readonly Figure[],
  ) {
    this.edges = [spec.boundary, ...spec.holes].flatMap((ring) =>
      ring.map((point, i) => [point, ring[(i + 1) % ring.length]] as const),
    );
  }

  draw(world: ArenaInspection, drawing: Drawing): void {
    const { spec, figures, normal } = this;
    for (let body = 0; body < figures.length; body++) {
      if (!figures[body].visible) continue;
      const pose = world.bodies[body];
      drawing.lines.pen(SIGNALS.chosen, 1, 0.7);
      traceHull(spec.bodies[body], pose, figures[body].height, drawing.lines);
      for (let i = 0; i < this.edges.length; i++) {
        const a = this.edges[i][0];
        const b = this.edges[i][1];
        const dx = b[0] - a[0];
        const dy = b[1] - a[1];
        const along = ((pose.x - a[0]) * dx + (pose.y - a[1]) * dy) / (dx * dx + dy * dy);
        const share = Math.min(1, Math.max(0, along));
        normal.set(pose.x - a[0] - share * dx, pose.y - a[1] - share * dy);
        this.markIfNear(world, body, -1, drawing);
      }
      for (let other = 0; other < body; other++) {
        normal.set(pose.x - world.bodies[other].x, pose.y - world.bodies[other].y);
        if (figures[other].visible) this.markIfNear(world, body, other, drawing);
      }
    }
  }

  /** `normal` runs to the body's centre from that of `other`, or from a wall if `other` is −1. */
  private markIfNear(world: ArenaInspection, body: number, other: number, drawing: Drawing): void {
    const { normal, spec } = this;
    const distance = normal.length();
    if (distance > spec.bodies[body].radius + (other < 0 ? 0 : spec.bodies[other].radius) + NEAR)
      return;
    normal.normalize();
    const own = this.extent(world, body, -1);
    if (distance - own - (other < 0 ? 0 : this.extent(world, other, 1)) > NEAR) return;
    const { x, y } = world.bodies[body];
    drawing.lines.pen(SIGNALS.contact, 2);
    drawing.lines.arrow(
      x - own * normal.x,
      y - own * normal.y,
      this.figures[body].height,
      NORMAL_LENGTH * normal.x,
      NORMAL_LENGTH * normal.y,
      0,
      9 / drawing.pixelsPerMetre,
    );
  }

  /** How far a body reaches from its centre, along `normal` or against it. */
  private extent(world: ArenaInspection, body: number, sign: 1 | -1): number {
    const { vertices, radius } = this.spec.bodies[body];
    const heading = this.normal.angle() - world.bodies[body].angle;
    let reach = vertices.length > 0 ? 0 : radius;
    for (let i = 0; i < vertices.length; i++) {
      reach = Math.max(
        reach,
        sign * (vertices[i][0] * Math.cos(heading) + vertices[i][1] * Math.sin(heading)),
      );
    }
    return reach;
  }
}
