/** Joins the bones of a skinned mesh to a ragdoll, both ways. */
import type { Object3D, Quaternion, Vector3 } from "three";
import { invalidArgument } from "../core/arguments.js";
import { checkChoice } from "../kinds/spatial/fields.js";
import type { Ragdoll } from "../kinds/spatial/ragdolls/drive.js";
import { compose, ORIGIN, type Pose, poseAt, relativeTo } from "../kinds/spatial/vector.js";
import type { Body } from "../kinds/spatial/world/handles.js";
import type { World } from "../kinds/spatial/world/world.js";
import { place, worldPoseOf } from "./poses.js";

interface Link {
  /** Among the ragdoll's bones. */
  readonly index: number;
  readonly bone: Object3D;
  /** Of the mesh's bone within the ragdoll's. */
  readonly offset: Pose;
  /** Within its parent, as the animation left it. */
  readonly position: Vector3;
  readonly quaternion: Quaternion;
}

/**
 * Make it while the model and the ragdoll stand in the same pose. Their bones need not share axes,
 * and the model may have more. A bone of the ragdoll that the model lacks moves with its parent.
 */
export class RagdollSkin {
  private readonly links: Link[];
  private readonly bodies: Body[];
  /** Of each of the ragdoll's bones: its parent, and its pose within that. */
  private readonly rests: { parent: number; pose: Pose }[];

  /** `names` gives the model's name for each bone of the ragdoll whose own name it lacks. */
  constructor(
    private readonly world: World,
    private readonly ragdoll: Ragdoll,
    model: Object3D,
    names: Readonly<Record<string, string>> = {},
  ) {
    if (!model?.isObject3D) throw invalidArgument("model", model, "a three.js Object3D");
    const bones = world.ragdolls.bones(ragdoll);
    const known = bones.map(({ name }) => name);
    for (const key of Object.keys(names)) checkChoice("names", key, known);
    const poses = world.ragdolls.poses(ragdoll);
    const locals = world.ragdolls.localPoses(ragdoll);
    this.bodies = bones.map(({ body }) => body);
    this.rests = bones.map(({ parent }, index) => ({ parent, pose: locals[index] }));
    this.links = bones.flatMap(({ name }, index) => {
      const isNamed = Object.hasOwn(names, name);
      const wanted = isNamed ? names[name] : name;
      const bone = model.getObjectByName(wanted);
      if (!bone && (isNamed || index === 0))
        throw invalidArgument(`names.${name}`, wanted, "the name of a bone in the model");
      if (!bone) return [];
      const offset = relativeTo(poses[index], worldPoseOf(bone));
      const [position, quaternion] = [bone.position.clone(), bone.quaternion.clone()];
      return [{ index, bone, offset, position, quaternion }];
    });
  }

  /**
   * Before each step: runs `animate`, such as `() => mixer.update(world.dt)`, and has the ragdoll
   * follow the result. A mixer only writes what has changed, so its last pose is put back first.
   */
  drive(animate: () => void): void {
    for (const { bone, position, quaternion } of this.links) {
      bone.position.copy(position);
      bone.quaternion.copy(quaternion);
    }
    animate();
    const poses: Pose[] = [];
    for (const { index, bone, offset, position, quaternion } of this.links) {
      position.copy(bone.position);
      quaternion.copy(bone.quaternion);
      poses[index] = compose(worldPoseOf(bone), relativeTo(offset, ORIGIN));
    }
    for (const [index, { parent, pose }] of this.rests.entries())
      poses[index] ??= compose(poses[parent], pose);
    this.world.ragdolls.drive(this.ragdoll, poses);
  }

  /** Before each drawn frame: poses the model as the ragdoll is. Only the root shifts, so no skin stretches. */
  update(): void {
    const poses = this.world.poses(this.bodies);
    for (const { index, bone, offset, position } of this.links) {
      place(bone, compose(poseAt(poses, index), offset));
      if (index > 0) bone.position.copy(position);
    }
  }
}
