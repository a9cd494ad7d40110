/** One character during one step: its capsule, and the colliders around it. */
import { atan2 } from "../../../core/math.js";
import type { Capsule } from "../rapier/probes.js";
import type { Accept, RawHit } from "../rapier/queries.js";
import { addScaled, distance, length, type Vec3, Y } from "../vector.js";
import type { Body, Collider } from "../world/handles.js";
import { obstacleTest } from "../world/pair-filter.js";
import type { World } from "../world/world.js";
import { type CharacterSpec, type ControllerState, driftOf } from "./model.js";
import { LEAST_YIELD, level, Mover } from "./mover.js";
import { type Obstacle, obstacleOf } from "./obstacles.js";
import { capsuleOf, offsetOf } from "./stance.js";
import { MARGIN, type Traffic } from "./traffic.js";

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
  neighbours: readonly Neighbour[] = [];
  /** The farthest that it and any neighbour can come towards each other in the step, m. */
  reach = 0;
  readonly startedAt: Vec3;
  /** The driven colliders that it has got out of the way of, at their next poses. */
  readonly passed: Obstacle[] = [];
  /** The other characters that it may have run into, by their bodies. */
  readonly others = new Map<Body, Obstacle>();
  /** Whether a kinematic or heavy body has pushed it in this step. */
  isPinned = false;
  /** Its neighbours include all that is within this travel of that place. */
  private searched = 0;
  private searchedAt: Vec3;

  constructor(
    readonly scenery: Scenery,
    readonly spec: CharacterSpec,
    readonly state: ControllerState,
  ) {
    const origin = scenery.world.core.engine.bodies.read("position", spec.body);
    this.capsule = capsuleOf(spec, state.crouching);
    this.startedAt = this.searchedAt = addScaled(origin, Y, offsetOf(spec, state.crouching));
    this.mover = new Mover([], spec, this.startedAt);
    this.lookAround();
  }

  /** Finds its neighbours: all that it can reach from here in this step, and all that can reach it. */
  lookAround(): void {
    const { spec, state, mover } = this;
    const { world, traffic } = this.scenery;
    const { dt, gravity } = world.core.settings;
    const travel = (length(state.walk) + length(driftOf(state)) + length(gravity) * dt) * dt;
    this.searchedAt = mover.position;
    this.searched = travel + MARGIN;
    this.neighbours = this.search(this.searched);
    this.reach = travel + traffic.reachAt(mover.position, spec.height / 2 + travel);
    if (this.reach === this.searched) return;
    const near = this.neighbours;
    const isArriving = (collider: Collider): boolean =>
      traffic.isFast(world.colliders.body(collider)) &&
      !near.some(({ obstacle }) => obstacle.collider === collider);
    this.neighbours = [...near, ...this.search(this.reach, isArriving)];
  }

  /** What it could meet within `travel` of where it is. */
  search(travel: number, isWanted?: Accept): Neighbour[] {
    const { spec, capsule, mover } = this;
    const { world, traffic, characters } = this.scenery;
    const { core } = world;
    const reach = spec.radius + 2 * spec.skin + travel;
    const tall = capsule.height / 2 + reach + Math.max(spec.step_height, spec.snap_distance);
    const isSolid = obstacleTest(core, spec.collider);
    const accept: Accept = isWanted
      ? (collider) => isSolid(collider) && isWanted(collider)
      : isSolid;
    return core.engine.queries
      .near(mover.position, [reach, tall, reach], accept)
      .map((collider) => {
        const { body } = core.colliders.get(collider).spec;
        let role: Role | "kinematic" = core.bodies.get(body).spec.type;
        if (role === "kinematic")
          role = characters.has(body)
            ? "character"
            : traffic.motions.has(body)
              ? "driven"
              : "still";
        const obstacle = obstacleOf(world, collider, capsule);
        if (role === "character") this.others.set(body, obstacle);
        return { body, role, obstacle };
      });
  }

  /**
   * Gives the mover what stops a move that it did not choose: the level, and `passed`. Such a move
   * can be of any length, so this may search anew. Loose bodies and characters are pushed aside later.
   */
  confine(travel: number, also?: Body, except?: Collider): Mover {
    const { mover, passed } = this;
    const isCovered = distance(mover.position, this.searchedAt) + travel <= this.searched;
    const firm = (isCovered ? this.neighbours : this.search(travel)).filter(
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
