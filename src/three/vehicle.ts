import {
  BoxGeometry,
  type BufferAttribute,
  type BufferGeometry,
  CylinderGeometry,
  Float32BufferAttribute,
  Group,
  type Material,
  Mesh,
  type Object3D,
} from "three";
import { type Pose, relativeTo, UNTURNED, type Vec3 } from "../kinds/spatial/vector.js";
import { crumple } from "../kinds/spatial/vehicles/crumple.js";
import { axleOf, type Dent } from "../kinds/spatial/vehicles/model.js";
import { type Design, WHEEL_NAMES } from "../kinds/spatial/vehicles/schema.js";
import { positionsOf, valuesOf } from "./geometry.js";

/** Between the vertices of the plain body, so that a dent has some to move, m. */
const PANEL = 0.25;
const MAX_PANELS = 24;

/** What a vehicle is drawn with. Each that is left out is a plain shape of the right size. */
export interface VehicleLooks {
  /** In the axes of the chassis. It is copied, and crumples where it has vertices. */
  readonly body?: BufferGeometry;
  readonly material: Material;
  /** Called for each wheel, whose axle lies along X. */
  wheel?(wheel: {
    readonly name: string;
    readonly radius: number;
    readonly width: number;
  }): Object3D;
  /** Called for each of `damage.parts`. */
  part?(part: { readonly name: string; readonly size: Vec3 }): Object3D;
}

/** What changes, as in a vehicle's telemetry, but with each lost part's pose in the world. */
export interface VehicleShape {
  readonly wheels: readonly Pose[];
  readonly damage: {
    readonly dents: readonly Dent[];
    readonly loose: readonly (Pose & { readonly name: string })[];
  };
}

function plainBody({ size }: Design): BufferGeometry {
  const panels = size.map((side) => Math.min(MAX_PANELS, Math.ceil(side / PANEL)));
  return new BoxGeometry(...size, ...panels);
}

/** A body that crumples, four wheels and the parts that can tear off, in the axes of the chassis. */
export class VehicleModel extends Group {
  readonly body: Mesh;
  /** The wheels, then the parts, each under its name. */
  private readonly pieces: Object3D[];
  private readonly mounts: Pose[];
  private readonly whole: { positions: Float32Array; normals: Float32Array };
  private readonly made: BufferGeometry[] = [];
  private dents: readonly Dent[] = [];

  constructor(design: Design, looks: VehicleLooks) {
    super();
    const meshOf = (geometry: BufferGeometry): Mesh => {
      this.made.push(geometry);
      const mesh = new Mesh(geometry, looks.material);
      mesh.castShadow = mesh.receiveShadow = true;
      return mesh;
    };
    const source = looks.body ?? plainBody(design);
    positionsOf(source);
    this.body = meshOf(source.clone());
    const { geometry } = this.body;
    if (!geometry.hasAttribute("normal")) geometry.computeVertexNormals();
    const [positions, normals] = ["position", "normal"].map((name) => {
      const values = new Float32Array(valuesOf(geometry, name) ?? []);
      geometry.setAttribute(name, new Float32BufferAttribute(values, 3));
      return values;
    });
    this.whole = { positions, normals };

    const wheels = WHEEL_NAMES.map((name, index) => {
      const { radius, width } = axleOf(design, index);
      const plain = () => new CylinderGeometry(radius, radius, width, 20);
      const wheel = looks.wheel?.({ name, radius, width }) ?? meshOf(plain().rotateZ(Math.PI / 2));
      return Object.assign(wheel, { name });
    });
    const parts = design.damage?.parts ?? [];
    const fitted = parts.map(({ name, size }) =>
      Object.assign(looks.part?.({ name, size }) ?? meshOf(new BoxGeometry(...size)), { name }),
    );
    this.mounts = parts.map(({ position }) => ({ position, rotation: UNTURNED }));
    this.pieces = [...wheels, ...fitted];
    this.add(this.body, ...this.pieces);
  }

  /** `chassis` is where the model itself has been put. */
  setShape({ wheels, damage }: VehicleShape, chassis: Pose): void {
    for (const [index, piece] of this.pieces.entries()) {
      const loose = damage.loose.find(({ name }) => name === piece.name);
      const fixed = wheels[index] ?? this.mounts[index - wheels.length];
      const { position, rotation } = loose ? relativeTo(chassis, loose) : fixed;
      piece.position.set(...position);
      piece.quaternion.set(...rotation);
    }
    const isSame = ({ point, depth }: Dent, at: number): boolean =>
      depth === this.dents[at].depth && point.every((x, k) => x === this.dents[at].point[k]);
    if (damage.dents.length !== this.dents.length || !damage.dents.every(isSame))
      this.dent(damage.dents);
  }

  /** Frees the geometry that was made here. */
  override dispose(): void {
    for (const geometry of this.made) geometry.dispose();
  }

  private dent(dents: readonly Dent[]): void {
    this.dents = dents;
    const { geometry } = this.body;
    const { position, normal } = geometry.attributes as Record<string, BufferAttribute>;
    const { positions, normals } = this.whole;
    const moved = crumple(positions, dents, position.array as Float32Array);
    geometry.computeVertexNormals();
    // The modeller's own normals stay wherever the body is whole.
    for (let at = 0; at < moved.length; at += 3) {
      if ([at, at + 1, at + 2].every((i) => moved[i] === positions[i]))
        normal.set(normals.subarray(at, at + 3), at);
    }
    position.needsUpdate = normal.needsUpdate = true;
    geometry.boundingSphere = geometry.boundingBox = null;
  }
}
