import {
  Box3,
  type BufferGeometry,
  Color,
  DoubleSide,
  Group,
  InstancedMesh,
  type Material,
  Matrix4,
  Quaternion,
  type Ray,
  Raycaster,
  Sphere,
  Vector3,
} from "three";
import type { SpatialInspection, SpatialLooks } from "worldfork";
import { floorMaterial } from "../../../render/floor.js";
import type { Materials } from "../../../render/materials.js";
import { SIGNALS, type Theme } from "../../../render/theme.js";
import { type BodyLooks, bodyGeometry, floorGeometry, roleOf } from "./shapes.js";

type BodyState = SpatialInspection["bodies"][number];

/** Bodies that look alike but for their colour, in one draw call. */
interface InstanceGroup {
  readonly mesh: InstancedMesh;
  readonly bodies: readonly number[];
}

const matrix = new Matrix4();
const position = new Vector3();
const rotation = new Quaternion();
const size = new Vector3();
const raycaster = new Raycaster();

function matrixOf({ x, y, z, qx, qy, qz, qw, present }: BodyState): Matrix4 {
  return matrix.compose(
    position.set(x, y, z),
    rotation.set(qx, qy, qz, qw),
    size.setScalar(present),
  );
}

/** Draws, finds and picks every body that a scene starts with. */
export class BodyMeshes {
  readonly root = new Group();
  /** Around all but the floor, as it starts. */
  readonly bounds = new Box3();
  private readonly groups: InstanceGroup[] = [];
  /** In each body's own space. A floor's is empty, so that it cannot be selected. */
  private readonly spheres: Sphere[];

  constructor(
    private readonly looks: SpatialLooks,
    private readonly theme: Theme,
    materials: Materials,
  ) {
    const solid = materials.plain({ color: 0xffffff, roughness: 0.45, metalness: 0.1 });
    // A road lies just above its ground, which must not show through from afar.
    const surface = Object.assign(materials.plain({ color: 0xffffff }), {
      side: DoubleSide,
      polygonOffset: true,
      polygonOffsetFactor: -1,
      polygonOffsetUnits: -2,
    });
    const glass = materials.plain({ color: 0xffffff, roughness: 0.3, glow: 0.1 });
    Object.assign(glass, { transparent: true, opacity: 0.25, depthWrite: false });
    this.spheres = looks.bodies.map(() => new Sphere());

    const characters = new Set(looks.things.characters.map(({ name }) => name));
    const alike = new Map<string, { body: BodyLooks; isTurned: boolean; bodies: number[] }>();
    for (const [index, body] of looks.bodies.entries()) {
      const floor = floorGeometry(body);
      if (floor) {
        const material = body.color
          ? materials.plain({ color: new Color(body.color).getHex(), roughness: 1 })
          : floorMaterial(materials, theme);
        this.add(floor, material, [index]).castShadow = false;
      } else if (roleOf(looks, body) === "chassis" || characters.has(body.owner)) {
        // features.ts draws it. Its collider is only for picking.
        const geometry = bodyGeometry(body.colliders, "plain", false);
        this.add(geometry, solid, [index]).visible = false;
        this.measure(geometry, [index]);
      } else {
        const role = roleOf(looks, body);
        const isTurned = role === "link" && index % 2 === 1;
        const key = JSON.stringify([role, isTurned, body.colliders]);
        alike
          .set(key, alike.get(key) ?? { body, isTurned, bodies: [] })
          .get(key)
          ?.bodies.push(index);
      }
    }
    for (const { body, isTurned, bodies } of alike.values()) {
      for (const sensor of [false, true]) {
        const colliders = body.colliders.filter((collider) => collider.sensor === sensor);
        if (colliders.length === 0) continue;
        const geometry = bodyGeometry(colliders, roleOf(looks, body), isTurned);
        const isSurface = colliders.some(
          ({ shape }) => shape.kind === "mesh" || shape.kind === "heightfield",
        );
        const mesh = this.add(geometry, sensor ? glass : isSurface ? surface : solid, bodies);
        mesh.castShadow = !sensor && roleOf(looks, body) !== "road";
        for (const [slot, index] of bodies.entries())
          mesh.setColorAt(slot, this.colorOf(index, sensor));
        this.measure(geometry, bodies);
      }
    }
  }

  update(world: SpatialInspection): void {
    for (const { mesh, bodies } of this.groups) {
      for (let slot = 0; slot < bodies.length; slot++)
        mesh.setMatrixAt(slot, matrixOf(world.bodies[bodies[slot]]));
      mesh.instanceMatrix.needsUpdate = true;
    }
  }

  locate(world: SpatialInspection, body: number, centre: Vector3): number {
    const state = world.bodies[body];
    if (!state?.present || this.spheres[body].isEmpty()) return 0;
    centre.copy(this.spheres[body].center).applyMatrix4(matrixOf(state));
    return this.spheres[body].radius;
  }

  /** Only what can move is picked, so that a drag on the scenery turns the camera. */
  pick(world: SpatialInspection, ray: Ray): number | undefined {
    this.update(world);
    raycaster.ray.copy(ray);
    const hits = this.groups.flatMap(({ mesh, bodies }) => {
      mesh.computeBoundingSphere();
      const found = raycaster.intersectObject(mesh);
      return found.map(({ distance, instanceId = 0 }) => ({ distance, body: bodies[instanceId] }));
    });
    return hits
      .filter(({ body }) => this.looks.bodies[body].type !== "fixed")
      .sort((a, b) => a.distance - b.distance)[0]?.body;
  }

  private add(geometry: BufferGeometry, material: Material, bodies: number[]): InstancedMesh {
    const mesh = new InstancedMesh(geometry, material, bodies.length);
    mesh.receiveShadow = true;
    mesh.frustumCulled = false;
    this.root.add(mesh);
    this.groups.push({ mesh, bodies });
    return mesh;
  }

  private measure(geometry: BufferGeometry, bodies: readonly number[]): void {
    geometry.computeBoundingSphere();
    geometry.computeBoundingBox();
    for (const index of bodies) {
      const body = this.looks.bodies[index];
      this.spheres[index].union(geometry.boundingSphere as Sphere);
      matrix.compose(
        position.set(...body.position),
        rotation.set(...body.rotation),
        size.setScalar(1),
      );
      this.bounds.union((geometry.boundingBox as Box3).clone().applyMatrix4(matrix));
    }
  }

  private colorOf(index: number, isSensor: boolean): Color {
    const { color, type } = this.looks.bodies[index];
    const { trim, shell } = this.theme.finishes;
    return new Color(color ?? (isSensor ? SIGNALS.good : (type === "fixed" ? trim : shell).color));
  }
}
