/**
 * What the host lays out for one step of one cloth. A particle is one vector: x, y, z and, among the
 * positions, its inverse mass, which is 0 for a pin. Indices are byte offsets into those lists.
 * Work comes in fours, one per lane; a spare particle with no inverse mass fills the gaps.
 */
import { Floats, Ints } from "../wide/lanes";
import { List } from "../wide/list";

/** Four distance constraints of one colour, so that no two share a particle. */
@unmanaged
export class Links {
  first: Ints;
  second: Ints;
  rest: Floats;
  /** α̃ = compliance/h². */
  softness: Floats;
  lambda: Floats;
}

@unmanaged
export class Triangles {
  a: Ints;
  b: Ints;
  c: Ints;
  /** A third of each one's mass. */
  cornerMass: Floats;
}

/** A box with rounded edges, at the end of the step. Spheres, capsules and planes are special cases. */
@unmanaged
export class Solid {
  center: Floats;
  axisX: Floats;
  axisY: Floats;
  axisZ: Floats;
  /** The corners, in its own axes. */
  low: Floats;
  high: Floats;
  velocity: Floats;
  spin: Floats;
  radius: f32;
}

/** For four particles, the planes n·x = offset that touch a collider of any other shape. */
@unmanaged
export class Tangents {
  particles: Ints;
  nx: Floats;
  ny: Floats;
  nz: Floats;
  offset: Floats;
  vx: Floats;
  vy: Floats;
  vz: Floats;
}

@unmanaged
export class Cloth {
  gravity: Floats;
  wind: Floats;
  /** One substep, s. */
  h: f32;
  /** The fraction of its velocity that damping leaves a particle in a substep. */
  velocityDecay: f32;
  /** ½·ρ·C·h / (mass per area), across the cloth and along it. */
  drag: f32;
  skinDrag: f32;
  thickness: f32;
  friction: f32;
  substeps: i32;
  iterations: i32;
  /** Of each list of particles: a multiple of four vectors. */
  bytes: i32;
  positions: usize;
  velocities: usize;
  /** Where the particles were before this substep; between substeps, the sums of the air's pushes. */
  previous: usize;
  links: List<Links>;
  triangles: List<Triangles>;
  solids: List<Solid>;
  tangents: List<Tangents>;
}
