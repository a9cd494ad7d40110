/** Joins the bones of a skinned mesh to a ragdoll, both ways. */
import type { Object3D } from "three";
import type { Ragdoll } from "../kinds/spatial/ragdolls/drive.js";
import { compose, invert, type Pose, poseAt, relativeTo } from "../kinds/spatial/vector.js";
import type { Body } from "../kinds/spatial/world/handles.js";
import type { World } from "../kinds/spatial/world/world.js";
import { type Binding, bindByName, type Link } from "./binding.js";
import { type Local, localOf, Overrides, placeBone, poseOfBone } from "./bones.js";

const depthOf = ({ parent }: Object3D): number => (parent ? 1 + depthOf(parent) : 0);

/**
 * `ragdollFromModel` returns one. For a ragdoll of your own, make it while the model and the ragdoll
 * stand in the same pose. Their bones need not share axes, and the model may have more. A bone of the
 * ragdoll that the model lacks moves with its parent.
 */
export class RagdollSkin {
  private readonly binding: Binding;
  /** All that `update` poses, in the model's order, parents first. */
  private readonly posed: Link[];
  private readonly bodies: Body[];
  /** Of each of the ragdoll's bones: its parent, and its pose within that. */
  private readonly rests: { parent: number; pose: Pose }[];
  private readonly overrides = new Overrides();
  /** The merged bones as they were when it went limp. */
  private frozen?: Local[];

  /** `names` gives the model's name for each bone of the ragdoll whose own name it lacks. */
  constructor(
    world: World,
    ragdoll: Ragdoll,
    model: Object3D,
    names?: Readonly<Record<string, string>>,
  );
  /** @internal */
  constructor(world: World, ragdoll: Ragdoll, model: undefined, names: undefined, binding: Binding);
  constructor(
    private readonly world: World,
    readonly ragdoll: Ragdoll,
    model?: Object3D,
    names: Readonly<Record<string, string>> = {},
    binding = bindByName(world, ragdoll, model as Object3D, names),
  ) {
    const bones = world.ragdolls.bones(ragdoll);
    const locals = world.ragdolls.localPoses(ragdoll);
    const { links, copies, strays } = binding;
    this.binding = binding;
    this.posed = [...links, ...copies, ...strays].sort((a, b) => depthOf(a.bone) - depthOf(b.bone));
    this.bodies = bones.map(({ body }) => body);
    this.rests = bones.map(({ parent }, index) => ({ parent, pose: locals[index] }));
  }

  /** Before each step: runs `animate`, such as `() => mixer.update(world.dt)`, and has the ragdoll follow the result. */
  drive(animate?: () => void): void {
    this.world.ragdolls.drive(this.ragdoll, this.animated(animate));
  }

  /** Like `drive`, but the ragdoll is there at once and at rest: for a model that has jumped to another place or pose. */
  teleport(animate?: () => void): void {
    this.world.ragdolls.setPoses(this.ragdoll, this.animated(animate));
    this.frozen = undefined;
  }

  /** Before each drawn frame: poses the model as the ragdoll is. */
  update(): void {
    const poses = this.world.poses(this.bodies);
    this.uncover();
    for (const [index, { position, quaternion }] of this.frozen?.entries() ?? []) {
      this.overrides.apply(this.binding.merged[index], (bone) => {
        bone.position.copy(position);
        bone.quaternion.copy(quaternion);
      });
    }
    for (const { index, bone, offset, keepsPlace } of this.posed) {
      this.overrides.apply(bone, (_, before) => {
        placeBone(bone, compose(poseAt(poses, index), offset));
        if (keepsPlace) bone.position.copy(before.position);
      });
    }
  }

  /** Brings back the animation's own pose, and notes it if the ragdoll has just gone limp. */
  private uncover(): void {
    const isLimp = this.world.ragdolls.mode(this.ragdoll) === "dynamic";
    this.overrides.undo();
    this.frozen = isLimp ? (this.frozen ?? this.binding.merged.map(localOf)) : undefined;
  }

  private animated(animate?: () => void): Pose[] {
    const { links, strays } = this.binding;
    this.uncover();
    animate?.();
    const poses: Pose[] = [];
    for (const { index, bone, offset } of links)
      poses[index] = compose(poseOfBone(bone), invert(offset));
    for (const [index, { parent, pose }] of this.rests.entries())
      poses[index] ??= compose(poses[parent], pose);
    for (const stray of this.frozen ? [] : strays)
      stray.offset = relativeTo(poses[stray.index], poseOfBone(stray.bone));
    return poses;
  }
}
