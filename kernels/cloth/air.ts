import { splat } from "../wide/lanes";
import { Cloth, Triangles } from "./cloth";
import { at0, at1, at2, at3, nonzero, norm, scatter, xs, ys, zs } from "./vectors";

/**
 * Quadratic drag on four triangles, added to their corners as momentum. It is implicit, Δv = −v·k/(1 + k)
 * with k = drag·|v|, so that no wind can make the lightest cloth overshoot.
 */
export function applyAirDrag(cloth: Cloth, triangles: Triangles): void {
  const p = cloth.positions;
  const v = cloth.velocities;
  const a = triangles.a;
  const b = triangles.b;
  const c = triangles.c;
  const e0 = at0(p, b) - at0(p, a);
  const e1 = at1(p, b) - at1(p, a);
  const e2 = at2(p, b) - at2(p, a);
  const e3 = at3(p, b) - at3(p, a);
  const f0 = at0(p, c) - at0(p, a);
  const f1 = at1(p, c) - at1(p, a);
  const f2 = at2(p, c) - at2(p, a);
  const f3 = at3(p, c) - at3(p, a);
  const nx = ys(e0, e1, e2, e3) * zs(f0, f1, f2, f3) - zs(e0, e1, e2, e3) * ys(f0, f1, f2, f3);
  const ny = zs(e0, e1, e2, e3) * xs(f0, f1, f2, f3) - xs(e0, e1, e2, e3) * zs(f0, f1, f2, f3);
  const nz = xs(e0, e1, e2, e3) * ys(f0, f1, f2, f3) - ys(e0, e1, e2, e3) * xs(f0, f1, f2, f3);

  const third = splat(1.0 / 3);
  const u0 = (at0(v, a) + at0(v, b) + at0(v, c)) * third - cloth.wind;
  const u1 = (at1(v, a) + at1(v, b) + at1(v, c)) * third - cloth.wind;
  const u2 = (at2(v, a) + at2(v, b) + at2(v, c)) * third - cloth.wind;
  const u3 = (at3(v, a) + at3(v, b) + at3(v, c)) * third - cloth.wind;
  const ux = xs(u0, u1, u2, u3);
  const uy = ys(u0, u1, u2, u3);
  const uz = zs(u0, u1, u2, u3);

  const speed = norm(ux, uy, uz);
  const across = speed * splat(cloth.drag);
  const along = speed * splat(cloth.skinDrag);
  const scale = -triangles.cornerMass / (splat(1) + across + along);
  const normal =
    (scale * across * (nx * ux + ny * uy + nz * uz)) / nonzero(nx * nx + ny * ny + nz * nz);
  const x = normal * nx + scale * along * ux;
  const y = normal * ny + scale * along * uy;
  const z = normal * nz + scale * along * uz;
  scatter(cloth.previous, a, x, y, z);
  scatter(cloth.previous, b, x, y, z);
  scatter(cloth.previous, c, x, y, z);
}
