import { DoubleSide, Group, type Material, Mesh, MeshStandardMaterial, type Object3D } from "three";
import { invalidArgument } from "../core/arguments.js";
import type { Character } from "../kinds/spatial/characters/characters.js";
import type { Cloth } from "../kinds/spatial/cloth/cloth.js";
import type { Destructible } from "../kinds/spatial/destruction/structure.js";
import type { Ragdoll } from "../kinds/spatial/ragdolls/drive.js";
import type { Rope } from "../kinds/spatial/ropes/ropes.js";
import { ORIGIN, POSE_WIDTH, poseAt } from "../kinds/spatial/vector.js";
import type { Vehicle } from "../kinds/spatial/vehicles/model.js";
import type { Body } from "../kinds/spatial/world/handles.js";
import type { World } from "../kinds/spatial/world/world.js";
import { ChunkMesh } from "./chunks.js";
import { ClothMesh } from "./cloth.js";
import { collidersGeometry } from "./geometry.js";
import { place } from "./poses.js";
import { type VehicleLooks, VehicleModel } from "./vehicle.js";

/** Updates an object whose geometry changes, such as a cloth's mesh. */
interface Deformable {
  isAlive(): boolean;
  reshape(): void;
}

/** Keeps three.js objects where their bodies are. */
export class Followers {
  private readonly bodies = new Map<Object3D, Body>();
  private readonly deformables = new Map<Object3D, Deformable>();
  /** Those that are hidden because their bodies are gone. */
  private readonly hidden = new Set<Object3D>();
  /** The geometry that was made here for each object. */
  private readonly disposables = new Map<Object3D, { dispose(): void }>();
  private poses = new Float32Array(0);
  private readonly plain = new MeshStandardMaterial({ color: 0xb8c0cc, side: DoubleSide });

  constructor(readonly world: World) {}

  /** From now on `update` gives `object` the body's pose. Its scale stays its own. */
  follow<T extends Object3D>(body: Body, object: T): T {
    if (!object?.isObject3D) throw invalidArgument("object", object, "a three.js Object3D");
    place(object, poseAt(this.world.poses([body]), 0));
    this.bodies.set(object, body);
    return object;
  }

  /** A mesh of the body's colliders, which follows it. A character's crouches with it. */
  body(body: Body, material: Material = this.plain): Mesh {
    const { bodies, colliders, characters } = this.world;
    const geometryOf = () =>
      collidersGeometry(bodies.colliders(body).map((collider) => colliders.describe(collider)));
    const mesh = new Mesh(geometryOf(), material);
    mesh.castShadow = mesh.receiveShadow = true;
    this.disposables.set(mesh, { dispose: () => mesh.geometry.dispose() });
    const character = bodies.owner(body) as Character;
    if (characters.has(character)) {
      let drawn = characters.state(character).height;
      this.deformables.set(mesh, {
        isAlive: () => characters.has(character),
        reshape() {
          const { height } = characters.state(character);
          if (height === drawn) return;
          drawn = height;
          mesh.geometry.dispose();
          mesh.geometry = geometryOf();
        },
      });
    }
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

  /** What stands and all its debris. `inner` is for the faces of the cuts. */
  destructible(handle: Destructible, outer: Material = this.plain, inner = outer): ChunkMesh {
    const { destructibles } = this.world;
    const mesh = new ChunkMesh(destructibles.asset(handle), outer, inner);
    const poses = destructibles.chunkPoses(handle);
    return this.shape(mesh, mesh.geometry, {
      isAlive: () => destructibles.has(handle),
      reshape() {
        place(mesh, ORIGIN);
        mesh.setPoses(destructibles.chunkPoses(handle, poses));
      },
    });
  }

  cloth(handle: Cloth, material: Material = this.plain): ClothMesh {
    const { cloth } = this.world;
    const mesh = new ClothMesh(cloth.mesh(handle), material);
    const positions = cloth.positions(handle);
    return this.shape(mesh, mesh.geometry, {
      isAlive: () => cloth.has(handle),
      reshape() {
        place(mesh, ORIGIN);
        mesh.setPositions(cloth.positions(handle, positions));
      },
    });
  }

  vehicle(handle: Vehicle, looks: Partial<VehicleLooks> = {}): VehicleModel {
    const { world } = this;
    const { vehicles } = world;
    const model = new VehicleModel(vehicles.describe(handle), { material: this.plain, ...looks });
    const chassis = vehicles.body(handle);
    return this.shape(this.follow(chassis, model), model, {
      isAlive: () => vehicles.has(handle),
      reshape() {
        const { wheels, damage } = vehicles.telemetry(handle);
        const poses = world.poses([chassis, ...damage.loose.map(({ body }) => body)]);
        const loose = damage.loose.map(({ name }, at) => ({ name, ...poseAt(poses, at + 1) }));
        model.setShape({ wheels, damage: { dents: damage.dents, loose } }, poseAt(poses, 0));
      },
    });
  }

  /** The body that an object, or one of its parents, follows: for picking with a `Raycaster`. */
  bodyOf(object: Object3D | null): Body | undefined {
    return object ? (this.bodies.get(object) ?? this.bodyOf(object.parent)) : undefined;
  }

  /**
   * Call it once per drawn frame, after `world.advance`. An object is hidden while its body is gone, and
   * shows again if a restore brings the body back.
   */
  update(): void {
    const shown = [...this.bodies].filter(([object, body]) =>
      this.show(object, this.world.bodies.has(body)),
    );
    if (this.poses.length !== shown.length * POSE_WIDTH)
      this.poses = new Float32Array(shown.length * POSE_WIDTH);
    const bodies = shown.map(([, body]) => body);
    this.world.poses(bodies, this.poses);
    for (const [index, [object]] of shown.entries()) place(object, poseAt(this.poses, index));
    for (const [object, { isAlive, reshape }] of this.deformables)
      if (this.show(object, isAlive())) reshape();
  }

  /** Lets go of an object and its children, and frees the geometry that was made here for them. */
  release(root: Object3D): void {
    root.traverse((object) => {
      this.disposables.get(object)?.dispose();
      for (const list of [this.bodies, this.deformables, this.hidden, this.disposables])
        list.delete(object);
    });
  }

  dispose(): void {
    for (const object of [...this.bodies.keys(), ...this.deformables.keys()]) this.release(object);
    this.plain.dispose();
  }

  private shape<T extends Object3D>(
    object: T,
    disposables: { dispose(): void },
    deformable: Deformable,
  ): T {
    this.disposables.set(object, disposables);
    this.deformables.set(object, deformable);
    deformable.reshape();
    return object;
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
