/** What the tests of characters share. */
import { points, times } from "../support/numbers.js";
import { box } from "./support.js";

/** The height of the centre of a character that stands at y = 0. */
export const STANDING = 0.92;
export const FIXED = { type: "fixed" };

/** A box as each sort of shape: the first is worked out exactly, and the others by the solver. */
export const AS = {
  box,
  hull: (x, y, z) => ({
    kind: "hull",
    points: times(8, (i) => [x, y, z].map((side, axis) => side * (((i >> axis) & 1) - 0.5))),
  }),
  mesh: (x, y, z) => ({
    kind: "mesh",
    vertices: AS.hull(x, y, z).points,
    triangles: points("0,2,3 0,3,1 4,5,7 4,7,6 0,1,5 0,5,4 2,6,7 2,7,3 0,4,6 0,6,2 1,3,7 1,7,5"),
  }),
};

export function walker(world, position, velocity = [0, 0, 0], description = {}) {
  const handle = world.characters.create({ position, ...description });
  world.step();
  world.characters.move(handle, { velocity });
  return {
    handle,
    state: () => world.characters.state(handle),
    move: (input) => world.characters.move(handle, input),
  };
}
