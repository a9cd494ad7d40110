import {
  Group,
  type Material,
  Matrix4,
  Mesh,
  MeshStandardMaterial,
  type Object3D,
  Quaternion,
  Vector3,
} from "three";
import { invalidArgument } from "../core/arguments.js";
import type { Ragdoll } from "../spatial/ragdolls/drive.js";
import type { Rope } from "../spatial/ropes/ropes.js";
import type { Body } from "../spatial/world/handles.js";
import type { World } from "../spatial/world/world.js";
import { collidersGeometry } from "./geometry.js";

const POSE_WIDTH = 7;

const toParent = new Matrix4();
const parentRotation = new Quaternion();
const unused = new Vector3();

/** Keeps three.js objects where their bodies are. */
export class Followers {
  private readonly bodies = new Map<Object3D, Body>();
  /** Those that are hidden because their bodies are gone. */
  private readonly hidden = new Set<Object3D>();
  private readonly meshes = new Set<Mesh>();
  private poses = new Float32Array(0);
  private plain?: Material;

  constructor(readonly world: World) {}

  /** From now on `update` gives `object` the body's pose. Its scale stays its own. */
  follow<T extends Object3D>(body: Body, object: T): T {
    if (!object?.isObject3D) throw invalidArgument("object", object, "a three.js Object3D");
    place(object, this.world.poses([body]), 0);
    this.bodies.set(object, body);
    return object;
  }

  /** A mesh of the body's colliders, which follows it. */
  body(body: Body, material?: Material): Mesh {
    const { bodies, colliders } = this.world;
    const geometry = collidersGeometry(
      bodies.colliders(body).map((collider) => colliders.describe(collider)),
    );
    this.plain ??= new MeshStandardMaterial({ color: 0xb8c0cc });
    const mesh = new Mesh(geometry, material ?? this.plain);
    mesh.castShadow = mesh.receiveShadow = true;
    this.meshes.add(mesh);
    return this.follow(body, mesh);
  }

  /** One mesh per bone, named as the bone is. */
  ragdoll(ragdoll: Ragdoll, material?: Material): Group {
    const bones = this.world.ragdolls.bones(ragdoll);
    return new Group().add(
      ...bones.map(({ name, body }) => Object.assign(this.body(body, material), { name })),
    );
  }

  /** One mesh per link, so it parts where the rope does. */
  rope(rope: Rope, material?: Material): Group {
    return new Group().add(
      ...this.world.ropes.links(rope).map((link) => this.body(link, material)),
    );
  }

  /** The body that an object, or one of its parents, follows: for picking with a `Raycaster`. */
  bodyOf(object: Object3D | null): Body | undefined {
    return object ? (this.bodies.get(object) ?? this.bodyOf(object.parent)) : undefined;
  }

  /**
   * Call it once per picture, after `world.advance`. An object is hidden while its body is gone, and
   * shows again if a restore brings the body back.
   */
  update(): void {
    const shown = [...this.bodies].filter(([object, body]) =>
      this.show(object, this.world.bodies.has(body)),
    );
    if (this.poses.length !== shown.length * POSE_WIDTH)
      this.poses = new Float32Array(shown.length * POSE_WIDTH);
    this.world.poses(
      shown.map(([, body]) => body),
      this.poses,
    );
    for (const [index, [object]] of shown.entries()) place(object, this.poses, index * POSE_WIDTH);
  }

  /** Lets go of an object and its children, and frees the geometry that was made here for them. */
  release(root: Object3D): void {
    root.traverse((object) => {
      this.bodies.delete(object);
      this.hidden.delete(object);
      if (this.meshes.delete(object as Mesh)) (object as Mesh).geometry.dispose();
    });
  }

  dispose(): void {
    for (const object of this.bodies.keys()) this.release(object);
    this.plain?.dispose();
  }

  private show(object: Object3D, isAlive: boolean): boolean {
    if (isAlive && this.hidden.delete(object)) object.visible = true;
    if (!isAlive && object.visible) {
      object.visible = false;
      this.hidden.add(object);
    }
    return isAlive;
  }
}

/** Sets a pose in the world, whatever the object's parents have done. */
function place(object: Object3D, poses: Float32Array, at: number): void {
  const { parent } = object;
  object.position.fromArray(poses, at);
  object.quaternion.set(poses[at + 3], poses[at + 4], poses[at + 5], poses[at + 6]);
  if (!parent) return;
  parent.updateWorldMatrix(true, false);
  parent.matrixWorld.decompose(unused, parentRotation, unused);
  object.position.applyMatrix4(toParent.copy(parent.matrixWorld).invert());
  object.quaternion.premultiply(parentRotation.invert());
}
