import { checkInteger, outputArray } from "../../../core/arguments.js";
import { checkVector, describe, documented, fault } from "../fields.js";
import {
  add,
  distance,
  length,
  rotate,
  scale,
  subtract,
  toLocal,
  toWorld,
  unitQuat,
  type Vec3,
  vectorAt,
} from "../vector.js";
import { Collection } from "../world/collection.js";
import type { Body, Handle } from "../world/handles.js";
import { ALL_LAYERS, maskOf } from "../world/layers.js";
import { clone } from "../world/plain.js";
import type { Entry, Table } from "../world/table.js";
import type { World } from "../world/world.js";
import {
  type ClothCollider,
  type ClothDescription,
  type ClothSettings,
  clothCollidersField,
  clothSchema,
  MAX_PARTICLES,
  type PinTarget,
  pinSchema,
} from "./schema.js";
import { ClothSolver, PARTICLE } from "./solver.js";
import { surroundingsOf } from "./surroundings.js";
import { type ClothShape, edgeOf, normalsOf, type Weave, weave } from "./weave.js";

export type Cloth = Handle<"cloth">;

const CLOTH = documented("The cloth", "spatial-features.md#cloth", "INVALID_CLOTH");
const PIN = documented("The pin", "spatial-features.md#cloth");
/** Positions are float32, too coarse far from their origin: it moves once the cloth is this far away, m. */
const MAX_DRIFT = 8;
const MAX_WIND = 1000;
/** A lighter vertex counts as massless: its inverse mass would be too large for float32 sums, kg. */
const LEAST_MASS = 1e-12;

export interface ClothSpec extends Readonly<ClothSettings> {
  readonly mask: number;
}

/** `point` is within the body, or else in the world. */
interface Pin {
  readonly vertex: number;
  readonly body: Body | null;
  readonly point: Vec3;
}

export interface ClothState {
  origin: Vec3;
  /** From the origin, as the solver has them. */
  readonly positions: Float32Array;
  readonly velocities: Float32Array;
  pins: Pin[];
  wind: Vec3;
  colliders: ClothSettings["colliders"];
}

type ClothEntry = Entry<Cloth, ClothSpec, ClothState>;

const solvers = new WeakMap<ClothSpec, ClothSolver>();

function checkedWeave(settings: ClothSettings): Weave {
  if (settings.shape.kind === "mesh" && settings.shape.vertices.length > MAX_PARTICLES) {
    const message = `found ${settings.shape.vertices.length}; the limit is ${MAX_PARTICLES}`;
    throw fault({ ...CLOTH, code: "LIMIT_EXCEEDED" }, ["shape", "vertices"], message);
  }
  const woven = weave(settings);
  const stray = woven.masses.findIndex((mass) => mass < LEAST_MASS);
  if (stray >= 0)
    throw fault(CLOTH, ["shape", "vertices", stray], "it is in no triangle that has an area");
  return woven;
}

function pinnedVertices(
  mesh: ClothShape,
  { vertices = [], edge }: ClothSettings["pins"][number],
  at: number,
): number[] {
  const { length: count } = mesh.vertices;
  const stray = vertices.findIndex((vertex) => vertex >= count);
  if (stray >= 0) {
    const message = `found ${vertices[stray]}; expected an index below ${count}`;
    throw fault(CLOTH, ["pins", at, "vertices", stray], message);
  }
  const along = edge ? edgeOf(mesh, edge) : [];
  if (along) return [...vertices, ...along];
  const hint =
    'An upright grid has a "top" and a "bottom"; one that lies has a "back" and a "front".';
  const message = `the mesh is flat that way, and has no ${edge} edge`;
  throw fault({ ...CLOTH, hint }, ["pins", at, "edge"], message);
}

const placeOf = (state: ClothState, vertex: number): Vec3 =>
  vectorAt(state.positions, vertex, PARTICLE);

/** Flags, capes and sheets: `world.cloth`. Bodies push them, and feel nothing in return. */
export class Cloths extends Collection<Cloth> {
  /** @internal */
  protected readonly table: Table<Cloth, ClothSpec, ClothState>;

  /** @internal */
  constructor(private readonly world: World) {
    super();
    this.table = world.core.addFeature({
      noun: "cloth",
      afterStep: (entry) => this.step(entry),
    });
  }

  create(description: ClothDescription): Cloth {
    const { core, dt } = this.world;
    const settings = describe(clothSchema, description, CLOTH);
    const woven = checkedWeave(settings);
    const { collides_with: layers = ALL_LAYERS } = settings;
    const mask = maskOf(layers, core.settings.layers, CLOTH, ["collides_with"]);
    const spec = { ...settings, mask };
    const solver = new ClothSolver(woven, spec, dt);
    const positions = new Float32Array(solver.length);
    const velocities = new Float32Array(solver.length);
    const rotation = unitQuat(settings.rotation);
    for (const [vertex, rest] of woven.vertices.entries())
      positions.set(rotate(rotation, rest), PARTICLE * vertex);
    const { position: origin, wind, colliders } = settings;
    const state: ClothState = { origin, positions, velocities, pins: [], wind, colliders };
    const pins = settings.pins.flatMap((pin, at) => {
      if (pin.body !== undefined) core.bodies.get(pin.body, `pins[${at}].body`);
      return pinnedVertices(woven, pin, at).map((vertex) => this.pinOf(state, vertex, pin));
    });
    state.pins = [...new Map(pins.map((pin) => [pin.vertex, pin])).values()];
    solvers.set(spec, solver);
    return this.table.add([origin, woven.vertices.length], spec, state);
  }

  remove(cloth: Cloth): void {
    this.table.delete(this.table.get(cloth).handle);
  }

  /** A copy of its vertices at rest, in its own axes, and of its triangles. */
  mesh(cloth: Cloth): ClothShape {
    const { vertices, triangles } = this.weaveOf(cloth);
    return clone({ vertices, triangles });
  }

  /** [vertex][x, y, z], in the world. */
  positions(cloth: Cloth, out?: Float32Array): Float32Array {
    const { origin, positions } = this.table.get(cloth).state;
    const { length: count } = this.weaveOf(cloth).vertices;
    const values = outputArray<Float32Array>(Float32Array, 3 * count, out);
    for (let vertex = 0; vertex < count; vertex++) {
      for (let axis = 0; axis < 3; axis++)
        values[3 * vertex + axis] = origin[axis] + positions[PARTICLE * vertex + axis];
    }
    return values;
  }

  /** [vertex][x, y, z], at unit length. */
  normals(cloth: Cloth, out?: Float32Array): Float32Array {
    const positions = this.positions(cloth);
    const normals = outputArray<Float32Array>(Float32Array, positions.length, out);
    return normalsOf(positions, this.weaveOf(cloth).triangles, normals);
  }

  /** By what share its most stretched edge is too long. */
  maxStretch(cloth: Cloth): number {
    const { state } = this.table.get(cloth);
    let most = 0;
    for (const { a, b, rest, bends } of this.weaveOf(cloth).colours.flat()) {
      if (!bends) most = Math.max(most, distance(placeOf(state, a), placeOf(state, b)) / rest - 1);
    }
    return most;
  }

  kineticEnergy(cloth: Cloth): number {
    const { velocities } = this.table.get(cloth).state;
    return this.weaveOf(cloth).masses.reduce((sum, mass, vertex) => {
      const [x, y, z] = velocities.subarray(PARTICLE * vertex);
      return sum + (mass * (x * x + y * y + z * z)) / 2;
    }, 0);
  }

  /** Holds a vertex, or moves its pin. A pin on a body lets go when that body is removed. */
  pin(cloth: Cloth, vertex: number, target: PinTarget = {}): void {
    const { state } = this.table.get(cloth);
    checkInteger("vertex", vertex, 0, this.weaveOf(cloth).vertices.length - 1);
    const pin = this.pinOf(state, vertex, describe(pinSchema, target, PIN));
    state.pins = [...state.pins.filter((other) => other.vertex !== vertex), pin];
  }

  /** Frees one vertex, or all. */
  unpin(cloth: Cloth, vertex?: number): void {
    const { state } = this.table.get(cloth);
    if (vertex !== undefined)
      checkInteger("vertex", vertex, 0, this.weaveOf(cloth).vertices.length - 1);
    state.pins = state.pins.filter((pin) => pin.vertex !== (vertex ?? pin.vertex));
  }

  /** The vertices that are held. */
  pinned(cloth: Cloth): number[] {
    return this.table.get(cloth).state.pins.map(({ vertex }) => vertex);
  }

  setWind(cloth: Cloth, wind: Vec3): void {
    const { state } = this.table.get(cloth);
    state.wind = [...checkVector("wind", wind, MAX_WIND)];
  }

  /** Replaces the shapes that only this cloth collides with. */
  setColliders(cloth: Cloth, colliders: readonly ClothCollider[]): void {
    const { state } = this.table.get(cloth);
    state.colliders = describe(clothCollidersField, colliders, CLOTH);
  }

  private solverOf(spec: ClothSpec): ClothSolver {
    const solver = solvers.get(spec) ?? new ClothSolver(weave(spec), spec, this.world.dt);
    solvers.set(spec, solver);
    return solver;
  }

  private weaveOf(cloth: Cloth): Weave {
    return this.solverOf(this.table.get(cloth).spec).weave;
  }

  private pinOf(state: ClothState, vertex: number, { body, position }: PinTarget): Pin {
    const point = position ?? add(state.origin, placeOf(state, vertex));
    if (body === undefined) return { vertex, body: null, point };
    return { vertex, body, point: toLocal(this.world.bodies.pose(body), point) };
  }

  private step({ spec, state }: ClothEntry): void {
    const { bodies, dt } = this.world;
    const solver = this.solverOf(spec);
    const { masses } = solver.weave;
    const { positions, velocities } = state;
    const drift = placeOf(state, 0);
    if (length(drift) > MAX_DRIFT + length(solver.weave.vertices[0])) {
      state.origin = add(state.origin, drift);
      for (const vertex of masses.keys())
        positions.set(subtract(placeOf(state, vertex), drift), PARTICLE * vertex);
    }
    for (let vertex = 0; vertex < masses.length; vertex++)
      positions[PARTICLE * vertex + 3] = 1 / masses[vertex];
    state.pins = state.pins.filter(({ body }) => body === null || bodies.has(body));
    const targets = state.pins.map(({ vertex, body, point }) => {
      const inWorld = body === null ? point : toWorld(bodies.pose(body), point);
      const target = subtract(inWorld, state.origin);
      positions[PARTICLE * vertex + 3] = 0;
      velocities.set(scale(subtract(target, placeOf(state, vertex)), 1 / dt), PARTICLE * vertex);
      return target;
    });
    solver.step(positions, velocities, surroundingsOf(this.world, spec, state, masses.length));
    for (const [at, { vertex }] of state.pins.entries())
      positions.set(targets[at], PARTICLE * vertex);
  }
}
