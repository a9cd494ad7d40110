import * as z from "zod";
import { flagField, positiveField } from "../../../core/fields.js";
import { hypot } from "../../../core/math.js";
import { MAX_MAGNITUDE, vectorField } from "../fields.js";
import { action, component, entryFields, nameField } from "../scene/component.js";
import { targeting } from "../targets.js";
import { tableOf } from "../world/features.js";
import type { Character } from "./characters.js";
import type { Platform } from "./platforms.js";
import { characterInputSchema, characterSchema, platformFields } from "./schema.js";

const { measure, command } = targeting("character", "Character");

export interface CharacterInspection {
  readonly grounded: boolean;
  readonly sliding: boolean;
  /** About Y from +Z, rad. */
  readonly facing: number;
  /** How far a crouch has lowered its head, m. Recordings of the first release lack it. */
  readonly crouch?: number;
  /** How fast it walks, whatever carries it, m/s. They lack this too. */
  readonly pace?: number;
}

const walk = action(
  "walk",
  "Three channels: the velocity along X and along Z as shares of `speed`, and jump, which acts above 0.5.",
  {
    character: nameField("Character"),
    speed: positiveField(1000, {
      title: "Speed",
      description: "The top speed, in any direction.",
      unit: "m/s",
    }).default(4),
    crouch: flagField({
      title: "Crouch",
      description: "True adds a fourth channel, crouch, which holds above 0.5.",
    }).optional(),
  },
  (entry, names) => {
    const handle = names.find("character", entry.character, "character");
    return {
      target: handle,
      channels: [
        { name: "x", low: -1, high: 1 },
        { name: "z", low: -1, high: 1 },
        { name: "jump", low: 0, high: 1 },
        ...(entry.crouch ? [{ name: "crouch", low: 0, high: 1 }] : []),
      ],
      apply({ characters }, values) {
        const speed = entry.speed / Math.max(1, hypot(values[0], values[1]));
        characters.steer(handle, {
          velocity: [speed * values[0], 0, speed * values[1]],
          jump: values[2] > 0.5,
          crouch: entry.crouch ? values[3] > 0.5 : undefined,
        });
      },
    };
  },
);

export const characters = component({
  noun: "character",
  about: { title: "Characters", description: "Capsules that walk. Each is named `NAME.body`." },
  limit: 1024,
  schema: characterSchema.safeExtend(entryFields),
  build: (world, entry): Character => world.characters.create(entry),
  parts: (world, handle) => ({ body: world.characters.body(handle) }),
  inspect(world, handle): CharacterInspection {
    const { grounded, sliding, facing, height } = world.characters.state(handle);
    const { spec, state } = tableOf(world.core, "character").get(handle);
    const pace = hypot(state.walk[0], state.walk[2]);
    return { grounded, sliding, facing, crouch: spec.height - height, pace };
  },
  actions: [walk],
  measures: [
    measure("grounded", "1 while a character stands on something, else 0.", (world, character) =>
      Number(world.characters.state(character).grounded),
    ),
  ],
  commands: [
    command(
      "character.move",
      "Says what a character is to do. A `walk` action overrides its velocity.",
      characterInputSchema.shape,
      (world, character, input) => world.characters.steer(character, input),
    ),
    command(
      "character.impulse",
      "Knocks a character back.",
      {
        impulse: vectorField(
          {
            title: "Impulse",
            description: "Any upward part lifts it off the ground.",
            unit: "N·s",
          },
          MAX_MAGNITUDE,
        ),
      },
      (world, character, { impulse }) => world.characters.applyImpulse(character, impulse),
    ),
    command(
      "character.teleport",
      "Puts a character somewhere else, at rest.",
      { position: vectorField({ title: "Position", description: "Of its centre.", unit: "m" }) },
      (world, character, { position }) => world.characters.teleport(character, position),
    ),
    command(
      "character.state",
      "Answers with a character's state, and the name of its ground.",
      {},
      (world, character, _, names) => {
        const { ground, ...state } = world.characters.state(character);
        const body = names.nameOf(ground?.body);
        return { ...state, ground: ground && { ...ground, collider: undefined, body } };
      },
    ),
  ],
});

export const platforms = component({
  noun: "platform",
  about: { title: "Platforms", description: "Each sends a kinematic body to and fro." },
  limit: 1024,
  schema: z.object({ ...entryFields, ...platformFields(z.string()) }),
  build: (world, entry, names): Platform =>
    world.platforms.create({ ...entry, body: names.find("body", entry.body, "body") }),
});
