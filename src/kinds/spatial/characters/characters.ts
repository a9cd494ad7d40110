import { checkPoint, checkVector, describe, documented } from "../fields.js";
import { inputChecker } from "../input.js";
import { scale, type Vec3 } from "../vector.js";
import { Collection } from "../world/collection.js";
import type { Body, Handle } from "../world/handles.js";
import { masksOf } from "../world/layers.js";
import { clone } from "../world/plain.js";
import type { Table } from "../world/table.js";
import type { World } from "../world/world.js";
import {
  AT_REST,
  type CharacterSpec,
  type ControllerState,
  completed,
  knock,
  massOf,
  type Progress,
} from "./model.js";
import { level } from "./mover.js";
import {
  type CharacterDescription,
  type CharacterInput,
  characterInputSchema,
  characterSchema,
} from "./schema.js";
import { heightOf } from "./stance.js";
import { stepCharacters } from "./step.js";

export type Character = Handle<"character">;

const CHARACTER = documented("The character", "spatial-features.md#characters");
const INPUT = documented("The input", "spatial-features.md#characters");
const checkInput = inputChecker(characterInputSchema, INPUT);

export interface CharacterState extends Readonly<Progress> {
  /** Of the capsule's centre when it stands upright. A crouch leaves it where it is. */
  readonly position: Vec3;
  /** From its feet to its head, as it is now. */
  readonly height: number;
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
      // They can run into each other, so all are stepped together.
      beforeAll: (entries) => stepCharacters(world, entries),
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
    this.steer(character, checkInput(input));
  }

  /** @internal As `move`, for input that has been checked. */
  steer(character: Character, { velocity, jump, crouch }: CharacterInput): void {
    const { spec, state } = this.table.get(character);
    if (velocity) state.wish = level(velocity);
    if (jump) state.press = spec.jump_buffer;
    if (crouch !== undefined) completed(state).wantsCrouch = crouch;
  }

  /** Knocks it back, in N·s. An impulse that points up at all lifts it off the ground. */
  applyImpulse(character: Character, impulse: Vec3): void {
    const { spec, state } = this.table.get(character);
    knock(completed(state), scale(checkVector("impulse", impulse), 1 / massOf(spec)));
  }

  /** @internal As `applyImpulse`, by the change of velocity. */
  knock(character: Character, velocity: Vec3): void {
    knock(completed(this.table.get(character).state), velocity);
  }

  /** Puts it somewhere else, at rest. */
  teleport(character: Character, position: Vec3): void {
    const { spec, state } = this.table.get(character);
    this.world.bodies.setPose(spec.body, { position: checkPoint("position", position) });
    const { wish, facing, wantsCrouch, crouching } = completed(state);
    Object.assign(state, AT_REST, { wish, facing, wantsCrouch, crouching });
  }

  state(character: Character): CharacterState {
    const { spec, state } = this.table.get(character);
    const { wish, wantsCrouch, walk, carried, rise, coyote, press, ...progress } = completed(
      clone(state),
    );
    return {
      position: this.world.bodies.position(spec.body),
      height: heightOf(spec, progress.crouching),
      grounded: state.ground !== null,
      ...progress,
    };
  }
}
