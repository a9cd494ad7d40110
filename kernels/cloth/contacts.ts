/** Keeps particles out of colliders. Their poses are for the step's end, `timeLeft` from now. */
import { any, Floats, Ints, splat, where, zero } from "../wide/lanes";
import { max, min } from "../wide/math";
import { Cloth, Solid, Tangents } from "./cloth";
import {
  allX,
  allY,
  allZ,
  at0,
  at1,
  at2,
  at3,
  nonzero,
  norm,
  scatter,
  ws,
  xs,
  ys,
  zs,
} from "./vectors";

/** Lifts four particles by `depth` along n. Friction undoes up to μ·depth of their slip. */
function resolve(
  cloth: Cloth,
  particles: Ints,
  depth: Floats,
  nx: Floats,
  ny: Floats,
  nz: Floats,
  vx: Floats,
  vy: Floats,
  vz: Floats,
): void {
  const p = cloth.positions;
  const m0 = at0(p, particles) - at0(cloth.previous, particles);
  const m1 = at1(p, particles) - at1(cloth.previous, particles);
  const m2 = at2(p, particles) - at2(cloth.previous, particles);
  const m3 = at3(p, particles) - at3(cloth.previous, particles);
  const h = splat(cloth.h);
  const mx = xs(m0, m1, m2, m3) - vx * h;
  const my = ys(m0, m1, m2, m3) - vy * h;
  const mz = zs(m0, m1, m2, m3) - vz * h;
  const along = mx * nx + my * ny + mz * nz;
  const tx = mx - along * nx;
  const ty = my - along * ny;
  const tz = mz - along * nz;
  const isFree =
    ws(at0(p, particles), at1(p, particles), at2(p, particles), at3(p, particles)) > zero();
  const lift = depth & (depth > zero()) & isFree;
  const stick = min(splat(1), (splat(cloth.friction) * lift) / nonzero(norm(tx, ty, tz)));
  scatter(p, particles, lift * nx - stick * tx, lift * ny - stick * ty, lift * nz - stick * tz);
}

function along(axis: v128, x: Floats, y: Floats, z: Floats): Floats {
  return allX(axis) * x + allY(axis) * y + allZ(axis) * z;
}

/** How far a value lies outside a range; negative inside it. */
function beyond(value: Floats, low: Floats, high: Floats): Floats {
  return max(low - value, value - high);
}

/** −1 or 1, for the range's nearer end. */
function side(value: Floats, low: Floats, high: Floats): Floats {
  return where(low - value > value - high, splat(-1), splat(1));
}

function positive(value: Floats): Floats {
  return max(value, zero());
}

export function collideSolid(cloth: Cloth, solid: Solid, timeLeft: f32): void {
  const center = solid.center - solid.velocity * splat(timeLeft);
  const reach = splat(solid.radius + cloth.thickness);
  const low = solid.low;
  const high = solid.high;
  for (let offset = 0; offset < cloth.bytes; offset += 64) {
    const address = cloth.positions + offset;
    const r0 = v128.load(address, 0) - center;
    const r1 = v128.load(address, 16) - center;
    const r2 = v128.load(address, 32) - center;
    const r3 = v128.load(address, 48) - center;
    const rx = xs(r0, r1, r2, r3);
    const ry = ys(r0, r1, r2, r3);
    const rz = zs(r0, r1, r2, r3);
    const x = along(solid.axisX, rx, ry, rz);
    const y = along(solid.axisY, rx, ry, rz);
    const z = along(solid.axisZ, rx, ry, rz);
    // The signed distance to a box: to its nearest point outside, and to its nearest face inside.
    const bx = beyond(x, allX(low), allX(high));
    const by = beyond(y, allY(low), allY(high));
    const bz = beyond(z, allZ(low), allZ(high));
    const faceDistance = max(bx, max(by, bz));
    if (!any(faceDistance < reach)) continue;
    const outside = norm(positive(bx), positive(by), positive(bz));
    const isOut = outside > zero();
    const depth = reach - where(isOut, outside, faceDistance);
    if (!any(depth > zero())) continue;

    const byY = by >= faceDistance;
    const byX = (bx >= faceDistance) & ~byY;
    const inverse = splat(1) / nonzero(outside);
    const lx =
      side(x, allX(low), allX(high)) * where(isOut, positive(bx) * inverse, splat(1) & byX);
    const ly =
      side(y, allY(low), allY(high)) * where(isOut, positive(by) * inverse, splat(1) & byY);
    const lz =
      side(z, allZ(low), allZ(high)) *
      where(isOut, positive(bz) * inverse, splat(1) & ~(byX | byY));
    const spin = solid.spin;
    resolve(
      cloth,
      i32x4.add(i32x4.splat(offset), i32x4(0, 16, 32, 48)),
      depth,
      allX(solid.axisX) * lx + allX(solid.axisY) * ly + allX(solid.axisZ) * lz,
      allY(solid.axisX) * lx + allY(solid.axisY) * ly + allY(solid.axisZ) * lz,
      allZ(solid.axisX) * lx + allZ(solid.axisY) * ly + allZ(solid.axisZ) * lz,
      allX(solid.velocity) + allY(spin) * rz - allZ(spin) * ry,
      allY(solid.velocity) + allZ(spin) * rx - allX(spin) * rz,
      allZ(solid.velocity) + allX(spin) * ry - allY(spin) * rx,
    );
  }
}

export function collideTangents(cloth: Cloth, planes: Tangents, timeLeft: f32): void {
  const p0 = at0(cloth.positions, planes.particles);
  const p1 = at1(cloth.positions, planes.particles);
  const p2 = at2(cloth.positions, planes.particles);
  const p3 = at3(cloth.positions, planes.particles);
  const height =
    planes.nx * (xs(p0, p1, p2, p3) + planes.vx * splat(timeLeft)) +
    planes.ny * (ys(p0, p1, p2, p3) + planes.vy * splat(timeLeft)) +
    planes.nz * (zs(p0, p1, p2, p3) + planes.vz * splat(timeLeft));
  const depth = planes.offset + splat(cloth.thickness) - height;
  if (!any(depth > zero())) return;
  resolve(
    cloth,
    planes.particles,
    depth,
    planes.nx,
    planes.ny,
    planes.nz,
    planes.vx,
    planes.vy,
    planes.vz,
  );
}
