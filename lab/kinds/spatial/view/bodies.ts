import {
  Box3,
  type BufferGeometry,
  Color,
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
import type { Materials } from "../../../render/materials.js";
import { SIGNALS, type Theme } from "../../../render/theme.js";
import { PROP_COLORS, propGeometry, propOf } from "./props.js";
import { type BodyLooks, bodyGeometry, type Role, roleOf } from "./shapes.js";
import { patternOf, projectPattern, Surfaces } from "./surfaces.js";

type BodyState = SpatialInspection["bodies"][number];

/** Bodies that look alike but for their colour, in one draw call. */
interface InstanceGroup {
  readonly mesh: InstancedMesh;
  readonly bodies: readonly number[];
}

/** What such a group is made from. `body` is the first of `bodies`. */
interface Alike {
  readonly body: BodyLooks;
  readonly role: Role;
  readonly isTurned: boolean;
  readonly bodies: number[];
}

/** Past so many different colliders, further bodies are drawn bare, so that a large scene opens soon. */
const MAX_PROPS = 256;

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

/** Draws, finds and picks every body that a scene starts with, but its floors. */
export class BodyMeshes {
  readonly root = new Group();
  /** Around all but the floor, as it starts. */
  readonly bounds = new Box3();
  private readonly groups: InstanceGroup[] = [];
  /** In each body's own space. A floor's is empty, so that it cannot be selected. */
  private readonly spheres: Sphere[];
  private readonly surfaces: Surfaces;
  private propsLeft = MAX_PROPS;
  /** Half the width of each body, seen along its longest side. */
  readonly girths: number[];

  constructor(
    private readonly looks: SpatialLooks,
    private readonly theme: Theme,
    private readonly materials: Materials,
  ) {
    this.surfaces = new Surfaces(materials);
    this.spheres = looks.bodies.map(() => new Sphere());
    this.girths = looks.bodies.map(() => 0);
    const alike = new Map<string, Alike>();
    for (const [index, body] of looks.bodies.entries()) {
      const role = roleOf(looks, body);
      if (role === "floor") continue;
      const isTurned = role === "link" && index % 2 === 1;
      const part = role === "bone" ? body.name.slice(body.owner.length) : "";
      const key = JSON.stringify([
        role,
        isTurned,
        part,
        body.type,
        body.look,
        !body.color,
        body.colliders,
      ]);
      const group = alike.get(key) ?? { body, role, isTurned, bodies: [] };
      alike.set(key, group);
      group.bodies.push(index);
    }
    for (const group of alike.values()) {
      this.addSolid(group);
      const sensors = group.body.colliders.filter(({ sensor }) => sensor);
      if (sensors.length === 0) continue;
      const geometry = bodyGeometry(sensors, group.role, group.isTurned);
      this.add(geometry, this.surfaces.glass, group.bodies, SIGNALS.good).castShadow = false;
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

  private addSolid({ body, role, isTurned, bodies }: Alike): void {
    const colliders = body.colliders.filter(({ sensor }) => !sensor);
    if (colliders.length === 0) return;
    const { theme, surfaces } = this;
    const isSheet = colliders.some(
      ({ shape }) => shape.kind === "mesh" || shape.kind === "heightfield",
    );
    const isFixed = body.type === "fixed";
    const plain = isFixed ? theme.finishes.trim : theme.finishes.shell;
    const color = (body.look && PROP_COLORS[body.look]) ?? plain.color;
    const prop = !isSheet && colliders.length <= this.propsLeft && propOf(body, role);
    if (prop) {
      this.propsLeft -= colliders.length;
      this.add(propGeometry(prop, body, role, theme), this.materials.solid, bodies, color);
      return;
    }
    const geometry = bodyGeometry(colliders, role, isTurned);
    const pattern = patternOf(body.look ?? (isFixed && !body.color ? "concrete" : undefined));
    if (pattern) projectPattern(geometry);
    const mesh = this.add(geometry, surfaces.of(pattern, isSheet), bodies, pattern?.color ?? color);
    // Others draw these. Their colliders are only for finding and picking.
    mesh.visible = role !== "chassis" && role !== "character" && role !== "road";
  }

  /** `color` is for the bodies that have none. */
  private add(
    geometry: BufferGeometry,
    material: Material,
    bodies: number[],
    color: number,
  ): InstancedMesh {
    const mesh = new InstancedMesh(geometry, material, bodies.length);
    for (const [slot, index] of bodies.entries())
      mesh.setColorAt(slot, new Color(this.looks.bodies[index].color ?? color));
    Object.assign(mesh, { castShadow: true, receiveShadow: true, frustumCulled: false });
    this.root.add(mesh);
    this.groups.push({ mesh, bodies });
    this.measure(geometry, bodies);
    return mesh;
  }

  private measure(geometry: BufferGeometry, bodies: readonly number[]): void {
    geometry.computeBoundingSphere();
    geometry.computeBoundingBox();
    const sides = (geometry.boundingBox as Box3).getSize(size).toArray();
    const girth = sides.sort((a, b) => a - b)[1] / 2;
    for (const index of bodies) {
      this.girths[index] = Math.max(this.girths[index], girth);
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
}
