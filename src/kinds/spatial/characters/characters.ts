import { checkPoint, describe, documented } from "../fields.js";
import type { Vec3 } from "../vector.js";
import { Collection } from "../world/collection.js";
import type { Body, Handle } from "../world/handles.js";
import { masksOf } from "../world/layers.js";
import { clone } from "../world/plain.js";
import type { Table } from "../world/table.js";
import type { World } from "../world/world.js";
import { level } from "./mover.js";
import {
  type CharacterDescription,
  type CharacterInput,
  characterInputSchema,
  characterSchema,
} from "./schema.js";
import {
  AT_REST,
  type CharacterSpec,
  type ControllerState,
  type Progress,
  stepCharacter,
} from "./stride.js";

export type Character = Handle<"character">;

const CHARACTER = documented("The character", "spatial-features.md#characters");
const INPUT = documented("The input", "spatial-features.md#characters");

export interface CharacterState extends Readonly<Progress> {
  /** Of the capsule's centre. */
  readonly position: Vec3;
  readonly grounded: boolean;
}

/** Character controllers: `world.characters`. Each is an upright capsule on a kinematic body. */
export class Characters extends Collection<Character> {
  /** @internal */
  protected readonly table: Table<Character, CharacterSpec, ControllerState>;

  /** @internal */
  constructor(private readonly world: World) {
    super();
    this.table = world.core.addFeature({
      noun: "character",
      beforeStep: ({ spec, state }) => stepCharacter(world, spec, state),
    });
  }

  create(description: CharacterDescription = {}): Character {
    const { core, bodies } = this.world;
    const character = describe(characterSchema, description, CHARACTER);
    const { position, radius, height } = character;
    const layers = masksOf(character.layers, core.settings.layers, CHARACTER, ["layers"]);
    const shape = { kind: "capsule", radius, height: height - 2 * radius } as const;
    const body = bodies.create({ type: "kinematic", position, colliders: [{ shape, layers }] });
    const [collider] = bodies.colliders(body);
    const handle = this.table.add(position, { ...character, body, collider }, { ...AT_REST });
    core.own(body, handle);
    core.own(collider, handle);
    return handle;
  }

  remove(character: Character): void {
    const body = this.body(character);
    this.table.delete(character);
    this.world.bodies.remove(body);
  }

  body(character: Character): Body {
    return this.table.get(character).spec.body;
  }

  /** Says what it is to do, from the next step on. */
  move(character: Character, input: CharacterInput): void {
    const { velocity, jump } = describe(characterInputSchema, input, INPUT);
    this.steer(character, velocity, jump);
  }

  /** @internal As `move`, for input that has been checked. */
  steer(character: Character, velocity: Vec3 | undefined, jump: boolean): void {
    const { spec, state } = this.table.get(character);
    if (velocity) state.wish = level(velocity);
    if (jump) state.press = spec.jump_buffer;
  }

  /** Puts it somewhere else, at rest. */
  teleport(character: Character, position: Vec3): void {
    const { spec, state } = this.table.get(character);
    this.world.bodies.setPose(spec.body, { position: checkPoint("position", position) });
    Object.assign(state, AT_REST, { wish: state.wish, facing: state.facing });
  }

  state(character: Character): CharacterState {
    const { spec, state } = this.table.get(character);
    const { wish, walk, carried, rise, coyote, press, ...progress } = clone(state);
    return {
      position: this.world.bodies.position(spec.body),
      grounded: state.ground !== null,
      ...progress,
    };
  }
}
