/** The order in which the characters of a world take one step. */
import { atan2 } from "../../../core/math.js";
import { addScaled, DOWN, length, scale, subtract, UNTURNED } from "../vector.js";
import type { World } from "../world/world.js";
import { Blows } from "./blows.js";
import { partAll } from "./crowd.js";
import { dodgeAll, ride, skid } from "./drift.js";
import { Figure, type Scenery } from "./figure.js";
import { type CharacterSpec, type ControllerState, completed } from "./model.js";
import { fitCollider, offsetOf } from "./stance.js";
import { hasHeadroom, prepare, stride } from "./stride.js";
import { Traffic } from "./traffic.js";

interface CharacterEntry {
  readonly spec: CharacterSpec;
  readonly state: ControllerState;
}

/** In the stance that it wants, if there is room for that. */
function figureOf(scenery: Scenery, { spec, state }: CharacterEntry): Figure {
  state.crouching ||= state.wantsCrouch;
  const figure = new Figure(scenery, spec, state);
  if (state.wantsCrouch || !state.crouching || !hasHeadroom(figure)) return figure;
  state.crouching = false;
  return new Figure(scenery, spec, state);
}

function move(figure: Figure): Blows {
  const { mover } = figure;
  const blows = new Blows(figure);
  stride(figure);
  const strode = mover.position;
  skid(figure, blows);
  const skidded = mover.position;
  ride(figure);
  dodgeAll(figure, strode, skidded);
  return blows;
}

/** Hands its new place to the solver. */
function commit({ scenery, spec, state, mover, startedAt }: Figure, wasCrouching: boolean): void {
  const { core, dt } = scenery.world;
  const { wish, crouching } = state;
  state.facing = length(wish) > 0 ? atan2(wish[0], wish[2]) : state.facing + state.platformYaw;
  state.velocity = scale(subtract(mover.position, startedAt), 1 / dt);
  if (crouching !== wasCrouching) fitCollider(core, spec, crouching);
  const position = addScaled(mover.position, DOWN, offsetOf(spec, crouching));
  core.engine.bodies.moveTo(spec.body, { position, rotation: UNTURNED });
}

/** Call it before the solver runs, and what it returns afterwards. */
export function stepCharacters(world: World, entries: readonly CharacterEntry[]): () => void {
  const characters = new Set(entries.map(({ spec }) => spec.body));
  const scenery = { world, characters, traffic: new Traffic(world, characters) };
  const stances = entries.map(({ state }) => completed(state).crouching);
  for (const { spec, state } of entries) prepare(world, spec, state);
  const figures = entries.map((entry) => figureOf(scenery, entry));
  const blows = figures.map(move);
  partAll(new Map(figures.map((figure) => [figure.spec.body, figure])));
  for (const [index, figure] of figures.entries()) commit(figure, stances[index]);
  return () => {
    for (const each of blows) each.settle();
  };
}
