/** The convex polygon of a body. */
import { atan2, hypot } from "../../../core/math.js";
import type { Path } from "../../../core/problems.js";
import type { Findings } from "../../../core/validate.js";
import { distanceBetween, openRing, signedArea, turn } from "../geometry.js";
import { MAX_HULL_POINTS } from "../schema/shapes.js";
import type { Ring } from "../spec.js";
import { isReadable, MIN_AREA } from "./rings.js";

const MIN_EDGE = 1e-4;
const MIN_RADIUS = 0.01;
/** A corner that bends by less, in radians, lies on a straight side. */
const STRAIGHT = 1e-9;

interface Hull {
  /** Counter-clockwise, with no point on a straight side. */
  readonly vertices: Ring;
  readonly radius: number;
  /** About the origin, per kilogram. */
  readonly inertia: number;
}

export function compileHull(written: Ring, path: Path, findings: Findings): Hull | undefined {
  if (!isReadable(written)) return undefined;
  const open = openRing(written);
  const ring = signedArea(open) < 0 ? open.toReversed() : open;
  const fault = hullFault(ring);
  if (fault) {
    findings.error(path, fault);
    return undefined;
  }
  const vertices = ring.filter((_, index) => bendAt(ring, index) > STRAIGHT);
  // I = m·Σ cᵢ(vᵢ·vᵢ + vᵢ·vᵢ₊₁ + vᵢ₊₁·vᵢ₊₁) / (6·Σ cᵢ), with cᵢ = vᵢ × vᵢ₊₁.
  let moment = 0;
  vertices.forEach(([ax, ay], index) => {
    const [bx, by] = vertices[(index + 1) % vertices.length];
    const cross = ax * by - ay * bx;
    moment += cross * (ax * ax + ay * ay + ax * bx + ay * by + bx * bx + by * by);
    if (cross < 0) findings.warn(path, "the centre of mass, [0, 0], lies outside the polygon");
  });
  return { vertices, radius: radiusOf(vertices), inertia: moment / (12 * signedArea(vertices)) };
}

function radiusOf(ring: Ring): number {
  return Math.max(...ring.map(([x, y]) => hypot(x, y)));
}

/** The angle by which the ring turns left at one of its points. */
function bendAt(ring: Ring, index: number): number {
  const [a, b, c] = [ring.length - 1, 0, 1].map((step) => ring[(index + step) % ring.length]);
  return atan2(turn(a, b, c), (b[0] - a[0]) * (c[0] - b[0]) + (b[1] - a[1]) * (c[1] - b[1]));
}

function hullFault(ring: Ring): string | undefined {
  if (ring.length < 3 || ring.length > MAX_HULL_POINTS) {
    return `found ${ring.length} points; expected 3 to ${MAX_HULL_POINTS}`;
  }
  const crowded = ring.find(
    (point, i) => distanceBetween(point, ring[(i + 1) % ring.length]) < MIN_EDGE,
  );
  if (crowded)
    return `two points meet at [${crowded.join(", ")}]; expected at least ${MIN_EDGE} m between them`;
  const bends = ring.map((_, index) => bendAt(ring, index));
  const dent = bends.findIndex((bend) => bend < -STRAIGHT);
  if (dent >= 0) return `bends inwards at [${ring[dent].join(", ")}]; expected a convex polygon`;
  if (signedArea(ring) < MIN_AREA) return `encloses no area; expected at least ${MIN_AREA} m²`;
  if (bends.reduce((sum, bend) => sum + bend) > 3 * Math.PI)
    return "crosses itself; expected a convex polygon";
  const radius = radiusOf(ring);
  if (radius < MIN_RADIUS)
    return `found a radius of ${radius} m; expected at least ${MIN_RADIUS} m`;
  return undefined;
}
