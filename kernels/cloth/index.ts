/** The cloth kernel: one step of one cloth, in small substeps (Macklin and others, 2019). */
import { ints, splat, where, zero } from "../wide/lanes";
import { blow } from "./air";
import { Cloth } from "./cloth";
import { collideSolid, collideTangents } from "./contacts";
import { solveLinks } from "./links";
import { allW, withoutW } from "./vectors";

/** A pin keeps the velocity that the host gave it. */
function predict(cloth: Cloth): void {
  const h = splat(cloth.h);
  const fall = cloth.gravity * h;
  const keep = splat(cloth.keep);
  for (let offset = 0; offset < cloth.bytes; offset += 16) {
    const position = v128.load(cloth.positions + offset);
    const velocity = v128.load(cloth.velocities + offset);
    const weight = allW(position);
    const pushed = (velocity + fall + v128.load(cloth.previous + offset) * weight) * keep;
    v128.store(cloth.previous + offset, position);
    v128.store(cloth.positions + offset, position + where(weight > zero(), pushed, velocity) * h);
  }
}

function finish(cloth: Cloth): void {
  const rate = splat(1 / cloth.h);
  for (let offset = 0; offset < cloth.bytes; offset += 16) {
    const position = v128.load(cloth.positions + offset);
    const velocity = withoutW(position - v128.load(cloth.previous + offset)) * rate;
    const held = v128.load(cloth.velocities + offset);
    v128.store(cloth.velocities + offset, where(allW(position) > zero(), velocity, held));
    v128.store(cloth.previous + offset, zero());
  }
}

function solvePass(cloth: Cloth, pass: i32): void {
  const links = cloth.links;
  const positions = cloth.positions;
  const carried = ints(pass > 0 ? -1 : 0);
  for (let i = 0, count = links.length; i < count; i++) solveLinks(links.at(i), positions, carried);
}

export function step(cloth: Cloth): void {
  for (let left = cloth.substeps - 1; left >= 0; left--) {
    for (let i = 0; i < cloth.triangles.length; i++) blow(cloth, cloth.triangles.at(i));
    predict(cloth);
    for (let pass = 0; pass < cloth.iterations; pass++) solvePass(cloth, pass);
    // Last, so that nothing pulls a particle back in.
    const early = <f32>left * cloth.h;
    for (let i = 0; i < cloth.tangents.length; i++)
      collideTangents(cloth, cloth.tangents.at(i), early);
    for (let i = 0; i < cloth.solids.length; i++) collideSolid(cloth, cloth.solids.at(i), early);
    finish(cloth);
  }
}
