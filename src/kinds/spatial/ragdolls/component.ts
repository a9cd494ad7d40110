import { command, component, entryFields, measure, nameField } from "../scene/component.js";
import type { Ragdoll } from "./drive.js";
import { strengthField } from "./profile.js";
import { hitFields, modeField, type RagdollMode, ragdollSchema } from "./schema.js";

const ragdoll = nameField("Ragdoll");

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
    measure(
      "ragdoll_energy",
      "The kinetic energy of a ragdoll, in joules.",
      { ragdoll },
      (entry, names) => {
        const handle = names.find("ragdoll", entry.ragdoll, "ragdoll");
        return (world) => world.ragdolls.kineticEnergy(handle);
      },
    ),
  ],
  commands: [
    command(
      "ragdoll.hit",
      "A blow that the bones near it give way to.",
      { ragdoll, ...hitFields },
      (entry, names, world) => {
        const { point, impulse, radius, recover_time } = entry;
        world.ragdolls.hit(names.find("ragdoll", entry.ragdoll, "ragdoll"), {
          point,
          impulse,
          radius,
          recover_time,
        });
      },
    ),
    command(
      "ragdoll.set_mode",
      "Changes how a ragdoll moves.",
      { ragdoll, mode: modeField },
      (entry, names, world) =>
        world.ragdolls.setMode(names.find("ragdoll", entry.ragdoll, "ragdoll"), entry.mode),
    ),
    command(
      "ragdoll.set_strength",
      "Changes how hard bones follow the animation when blended.",
      { ragdoll, strength: strengthField, bone: nameField("Bone", "If omitted: all.").optional() },
      (entry, names, world) =>
        world.ragdolls.setStrength(
          names.find("ragdoll", entry.ragdoll, "ragdoll"),
          entry.strength,
          entry.bone,
        ),
    ),
  ],
});
