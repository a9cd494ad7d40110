import {
  BoxGeometry,
  type BufferGeometry,
  CatmullRomCurve3,
  Euler,
  Matrix4,
  SphereGeometry,
  TorusGeometry,
  TubeGeometry,
  Vector3,
} from "three";
import { ConvexGeometry } from "three/addons/geometries/ConvexGeometry.js";
import { RoundedBoxGeometry } from "three/addons/geometries/RoundedBoxGeometry.js";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import type { Triple } from "../framing.js";
import { MATTE_ROUGHNESS } from "../shading.js";
import type { Finish, Theme } from "../theme.js";
import type { Style } from "../view.js";
import { Mesher } from "./mesher.js";
import type { Effect, Joint, Model, Part, Surface, Traits } from "./model.js";
import { lathe, loft, type Pair, plate, type Section } from "./shapes.js";

/** Where a solid goes. The fields apply from the first to the last. */
export interface Place {
  /** The axis that a round solid's own z comes to lie along. */
  axis?: "x" | "y" | "z";
  scale?: number | Triple;
  /** Radians about x, y and z. */
  turn?: Triple;
  at?: Triple;
  /** Adds its mirror image, on the other side of y = 0. */
  mirror?: boolean;
  /** Makes so many in all, evenly about z. */
  around?: number;
}

/** Builds a model. Vehicles face +x, and are made for a body of radius 0.8. */
export type ModelBuilder = (m: Modeller) => void;

const AXES = {
  x: new Matrix4().makeRotationY(Math.PI / 2),
  y: new Matrix4().makeRotationX(-Math.PI / 2),
  z: new Matrix4(),
};

export function placeMatrix({ axis = "z", scale = 1, turn, at = [0, 0, 0] }: Place): Matrix4 {
  const sizes = typeof scale === "number" ? new Vector3().setScalar(scale) : new Vector3(...scale);
  const matrix = new Matrix4().makeRotationFromEuler(new Euler(...(turn ?? [])));
  return matrix
    .scale(sizes)
    .multiply(AXES[axis])
    .setPosition(...at);
}

function copies(place: Place): Matrix4[] {
  const { mirror, around = 1 } = place;
  const sides = [placeMatrix(place)];
  if (mirror) sides.push(new Matrix4().makeScale(1, -1, 1).multiply(sides[0]));
  return Array.from({ length: around }, (_, i) =>
    sides.map((side) => new Matrix4().makeRotationZ((2 * Math.PI * i) / around).multiply(side)),
  ).flat();
}

const createMeshers = (): Record<Surface, Mesher> => ({
  solid: new Mesher(),
  matte: new Mesher(),
  flame: new Mesher(),
});

export function buildModel(builder: ModelBuilder, theme: Theme, detailed = true): Model {
  const modeller = new Modeller(theme, detailed);
  builder(modeller);
  return modeller.toModel();
}

/** All of a model that has no moving parts or flames, for the stage's `solid` material. */
export function solidGeometry(
  theme: Theme,
  builder: ModelBuilder,
  detailed = true,
): BufferGeometry {
  const geometries = buildModel(builder, theme, detailed).parts.map(({ geometry }) => geometry);
  // A speck may have no triangle large enough to keep.
  return geometries.length > 0 ? mergeGeometries(geometries) : new Mesher().toGeometry();
}

/** Makes a model out of solids. Each is centred on its place, and a round one stands along z. */
export class Modeller {
  readonly style: Style;
  readonly finishes: Theme["finishes"];
  readonly traits: Traits = {};
  private readonly parts: Part[] = [];
  private readonly effects: Effect[] = [];
  private meshers = createMeshers();
  private frames = [new Matrix4()];

  /** Unless `detailed`, round solids get fewer sides, and a builder should leave small things out. */
  constructor(
    readonly theme: Theme,
    public detailed: boolean,
  ) {
    this.style = theme.style;
    this.finishes = theme.finishes;
  }

  /** Places all that `build` adds. */
  group(place: Place, build: () => void): void {
    const outer = this.frames;
    this.frames = this.framesOf(place);
    build();
    this.frames = outer;
  }

  /** What `build` adds is one moving part, which appears at each of `joints`. */
  part(name: string, joints: readonly Joint[], build: () => void): void {
    const { meshers, frames } = this;
    Object.assign(this, { meshers: createMeshers(), frames: [new Matrix4()] });
    build();
    this.close(name, joints);
    Object.assign(this, { meshers, frames });
  }

  box(finish: Finish, size: Triple, place: Place = {}, rounding = 0): void {
    const rounded = this.detailed && rounding > 0;
    const shape = rounded ? new RoundedBoxGeometry(...size, 1, rounding) : new BoxGeometry(...size);
    this.mesh(finish, shape, place);
  }

  sphere(finish: Finish, radius: number, place: Place = {}): void {
    const sides = this.sides(radius);
    this.mesh(finish, new SphereGeometry(radius, sides, Math.ceil(sides / 2)), place);
  }

  cylinder(finish: Finish, radius: number, height: number, place: Place = {}): void {
    const z = height / 2;
    this.lathe(
      finish,
      [
        [0, -z],
        [radius, -z],
        [radius, z],
        [0, z],
      ],
      place,
    );
  }

  cone(finish: Finish, radius: number, height: number, place: Place = {}): void {
    this.lathe(
      finish,
      [
        [0, -height / 2],
        [radius, -height / 2],
        [0, height / 2],
      ],
      place,
    );
  }

  /** `arc` is in radians. */
  ring(finish: Finish, radius: number, tube: number, place: Place = {}, arc = 2 * Math.PI): void {
    const steps = Math.ceil((this.sides(radius) * arc) / 4.5);
    this.mesh(finish, new TorusGeometry(radius, tube, this.detailed ? 6 : 4, steps, arc), place);
  }

  /** Turns a profile of [radius, z], which runs upwards on the outside, about z. */
  lathe(finish: Finish, profile: readonly Pair[], place: Place = {}): void {
    const widest = Math.max(...profile.map(([radius]) => radius));
    this.mesh(finish, lathe(profile, this.sides(widest)), place);
  }

  loft(finish: Finish, sections: readonly Section[], place: Place = {}): void {
    this.mesh(finish, loft(sections, this.detailed ? 16 : 6), place);
  }

  plate(finish: Finish, outline: readonly Pair[], thickness: number, place: Place = {}): void {
    const bevel = this.detailed ? Math.min(0.3 * thickness, 0.02) : 0;
    this.mesh(finish, plate(outline, thickness, bevel), place);
  }

  /** A pipe that curves through `path`. */
  tube(finish: Finish, path: readonly Triple[], radius: number, place: Place = {}): void {
    const curve = new CatmullRomCurve3(path.map((point) => new Vector3(...point)));
    const steps = path.length === 2 ? 1 : (path.length - 1) * (this.detailed ? 4 : 1);
    this.mesh(finish, new TubeGeometry(curve, steps, radius, this.detailed ? 7 : 4), place);
  }

  /** The faceted solid that wraps `points`. */
  hull(finish: Finish, points: readonly Triple[], place: Place = {}): void {
    this.mesh(finish, new ConvexGeometry(points.map((point) => new Vector3(...point))), place);
  }

  /** Any geometry that has normals. */
  mesh(finish: Finish, shape: BufferGeometry, place: Place = {}): void {
    const { position, normal } = (shape.index ? shape.toNonIndexed() : shape).attributes;
    for (const frame of position ? this.framesOf(place) : []) {
      this.meshers.solid.add(finish, frame, position.array, normal.array);
    }
  }

  /** A flat convex face, seen from the side on which its corners run counter-clockwise. */
  face(finish: Finish, [first, ...rest]: readonly Triple[]): void {
    const points = rest.slice(1).flatMap((point, i) => [...first, ...rest[i], ...point]);
    const matte = (finish.roughness ?? 1) >= MATTE_ROUGHNESS;
    for (const frame of this.frames)
      this.meshers[matte ? "matte" : "solid"].add(finish, frame, points);
  }

  /** A lathe made of light, which fades from the first point of its profile to the last. */
  beam(color: number, profile: readonly Pair[], place: Place = {}): void {
    const [start, end] = [profile[0][1], profile[profile.length - 1][1]];
    const { position } = lathe(profile, this.sides(profile[0][0])).toNonIndexed().attributes;
    const shade = (z: number) => Math.abs((end - z) / (end - start)) ** 1.5;
    for (const frame of this.framesOf(place)) {
      this.meshers.flame.add({ color }, frame, position.array, undefined, shade);
    }
  }

  /** Belongs to the model's body, even inside a `part`. */
  effect(effect: Effect): void {
    for (const frame of this.frames) {
      const at = new Vector3(...effect.at).applyMatrix4(frame).toArray();
      this.effects.push({ ...effect, at, radius: effect.radius * frame.getMaxScaleOnAxis() });
    }
  }

  toModel(): Model {
    this.close("body", [{}]);
    return { ...this.traits, parts: this.parts, effects: this.effects };
  }

  private sides(radius: number): number {
    const size = radius * this.frames[0].getMaxScaleOnAxis();
    const fine = size < 0.05 ? 6 : size < 0.2 ? 12 : size < 0.8 ? 20 : 40;
    return this.detailed ? fine : Math.max(5, 0.4 * fine);
  }

  private framesOf(place: Place): Matrix4[] {
    const own = copies(place);
    return this.frames.flatMap((frame) => own.map((copy) => frame.clone().multiply(copy)));
  }

  private close(name: string, joints: readonly Joint[]): void {
    for (const surface of ["solid", "matte", "flame"] as const) {
      const mesher = this.meshers[surface];
      if (!mesher.empty) this.parts.push({ name, geometry: mesher.toGeometry(), surface, joints });
    }
  }
}
