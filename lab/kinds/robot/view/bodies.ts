import {
  Box3,
  type BufferGeometry,
  Group,
  type Material,
  Mesh,
  type Object3D,
  type Ray,
  Raycaster,
  Sphere,
  type Vector3,
} from "three";
import type { RobotInspection, RobotLooks } from "worldfork";
import type { Materials } from "../../../render/materials.js";
import { SIGNALS, type Theme } from "../../../render/theme.js";
import { isShown, type Shape, sortGeoms } from "../parts.js";
import { placeAt, placeBody, shapeGeometry } from "./geometry.js";
import type { Surfaces } from "./surfaces.js";
import { mapped } from "./textures.js";

const raycaster = new Raycaster();

/** Draws, finds and picks a model's geoms and sites, all but its planes. */
export class BodyMeshes {
  readonly root = new Group();
  /** One for each body. What belongs to the world hangs from `root`. */
  private readonly frames: Group[];
  private readonly colliders: Mesh[];
  /** What is on show, and the body that each belongs to. */
  private readonly owners = new Map<Object3D, number>();
  /** Around each body's geoms, in its own frame. */
  private readonly spheres: Sphere[];
  private readonly geometries = new Map<unknown, BufferGeometry>();

  constructor(
    private readonly looks: RobotLooks,
    { finishes }: Theme,
    materials: Materials,
    surfaces: Surfaces,
  ) {
    this.frames = looks.bodies.map(() => new Group());
    this.spheres = looks.bodies.map(() => new Sphere());
    for (const frame of this.frames) this.root.add(frame);
    const { worn, colliders } = sortGeoms(looks);
    const isSolid = ({ type }: Shape) => type !== "plane";
    for (const shape of [...worn.filter(isSolid), ...looks.sites.filter(isShown)]) {
      const plain = (looks.bodies[shape.body]?.isFixed ?? true) ? finishes.trim : finishes.shell;
      const material = surfaces.materialOf(shape.surface, plain);
      const mesh = this.add(shape, material);
      mesh.castShadow = !material.transparent;
      mesh.receiveShadow = true;
      this.owners.set(mesh, shape.body);
      const around = (mesh.geometry.boundingSphere as Sphere).clone().applyMatrix4(mesh.matrix);
      this.spheres[shape.body]?.union(around);
    }
    const glass = Object.assign(materials.plain({ color: SIGNALS.carrying, glow: 0.3 }), {
      transparent: true,
      opacity: 0.3,
      depthTest: false,
    });
    this.colliders = colliders.filter(isSolid).map((shape) => this.add(shape, glass));
  }

  showColliders(on: boolean): void {
    for (const mesh of this.colliders) mesh.visible = on;
  }

  update({ bodies }: RobotInspection): void {
    for (let body = 0; body < bodies.length; body++) placeBody(this.frames[body], bodies[body]);
  }

  /** A box in the world's axes for each part on show. */
  boxes(world: RobotInspection): { body: number; box: Box3 }[] {
    this.pose(world);
    return [...this.owners].map(([mesh, body]) => ({
      body,
      box: new Box3().setFromObject(mesh, true),
    }));
  }

  locate(world: RobotInspection, body: number, centre: Vector3): number {
    const [sphere, frame] = [this.spheres[body], this.frames[body]];
    if (!frame) return 0;
    placeBody(frame, world.bodies[body]);
    centre.copy(sphere.center).applyQuaternion(frame.quaternion).add(frame.position);
    // A body without geoms can still be followed and pushed.
    return sphere.isEmpty() ? this.looks.extent / 100 : sphere.radius;
  }

  /** The nearest body on a ray, of those that `wanted` accepts. */
  pick(world: RobotInspection, ray: Ray, wanted: (body: number) => boolean): number | undefined {
    this.pose(world);
    raycaster.ray.copy(ray);
    const meshes = [...this.owners].flatMap(([mesh, body]) =>
      body >= 0 && wanted(body) ? mesh : [],
    );
    const [hit] = raycaster.intersectObjects(meshes, false);
    return hit && this.owners.get(hit.object);
  }

  private pose(world: RobotInspection): void {
    this.update(world);
    this.root.updateMatrixWorld();
  }

  private add(shape: Shape, material: Material): Mesh {
    const mesh = placeAt(new Mesh(this.geometryOf(shape), material), shape);
    (this.frames[shape.body] ?? this.root).add(mesh);
    return mesh;
  }

  /** Shapes without a texture share their geometry. */
  private geometryOf(shape: Shape): BufferGeometry {
    const { map } = shape.surface;
    const key = map ? shape : (shape.mesh ?? shape.heightField ?? `${shape.type} ${shape.size}`);
    let geometry = this.geometries.get(key);
    if (!geometry) {
      geometry = shapeGeometry(shape);
      if (map) geometry = mapped(geometry, map, shape);
      geometry.computeBoundingSphere();
      this.geometries.set(key, geometry);
    }
    return geometry;
  }
}
