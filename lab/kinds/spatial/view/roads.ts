/** Roads: ruts or paint along them, a start line on a loop, and flags beside their bends. */
import {
  BufferGeometry,
  Color,
  Float32BufferAttribute,
  Group,
  InstancedMesh,
  MathUtils,
  Mesh,
  Object3D,
  Vector3,
} from "three";
import type { SpatialInspection } from "worldfork";
import type { Materials } from "../../../render/materials.js";
import { type Modeller, solidGeometry } from "../../../render/models/modeller.js";
import { fill, grey, PATTERNS, type Pattern } from "../../../render/patterns.js";
import type { Theme } from "../../../render/theme.js";
import type { BodyLooks } from "./shapes.js";
import { patterned, patternOf, SHEET } from "./surfaces.js";

/** A road's left and right edge at one point of its line. */
export type Rung = readonly [left: Vector3, right: Vector3];

const FLAG_HEIGHT = 1.1;
const MAX_FLAGS = 400;
/** A road that turns by more than this at a rung has flags there, rad. */
const BEND = 0.035;
/** A flag begins to lie down this far from what could hit it, and is flat at half of it, m. */
const YIELD = 5;

/** Across the road, a pattern spans one repeat. */
const TRACKS = new Map<Pattern, Pattern>([
  [
    PATTERNS.gravel,
    {
      ...PATTERNS.gravel,
      paint(pen, random) {
        PATTERNS.gravel.paint(pen, random);
        for (let streak = 0; streak < 500; streak++) {
          const rut = [0.27, 0.42, 0.58, 0.73][streak % 4];
          const [x, y] = [rut + 0.07 * (random.uniform() - random.uniform()), random.uniform()];
          for (const top of [y, y - 1])
            fill(pen, grey(streak % 5 ? 0.3 : 1, 0.07), x, top, 0.008, 0.4);
        }
        // The edges fray.
        pen.globalCompositeOperation = "destination-out";
        for (let bite = 0; bite < 2400; bite++) {
          const y = random.uniform();
          const depth = (0.04 + 0.015 * Math.sin(6 * Math.PI * y)) * random.uniform() ** 2;
          fill(pen, grey(0, 0.7), bite % 2 ? depth - 0.004 : 0.996 - depth, y, 0.008, 0.01);
        }
      },
    },
  ],
  [
    PATTERNS.asphalt,
    {
      ...PATTERNS.asphalt,
      paint(pen, random) {
        PATTERNS.asphalt.paint(pen, random);
        for (const x of [0.03, 0.955]) fill(pen, grey(1), x, 0, 0.015, 1);
        fill(pen, grey(1), 0.493, 0, 0.014, 0.4);
      },
    },
  ],
]);

function rungsOf({ colliders: [{ shape }] }: BodyLooks): Rung[] {
  const edges = shape.kind === "mesh" ? shape.vertices.map((vertex) => new Vector3(...vertex)) : [];
  return edges.flatMap((left, at): Rung[] => (at % 2 ? [] : [[left, edges[at + 1]]]));
}

/** The collider's own triangles. `u` runs to `span` across them, and `v` is in metres along them. */
function ribbon(rungs: readonly Rung[], span: number): BufferGeometry {
  let along = 0;
  const uvs = rungs.flatMap(([left, right], at) => {
    const [lastLeft, lastRight] = rungs[Math.max(0, at - 1)];
    along += (left.distanceTo(lastLeft) + right.distanceTo(lastRight)) / 2;
    return [0, along, span, along];
  });
  const geometry = new BufferGeometry()
    .setFromPoints(rungs.flat())
    .setAttribute("uv", new Float32BufferAttribute(uvs, 2))
    .setIndex(
      rungs.slice(1).flatMap((_, at) => [0, 1, 2, 1, 3, 2].map((corner) => 2 * at + corner)),
    );
  geometry.computeVertexNormals();
  return geometry;
}

function roadMeshes(road: BodyLooks, rungs: readonly Rung[], materials: Materials): Mesh[] {
  const pattern = patternOf(road.look) ?? PATTERNS.asphalt;
  const track = TRACKS.get(pattern);
  const [first, second] = rungs;
  const width = first[0].distanceTo(first[1]);
  const surface = patterned(materials, track ?? pattern, road.color);
  const meshes = [new Mesh(ribbon(rungs, track?.metres ?? width), Object.assign(surface, SHEET))];
  if (first[0].equals(rungs[rungs.length - 1][0])) {
    const [near, far] = [0, 1].map((side) => {
      const way = second[side].clone().sub(first[side]);
      return way.clampLength(0, 1.5 * PATTERNS.chequered.metres).add(first[side]);
    });
    const paint = Object.assign(patterned(materials, PATTERNS.chequered), SHEET, {
      polygonOffsetUnits: -4,
      polygonOffsetFactor: -1.5,
    });
    meshes.push(new Mesh(ribbon([first, [near, far]], width), paint));
  }
  for (const [order, mesh] of meshes.entries()) {
    Object.assign(mesh, { receiveShadow: true, renderOrder: order / 10 });
    mesh.material.transparent = true;
  }
  return meshes;
}

/** On the outer edge of each bend. */
function flagSpots(rungs: readonly Rung[]): Vector3[] {
  return rungs.slice(1, -1).flatMap(([left, right], at) => {
    const [before, after] = [rungs[at], rungs[at + 2]];
    const stretch = after[0].distanceTo(before[0]) - after[1].distanceTo(before[1]);
    if (Math.abs(stretch) < 2 * BEND * left.distanceTo(right)) return [];
    return [(stretch > 0 ? left : right).clone()];
  });
}

const pole = new Object3D();
const spot = new Vector3();

function flag(m: Modeller): void {
  const top = FLAG_HEIGHT;
  m.box(m.finishes.shell, [0.04, top, 0.04], { at: [0, top / 2, 0] });
  const pennant = [
    [0, top - 0.36],
    [0.55, top - 0.2],
    [0, top],
  ] as const;
  m.plate({ color: 0xffffff, glow: 0.35, painted: true }, pennant, 0.01);
}

/** In the axes of its body. */
export class Road extends Group {
  readonly rungs: readonly Rung[];
  private readonly spots: Vector3[];
  private readonly flags: InstancedMesh;

  constructor(road: BodyLooks, theme: Theme, materials: Materials) {
    super();
    this.rungs = rungsOf(road);
    this.spots = flagSpots(this.rungs).slice(0, MAX_FLAGS);
    const { length } = this.spots;
    this.flags = new InstancedMesh(solidGeometry(theme, flag, false), materials.solid, length);
    for (let at = 0; at < length; at++)
      this.flags.setColorAt(at, new Color(at % 2 ? 0xf2f4f8 : 0xf0445c));
    Object.assign(this.flags, { castShadow: true, frustumCulled: false, visible: length > 0 });
    this.add(this.flags, ...roadMeshes(road, this.rungs, materials));
  }

  /** Flags do not collide, so they lie down for the bodies in `movers`. */
  makeWay({ bodies }: SpatialInspection, movers: readonly number[]): void {
    for (let at = 0; at < this.spots.length; at++) {
      spot.copy(this.spots[at]).applyQuaternion(this.quaternion).add(this.position);
      let nearest = YIELD;
      for (const body of movers) nearest = Math.min(nearest, spot.distanceTo(bodies[body]));
      const tilt = 1.5 * (1 - MathUtils.smoothstep(nearest, YIELD / 2, YIELD));
      pole.position.copy(this.spots[at]);
      pole.rotation.set(tilt, 0.5 * Math.sin(at) + 0.7, 0, "YXZ");
      pole.updateMatrix();
      this.flags.setMatrixAt(at, pole.matrix);
    }
    this.flags.instanceMatrix.needsUpdate = true;
  }
}
