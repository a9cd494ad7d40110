/** The cloth kernel: one step of one cloth, in small substeps (Macklin and others, 2019). */
import { ints, splat, where, zero } from "../wide/lanes";
import { applyAirDrag } from "./air";
import { Cloth } from "./cloth";
import { collideSolid, collideTangents } from "./contacts";
import { solveLinks } from "./links";
import { allW, withoutW } from "./vectors";

/** Moves the particles under gravity and air. A pin keeps the velocity that the host gave it. */
function predict(cloth: Cloth): void {
  const h = splat(cloth.h);
  const gravityStep = cloth.gravity * h;
  const decay = splat(cloth.velocityDecay);
  for (let offset = 0; offset < cloth.bytes; offset += 16) {
    const position = v128.load(cloth.positions + offset);
    const velocity = v128.load(cloth.velocities + offset);
    const invMass = allW(position);
    const pushed = (velocity + gravityStep + v128.load(cloth.previous + offset) * invMass) * decay;
    v128.store(cloth.previous + offset, position);
    v128.store(cloth.positions + offset, position + where(invMass > zero(), pushed, velocity) * h);
  }
}

function updateVelocities(cloth: Cloth): void {
  const rate = splat(1 / cloth.h);
  for (let offset = 0; offset < cloth.bytes; offset += 16) {
    const position = v128.load(cloth.positions + offset);
    const velocity = withoutW(position - v128.load(cloth.previous + offset)) * rate;
    const pinned = v128.load(cloth.velocities + offset);
    v128.store(cloth.velocities + offset, where(allW(position) > zero(), velocity, pinned));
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
  for (let substepsLeft = cloth.substeps - 1; substepsLeft >= 0; substepsLeft--) {
    for (let i = 0; i < cloth.triangles.length; i++) applyAirDrag(cloth, cloth.triangles.at(i));
    predict(cloth);
    for (let pass = 0; pass < cloth.iterations; pass++) solvePass(cloth, pass);
    // Last, so that nothing pulls a particle back in.
    const timeLeft = <f32>substepsLeft * cloth.h;
    for (let i = 0; i < cloth.tangents.length; i++)
      collideTangents(cloth, cloth.tangents.at(i), timeLeft);
    for (let i = 0; i < cloth.solids.length; i++) collideSolid(cloth, cloth.solids.at(i), timeLeft);
    updateVelocities(cloth);
  }
}
