/** One character during one step: its capsule, and the colliders around it. */
import { atan2 } from "../../../core/math.js";
import type { Capsule } from "../rapier/probes.js";
import type { RawHit } from "../rapier/queries.js";
import { addScaled, length, type Vec3, Y } from "../vector.js";
import type { Body, Collider } from "../world/handles.js";
import { obstacleTest } from "../world/pair-filter.js";
import type { World } from "../world/world.js";
import { type CharacterSpec, type ControllerState, driftOf } from "./model.js";
import { LEAST_YIELD, level, Mover } from "./mover.js";
import { type Obstacle, obstacleOf } from "./obstacles.js";
import { capsuleOf, offsetOf } from "./stance.js";
import type { Traffic } from "./traffic.js";

/** `still` is a kinematic body that does not move in this step, and `driven` one that does. */
export type Role = "fixed" | "still" | "driven" | "dynamic" | "character";

export interface Neighbour {
  readonly body: Body;
  readonly role: Role;
  readonly obstacle: Obstacle;
}

/** What the characters of a world share for one step. */
export interface Scenery {
  readonly world: World;
  readonly traffic: Traffic;
  /** The bodies of all characters. */
  readonly characters: ReadonlySet<Body>;
}

/** Its positions are those of the centre of its capsule. */
export class Figure {
  readonly capsule: Capsule;
  readonly mover: Mover;
  readonly neighbours: readonly Neighbour[];
  readonly startedAt: Vec3;
  /** The driven colliders that it has got out of the way of, at their next poses. */
  readonly passed: Obstacle[] = [];
  /** The other characters that it may have run into, by their bodies. */
  readonly others = new Map<Body, Obstacle>();
  /** Whether a kinematic or heavy body has pushed it in this step. */
  isPinned = false;

  constructor(
    readonly scenery: Scenery,
    readonly spec: CharacterSpec,
    readonly state: ControllerState,
  ) {
    const { world, traffic } = scenery;
    const { core, dt } = world;
    const origin = core.engine.bodies.read("position", spec.body);
    this.capsule = capsuleOf(spec, state.crouching);
    this.startedAt = addScaled(origin, Y, offsetOf(spec, state.crouching));
    const speed = length(state.walk) + length(driftOf(state)) + length(core.settings.gravity) * dt;
    const travel = 2 * speed * dt;
    const arriving = traffic.reachAt(origin, spec.height / 2 + travel);
    this.neighbours = this.search(this.startedAt, travel + arriving);
    const obstacles = this.neighbours.map(({ obstacle }) => obstacle);
    this.mover = new Mover(obstacles, spec, this.startedAt);
  }

  /** All that it could meet within `travel` of a place. */
  search(center: Vec3, travel: number): Neighbour[] {
    const { spec, capsule } = this;
    const { world, traffic, characters } = this.scenery;
    const { core } = world;
    const reach = spec.radius + 5 * spec.skin + travel;
    const tall = capsule.height / 2 + reach + Math.max(spec.step_height, spec.snap_distance);
    const accept = obstacleTest(core, spec.collider);
    return core.engine.queries.near(center, [reach, tall, reach], accept).map((collider) => {
      const { body } = core.colliders.get(collider).spec;
      let role: Role | "kinematic" = core.bodies.get(body).spec.type;
      if (role === "kinematic")
        role = characters.has(body) ? "character" : traffic.motions.has(body) ? "driven" : "still";
      const obstacle = obstacleOf(world, collider, capsule);
      if (role === "character") this.others.set(body, obstacle);
      return { body, role, obstacle };
    });
  }

  /**
   * Gives the mover what stops a move that it did not choose: the level, and `passed`. Such a move
   * can be of any length, so this searches anew. Loose bodies and characters are pushed aside later.
   */
  confine(travel: number, also?: Body, except?: Collider): Mover {
    const { mover, passed } = this;
    const firm = this.search(mover.position, travel).filter(
      ({ body, role }) => role === "fixed" || role === "still" || body === also,
    );
    const all = [...firm.map(({ obstacle }) => obstacle), ...passed];
    mover.obstacles = all.filter(({ collider }) => collider !== except);
    return mover;
  }

  /** Is pushed `depth` metres along `normal`, by the collider `by`. Returns what it could not go. */
  giveWay(normal: Vec3, depth: number, by?: Collider): number {
    const mover = this.confine(depth / LEAST_YIELD, undefined, by);
    return mover.giveWay(normal, depth, this.state.ground ?? undefined);
  }

  standOn(support: RawHit | undefined): void {
    if (!support) {
      this.state.ground = null;
      return;
    }
    const { collider, point, normal } = support;
    const body = this.scenery.world.colliders.body(collider);
    const slope = atan2(length(level(normal)), normal[1]);
    this.state.ground = { collider, body, point, normal, slope };
    this.state.rise = 0;
  }
}
