/** What changes its shape: flexes and tendons. */
import {
  BufferAttribute,
  BufferGeometry,
  type Color,
  CylinderGeometry,
  DoubleSide,
  Group,
  InstancedMesh,
  type Material,
  Matrix4,
  Mesh,
  Quaternion,
  Vector3,
} from "three";
import type { RobotInspection, RobotLooks } from "worldfork";
import type { Materials } from "../../../render/materials.js";
import type { Theme } from "../../../render/theme.js";
import { isShown } from "../parts.js";
import { colorOf } from "./surfaces.js";

type Flex = RobotLooks["flexes"][number];

/** Numbers for each piece in `inspect().tendons`. */
const TENDON_PIECE = 7;

const ALONG = new Vector3(0, 1, 0);
const from = new Vector3();
const to = new Vector3();
const size = new Vector3();
const turn = new Quaternion();
const matrix = new Matrix4();

/** Cylinders between points, in one draw call. A tendon that wraps has more pieces than before. */
class Rods {
  private readonly geometry = new CylinderGeometry(1, 1, 1, 10).translate(0, 0.5, 0);
  private mesh?: InstancedMesh;

  constructor(
    private readonly root: Group,
    private readonly material: Material,
  ) {}

  /** Starts a picture with at most `count` of them. */
  clear(count: number): void {
    if (count > (this.mesh?.instanceMatrix.count ?? 0)) {
      this.mesh?.removeFromParent().dispose();
      this.mesh = new InstancedMesh(this.geometry, this.material, 2 * count);
      Object.assign(this.mesh, { frustumCulled: false, castShadow: true });
      this.root.add(this.mesh);
    }
    if (this.mesh) this.mesh.count = 0;
  }

  /** Between the points that start at two places in `points`. */
  add(points: ArrayLike<number>, start: number, end: number, radius: number, color: Color): void {
    const { mesh } = this;
    if (!mesh) return;
    to.fromArray(points, end).sub(from.fromArray(points, start));
    size.set(radius, to.length(), radius);
    turn.setFromUnitVectors(ALONG, to.normalize());
    mesh.setMatrixAt(mesh.count, matrix.compose(from, turn, size));
    mesh.setColorAt(mesh.count++, color);
    mesh.instanceMatrix.needsUpdate = true;
    if (mesh.instanceColor) mesh.instanceColor.needsUpdate = true;
  }
}

export class SoftMeshes {
  readonly root = new Group();
  private readonly rods: Rods;
  private readonly tendons: ({ radius: number; color: Color } | undefined)[];
  private readonly ropes: { flex: Flex; color: Color }[] = [];
  private readonly sheets: { flex: Flex; geometry: BufferGeometry }[] = [];
  private ropeSegments = 0;

  constructor(looks: RobotLooks, { finishes }: Theme, materials: Materials) {
    const plain = finishes.shell.color;
    this.rods = new Rods(this.root, materials.plain({ color: 0xffffff }));
    this.tendons = looks.tendons.map((tendon) =>
      isShown(tendon) ? { ...tendon, color: colorOf(tendon.surface, plain) } : undefined,
    );
    for (const flex of looks.flexes.filter(isShown)) {
      const color = colorOf(flex.surface, plain);
      if (flex.corners === 3) {
        this.addSheet(flex, materials.plain({ color: color.getHex() }));
      } else {
        this.ropes.push({ flex, color });
        this.ropeSegments += flex.indices.length / 2;
      }
    }
  }

  update({ flexes, tendons }: RobotInspection): void {
    const { rods } = this;
    rods.clear(this.ropeSegments + tendons.length / TENDON_PIECE);
    for (let at = 0; at < tendons.length; at += TENDON_PIECE) {
      const tendon = this.tendons[tendons[at]];
      if (tendon) rods.add(tendons, at + 1, at + 4, tendon.radius, tendon.color);
    }
    for (const { flex, color } of this.ropes) {
      const { indices, firstVertex, radius } = flex;
      for (let at = 0; at < indices.length; at += 2) {
        const start = 3 * (firstVertex + indices[at]);
        rods.add(flexes, start, 3 * (firstVertex + indices[at + 1]), radius, color);
      }
    }
    for (const { flex, geometry } of this.sheets) {
      const { array } = geometry.attributes.position;
      for (let at = 0; at < array.length; at++) array[at] = flexes[3 * flex.firstVertex + at];
      geometry.attributes.position.needsUpdate = true;
      geometry.computeVertexNormals();
    }
  }

  private addSheet(flex: Flex, material: Material): void {
    const geometry = new BufferGeometry()
      .setIndex(Array.from(flex.indices))
      .setAttribute("position", new BufferAttribute(new Float32Array(3 * flex.vertexCount), 3));
    const mesh = new Mesh(geometry, Object.assign(material, { side: DoubleSide }));
    this.root.add(Object.assign(mesh, { frustumCulled: false, castShadow: true }));
    this.sheets.push({ flex, geometry });
  }
}
