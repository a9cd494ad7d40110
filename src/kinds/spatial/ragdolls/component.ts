import { component, entryFields, nameField } from "../scene/component.js";
import { targeting } from "../targets.js";
import type { Ragdoll } from "./drive.js";
import { strengthField } from "./profile.js";
import { hitSchema, modeField, type RagdollMode, ragdollSchema } from "./schema.js";

const { measure, command } = targeting("ragdoll", "Ragdoll");

export interface RagdollInspection {
  readonly mode: RagdollMode;
  /** Kinetic, J. */
  readonly energy: number;
  /** The widest gap in a joint, m. */
  readonly jointError: number;
}

export const ragdolls = component({
  noun: "ragdoll",
  about: {
    title: "Ragdolls",
    description:
      "Their bones are named `NAME.head` and so on. Their animation is the pose that they start in.",
  },
  limit: 256,
  schema: ragdollSchema.extend(entryFields),
  weigh: ({ skeleton, profile }) => ({
    colliders: (skeleton ?? profile?.skeleton)?.bones.length ?? 16,
  }),
  build: (world, entry): Ragdoll => world.ragdolls.create(entry),
  parts: (world, handle) =>
    Object.fromEntries(world.ragdolls.bones(handle).map(({ name, body }) => [name, body])),
  inspect: (world, handle): RagdollInspection => ({
    mode: world.ragdolls.mode(handle),
    energy: world.ragdolls.kineticEnergy(handle),
    jointError: world.ragdolls.maxJointError(handle),
  }),
  measures: [
    measure("ragdoll_energy", "The kinetic energy of a ragdoll, in joules.", (world, ragdoll) =>
      world.ragdolls.kineticEnergy(ragdoll),
    ),
  ],
  commands: [
    command(
      "ragdoll.hit",
      "Strikes a ragdoll. The bones near the point go limp for a while.",
      hitSchema.shape,
      (world, ragdoll, hit) => world.ragdolls.hit(ragdoll, hit),
    ),
    command(
      "ragdoll.set_mode",
      "Changes how a ragdoll moves.",
      { mode: modeField },
      (world, ragdoll, { mode }) => world.ragdolls.setMode(ragdoll, mode),
    ),
    command(
      "ragdoll.set_strength",
      "Changes how hard bones follow the animation when blended.",
      { strength: strengthField, bone: nameField("Bone", "If omitted: all.").optional() },
      (world, ragdoll, { strength, bone }) => world.ragdolls.setStrength(ragdoll, strength, bone),
    ),
  ],
});
