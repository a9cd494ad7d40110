/**
 * XPBD (Macklin, Müller and Chentanez, 2016), four constraints at once. With C = |a − b| − rest,
 * inverse masses w, and α̃ = compliance/h²,
 *
 *   Δλ = (−C − α̃·λ) / (wa + wb + α̃),   a += wa·Δλ·n,   b −= wb·Δλ·n.
 */
import { Floats, Mask } from "../wide/lanes";
import { Links } from "./cloth";
import { allW, allX, allY, allZ, nonzero, norm, withoutW, ws, xs, ys, zs } from "./vectors";

function project(first: usize, second: usize, a: v128, b: v128, scale: Floats): void {
  const change = withoutW(a - b) * scale;
  v128.store(first, a + change * allW(a));
  v128.store(second, b - change * allW(b));
}

/** `carried` is empty in a substep's first pass, in which λ starts from 0. */
export function solveLinks(links: Links, positions: usize, carried: Mask): void {
  const first = changetype<usize>(links) + offsetof<Links>("first");
  const second = changetype<usize>(links) + offsetof<Links>("second");
  const i0 = positions + load<u32>(first, 0);
  const i1 = positions + load<u32>(first, 4);
  const i2 = positions + load<u32>(first, 8);
  const i3 = positions + load<u32>(first, 12);
  const j0 = positions + load<u32>(second, 0);
  const j1 = positions + load<u32>(second, 4);
  const j2 = positions + load<u32>(second, 8);
  const j3 = positions + load<u32>(second, 12);
  const a0 = v128.load(i0);
  const a1 = v128.load(i1);
  const a2 = v128.load(i2);
  const a3 = v128.load(i3);
  const b0 = v128.load(j0);
  const b1 = v128.load(j1);
  const b2 = v128.load(j2);
  const b3 = v128.load(j3);
  const d0 = a0 - b0;
  const d1 = a1 - b1;
  const d2 = a2 - b2;
  const d3 = a3 - b3;
  const length = norm(xs(d0, d1, d2, d3), ys(d0, d1, d2, d3), zs(d0, d1, d2, d3));
  const invMass = ws(a0 + b0, a1 + b1, a2 + b2, a3 + b3);
  const lambda = links.lambda & carried;
  const error = links.rest - length - links.softness * lambda;
  // One division gives Δλ / length. Two pins, or two particles in one place, get nothing.
  const divisor = (invMass + links.softness) * length;
  const scale = (error / nonzero(divisor)) & (divisor > f32x4.splat(0));
  links.lambda = lambda + scale * length;
  project(i0, j0, a0, b0, allX(scale));
  project(i1, j1, a1, b1, allY(scale));
  project(i2, j2, a2, b2, allZ(scale));
  project(i3, j3, a3, b3, allW(scale));
}
