/** Transposes four vectors (x, y, z, w) into a vector of each component, and the same way back. */
import { Floats } from "../wide/lanes";

function lows(a: v128, b: v128): v128 {
  return v128.shuffle<f32>(a, b, 0, 4, 1, 5);
}

function highs(a: v128, b: v128): v128 {
  return v128.shuffle<f32>(a, b, 2, 6, 3, 7);
}

export function xs(a: v128, b: v128, c: v128, d: v128): Floats {
  return v128.shuffle<f32>(lows(a, b), lows(c, d), 0, 1, 4, 5);
}

export function ys(a: v128, b: v128, c: v128, d: v128): Floats {
  return v128.shuffle<f32>(lows(a, b), lows(c, d), 2, 3, 6, 7);
}

export function zs(a: v128, b: v128, c: v128, d: v128): Floats {
  return v128.shuffle<f32>(highs(a, b), highs(c, d), 0, 1, 4, 5);
}

export function ws(a: v128, b: v128, c: v128, d: v128): Floats {
  return v128.shuffle<f32>(highs(a, b), highs(c, d), 2, 3, 6, 7);
}

/** One component of one vector, in every lane. */
export function allX(a: v128): Floats {
  return v128.shuffle<f32>(a, a, 0, 0, 0, 0);
}

export function allY(a: v128): Floats {
  return v128.shuffle<f32>(a, a, 1, 1, 1, 1);
}

export function allZ(a: v128): Floats {
  return v128.shuffle<f32>(a, a, 2, 2, 2, 2);
}

export function allW(a: v128): Floats {
  return v128.shuffle<f32>(a, a, 3, 3, 3, 3);
}

export function withoutW(a: v128): v128 {
  return a & i32x4(-1, -1, -1, 0);
}

export function norm(x: Floats, y: Floats, z: Floats): Floats {
  return f32x4.sqrt(x * x + y * y + z * z);
}

/** Keeps a divisor from 0. */
export function nonzero(value: Floats): Floats {
  return f32x4.pmax(value, f32x4.splat(1e-20));
}

/** The vector that lane 0, 1, 2 or 3 of `offsets` points to. */
export function at0(list: usize, offsets: v128): v128 {
  return v128.load(list + i32x4.extract_lane(offsets, 0));
}

export function at1(list: usize, offsets: v128): v128 {
  return v128.load(list + i32x4.extract_lane(offsets, 1));
}

export function at2(list: usize, offsets: v128): v128 {
  return v128.load(list + i32x4.extract_lane(offsets, 2));
}

export function at3(list: usize, offsets: v128): v128 {
  return v128.load(list + i32x4.extract_lane(offsets, 3));
}

function addTo(address: usize, change: v128): void {
  v128.store(address, v128.load(address) + change);
}

/** Adds (x, y, z, 0) of each lane to the vector that it points to. Lanes may point to the same one. */
export function scatter(list: usize, offsets: v128, x: Floats, y: Floats, z: Floats): void {
  const w = f32x4.splat(0);
  addTo(list + i32x4.extract_lane(offsets, 0), xs(x, y, z, w));
  addTo(list + i32x4.extract_lane(offsets, 1), ys(x, y, z, w));
  addTo(list + i32x4.extract_lane(offsets, 2), zs(x, y, z, w));
  addTo(list + i32x4.extract_lane(offsets, 3), ws(x, y, z, w));
}
