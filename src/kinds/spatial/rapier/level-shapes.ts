/** What Rapier's memory holds of a level's shape. All forks share it, and the last to let go frees it. */
import { ORIGIN, type Pose } from "../vector.js";
import { contactMesh } from "../world/contact-mesh.js";
import type { SurfaceShape } from "../world/shapes.js";
import { perShape, trianglesOf } from "../world/surfaces.js";
import { RAPIER } from "./raw.js";
import type { Sets } from "./sets.js";
import { type RawShape, rawSmoothMesh } from "./shapes.js";

const isSamePose = (a: Pose, b: Pose): boolean =>
  a.position.every((x, i) => x === b.position[i]) &&
  a.rotation.every((x, i) => x === b.rotation[i]);

class LevelShape {
  private users = 0;
  private readonly tiles = new Map<number, RawShape>();
  private whole?: { readonly set: Sets["colliders"]; pose: Pose };

  constructor(private readonly shape: SurfaceShape) {}

  hold(): void {
    this.users++;
  }

  release(): void {
    if (--this.users > 0) return;
    for (const tile of this.tiles.values()) tile.free();
    this.tiles.clear();
    this.whole?.set.free();
    this.whole = undefined;
  }

  tile(index: number): RawShape {
    if (!this.tiles.has(index))
      this.tiles.set(index, rawSmoothMesh(contactMesh(this.shape, index)));
    return this.tiles.get(index) as RawShape;
  }

  /** A set of its own, whose only collider has the whole shape and is at this pose. */
  wholeAt(pose: Pose): Sets["colliders"] {
    if (!this.whole) {
      // Rapier's classes leave alone the slots of `rawVector`, which hold the query under way.
      const [colliders, bodies] = [new RAPIER.ColliderSet(), new RAPIER.RigidBodySet()];
      const { positions, indices } = trianglesOf(this.shape);
      const whole = RAPIER.ColliderDesc.trimesh(positions, indices).setDensity(0);
      colliders.createCollider(bodies, whole, undefined as never);
      bodies.free();
      this.whole = { set: colliders.raw, pose: ORIGIN };
    }
    const { set } = this.whole;
    if (!isSamePose(pose, this.whole.pose)) {
      set.coSetTranslation(0, ...pose.position);
      set.coSetRotation(0, ...pose.rotation);
      this.whole.pose = pose;
    }
    return set;
  }
}

export const levelShape = perShape((shape) => new LevelShape(shape));
