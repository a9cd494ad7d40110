/** Makes a ragdoll that fits a skinned model. */
import * as z from "zod";
import { nearestName, show } from "../core/problems.js";
import { checkChoice, checkPose, describe, documented, fault } from "../kinds/spatial/fields.js";
import { readAnatomy } from "../kinds/spatial/ragdolls/build.js";
import type { Ragdoll } from "../kinds/spatial/ragdolls/drive.js";
import { fitProfile, ownersOf } from "../kinds/spatial/ragdolls/fit/fit.js";
import { findLimbs } from "../kinds/spatial/ragdolls/fit/limb-names.js";
import { findPerson } from "../kinds/spatial/ragdolls/fit/person.js";
import { lineOf, type Rig } from "../kinds/spatial/ragdolls/fit/rig.js";
import { humanoidRows } from "../kinds/spatial/ragdolls/humanoid.js";
import { profileSchema, type RagdollProfile } from "../kinds/spatial/ragdolls/profile.js";
import { modeField, type RagdollMode } from "../kinds/spatial/ragdolls/schema.js";
import { ORIGIN, relativeTo } from "../kinds/spatial/vector.js";
import type { World } from "../kinds/spatial/world/world.js";
import type { Binding } from "./binding.js";
import { poseOfBone } from "./bones.js";
import { type ModelRig, readRig, type SkinnedModel } from "./rig.js";
import { RagdollSkin } from "./skin.js";

const OPTIONS = documented("The options", "ragdolls.md#from-a-skinned-model");

export interface ProfileOptions {
  /** In kg. If omitted: that of a person of its size, or else of its volume of water. */
  readonly mass?: number;
  /** The model's name for bones of the humanoid that are not found by themselves: `{ shin_l: "Bone.012" }`. */
  readonly names?: Readonly<Record<string, string>>;
}

export interface ModelRagdollOptions extends ProfileOptions {
  /** If omitted: `"kinematic"`. */
  readonly mode?: RagdollMode;
  /** What `profileFromModel` gave for this model, perhaps edited, in place of a new fit. */
  readonly profile?: RagdollProfile;
  /** One that was made for this model, such as in a world from a file. It is joined as it lies. */
  readonly ragdoll?: Ragdoll;
}

const profileOptions = z.object({
  mass: profileSchema.shape.total_mass.unwrap().optional(),
  names: z.record(z.string(), z.string()).optional(),
});

const ragdollOptions = profileOptions.extend({
  mode: modeField.optional(),
  profile: z.record(z.string(), z.unknown()).optional(),
  ragdoll: z.number().optional(),
});

function boneNamed({ bones }: Rig, name: string, path: string[]): number {
  const names = bones.map((bone) => bone.name);
  if (names.includes(name)) return names.indexOf(name);
  const nearest = show(nearestName(name, names));
  throw fault(OPTIONS, path, `the model has no bone ${show(name)}; the nearest is ${nearest}`);
}

function fit(rig: Rig, { mass, names = {} }: ProfileOptions): RagdollProfile {
  const roles = humanoidRows().map(([role]) => role);
  const given = Object.entries(names).map(([role, name]): [string, number] => [
    checkChoice("names", role, roles),
    boneNamed(rig, name, ["names", role]),
  ]);
  const person = findPerson(rig, findLimbs(rig, new Map(given)));
  if (given.length > 0 && !person) {
    const expected = "both thighs, shins, upper arms and forearms of a person who stands upright";
    throw fault(OPTIONS, ["names"], `with those that were found, expected ${expected}`);
  }
  return fitProfile(rig, person, mass);
}

/** `bodies` are the rig's bones that the ragdoll has, in its order. */
function bind(rig: ModelRig, bodies: readonly number[]): Binding {
  const { bones, objects } = rig;
  const owners = ownersOf(rig, bodies);
  const poses = bodies.map((bone) => poseOfBone(objects[bone][0]));
  for (const pose of poses) checkPose("model", pose, ORIGIN);
  const isHeld = (bone: number) => lineOf(rig, bone).some((at) => bodies.includes(at));
  const others = [...bones.keys()].filter((bone) => !bodies.includes(bone));
  return {
    links: bodies.map((bone, index) => ({ index, bone: objects[bone][0], offset: ORIGIN })),
    copies: bodies.flatMap((bone, index) =>
      objects[bone].slice(1).map((copy) => ({ index, bone: copy, offset: ORIGIN })),
    ),
    strays: others
      .filter((bone) => !isHeld(bone) && bones[bone].skin.length > 0)
      .flatMap((bone) => {
        const offset = relativeTo(poses[owners[bone]], poseOfBone(objects[bone][0]));
        return objects[bone].map((each) => ({ index: owners[bone], bone: each, offset }));
      }),
    merged: others.filter(isHeld).flatMap((bone) => objects[bone]),
  };
}

/** The JSON of a ragdoll that fits the model, with its skeleton inside. The model's place and pose do not matter. */
export function profileFromModel(
  model: SkinnedModel,
  options: ProfileOptions = {},
): RagdollProfile {
  describe(profileOptions, options, OPTIONS);
  return fit(readRig(model), options);
}

/** Makes a ragdoll where the model is, in its present pose, and joins the two. */
export function ragdollFromModel(
  world: World,
  model: SkinnedModel,
  options: ModelRagdollOptions = {},
): RagdollSkin {
  const { ragdolls } = world;
  describe(ragdollOptions, options, OPTIONS);
  const rig = readRig(model);
  const bindTo = (bones: readonly { name: string }[], option: string) =>
    bind(
      rig,
      bones.map(({ name }) => boneNamed(rig, name, [option])),
    );
  const join = (ragdoll: Ragdoll, binding: Binding) => {
    // three.js measures a mesh's bounds once, and would cull a body that has since fallen out of them.
    for (const mesh of rig.meshes) mesh.frustumCulled = false;
    return new RagdollSkin(world, ragdoll, undefined, undefined, binding);
  };

  const { ragdoll, mass, mode = "kinematic" } = options;
  if (ragdoll !== undefined) {
    const extra = Object.entries(options).find(
      ([key, value]) => key !== "ragdoll" && value !== undefined,
    );
    if (extra) throw fault(OPTIONS, [extra[0]], "it cannot be given for a ragdoll that exists");
    return join(ragdoll, bindTo(ragdolls.bones(ragdoll), "ragdoll"));
  }
  const profile = { ...(options.profile ?? fit(rig, options)), ...(mass && { total_mass: mass }) };
  const binding = bindTo(readAnatomy(undefined, profile).bones, "profile");
  const skin = join(ragdolls.create({ profile, mode: "kinematic" }), binding);
  skin.teleport();
  ragdolls.setMode(skin.ragdoll, mode);
  return skin;
}
