/** Brings the solver's state of an adopted world into line with the scene that it is now in. */
import { placeAt } from "../../characters/platforms.js";
import { fitCollider } from "../../characters/stance.js";
import { add, distance, inverse, multiply, type Pose, subtract } from "../../vector.js";
import { configureSolver } from "../../world/configure.js";
import { tableOf } from "../../world/features.js";
import type { Body } from "../../world/handles.js";
import type { JointSpec } from "../../world/joint-schema.js";
import { displace, groupsOf } from "../../world/linkage.js";
import type { Settings } from "../../world/settings.js";
import type { World } from "../../world/world.js";
import { plainMotionOf, rebuild } from "../../world/world-file.js";

/** More than float32 loses at a hundred metres, m. */
const TOLERANCE = 1e-4;
/** A step starts from the impulses of the last. They would throw a body that has lost more of its mass. */
const LEAST_MASS_RATIO = 0.5;

/** Where a fixed body started in the snapshot's scene, and where it starts in ours. */
export interface Relocation {
  readonly body: Body;
  readonly theirs: Pose;
  readonly ours: Pose;
}

/** Whether a solver that was made for one can go on under the other. */
export const isSameSolver = (a: Settings, b: Settings): boolean =>
  (["dt", "substeps", "passes", "sleeping"] as const).every((key) => a[key] === b[key]);

/** A torn-off part has the mass that the vehicle's design gives it. */
function weighLostParts({ core, bodies }: World): void {
  for (const { spec, state } of tableOf(core, "vehicle").values()) {
    for (const { name, body } of state.wear.loose) {
      const part = spec.damage?.parts.find((each) => each.name === name);
      if (part) core.colliders.amend(bodies.colliders(body)[0], { mass: part.mass });
    }
  }
}

/** Every collider has come back as our scene built it, which for a character is upright. */
function keepCrouches({ core }: World): void {
  for (const { spec, state } of tableOf(core, "character").values())
    if (state.crouching) fitCollider(core, spec, true);
}

/** Returns the bodies that it moved. A fixed one keeps the offset that jitter or a command gave it. */
function relocate(world: World, relocations: readonly Relocation[]): Body[] {
  const { core, bodies, frame, dt } = world;
  const moved: Body[] = [];
  for (const { body, theirs, ours } of relocations) {
    if (!bodies.has(body) || JSON.stringify(theirs) === JSON.stringify(ours)) continue;
    const { position, rotation } = bodies.pose(body);
    bodies.setPose(body, {
      position: add(ours.position, subtract(position, theirs.position)),
      rotation: multiply(multiply(rotation, inverse(theirs.rotation)), ours.rotation),
    });
    moved.push(body);
  }
  for (const { spec } of tableOf(core, "platform").values()) {
    const position = placeAt(spec, frame, dt);
    if (distance(position, bodies.position(spec.body)) < TOLERANCE) continue;
    bodies.setPose(spec.body, { position });
    moved.push(spec.body);
  }
  return moved;
}

/**
 * The solver would shut the gap that a longer arm leaves with a jerk. This does it at the same
 * angles, in each group that has a joint which `mayBeOpen`.
 */
function closeJoints(world: World, mayBeOpen: (joint: JointSpec) => boolean): void {
  const { core, bodies } = world;
  const dynamic = bodies.all().filter((body) => bodies.type(body) === "dynamic");
  for (const group of groupsOf(core, dynamic)) {
    if (group.some(({ joint }) => joint && mayBeOpen(joint)))
      displace(world, group, undefined, true);
  }
}

/** How the snapshot's scene differs from ours, besides the numbers in its specs. */
export interface Differences {
  readonly relocations: readonly Relocation[];
  readonly shapes: boolean;
  readonly anchors: boolean;
  /** Its solver cannot go on here, so contacts start afresh. */
  readonly solver: boolean;
}

/** `world` has our specs, and still the solver of the snapshot. */
export function adoptPhysics(
  world: World,
  { relocations, shapes, anchors, solver }: Differences,
): void {
  const { core, bodies } = world;
  const all = bodies.all();
  const masses = all.map((body) => bodies.mass(body));
  weighLostParts(world);
  keepCrouches(world);
  configureSolver(world, shapes);
  if (solver || all.some((body, at) => bodies.mass(body) < LEAST_MASS_RATIO * masses[at]))
    core.load(rebuild(core.save(), plainMotionOf(core)));
  const moved = new Set<Body | null>(relocate(world, relocations));
  if (anchors || moved.size > 0)
    closeJoints(world, ({ body1, body2 }) => anchors || moved.has(body1) || moved.has(body2));
}
