/** What never changes in the picture of a 3D scene. */
import type { Presentation } from "../../../core/scene-fields.js";
import type { Pose, Vec3 } from "../vector.js";
import type { BodyType } from "../world/body-schema.js";
import type { Body, Joint } from "../world/handles.js";
import type { Shape } from "../world/shapes.js";
import type { World } from "../world/world.js";
import type { Rig, Thing } from "./compile.js";
import { type Component, LOOKS, type Look } from "./component.js";
import type { COMPONENTS, ComponentKey } from "./components/index.js";

export interface BodyLooks extends Pose {
  readonly name: string;
  /** The name of the scene's entry that it is, or is a part of. */
  readonly owner: string;
  readonly color?: string;
  /** Its entry's, or else the one that its surface is named after. */
  readonly look?: Look;
  readonly type: BodyType;
  readonly mass: number;
  readonly colliders: readonly (Pose & { readonly shape: Shape; readonly sensor: boolean })[];
}

type ThingLooks<C> =
  C extends Component<infer _Entry, infer _Handle, infer _Seen, infer Looks>
    ? Pick<Thing, "name" | "color" | "look"> & { readonly looks: Looks }
    : never;

export interface SpatialLooks {
  /** In the order of `inspect().bodies`, as they start before any jitter. */
  readonly bodies: readonly BodyLooks[];
  /** Each component's entries, in the order of its list in an inspection. */
  readonly things: {
    readonly [Key in ComponentKey]: readonly ThingLooks<(typeof COMPONENTS)[Key]>[];
  };
  /** For each joint, its two bodies as indices into `bodies`; −1 is the world. */
  readonly jointBodies: readonly (readonly number[])[];
  /** For each joint, the force that breaks it, if any does. */
  readonly jointStrengths: readonly (number | undefined)[];
  /** For each agent, its body. */
  readonly agentBodies: readonly number[];
  readonly camera?: { readonly position: Vec3; readonly target: Vec3; readonly follow: boolean };
  readonly presentation: Presentation;
}

export function looksOf(world: World, rig: Rig): Omit<SpatialLooks, "camera" | "presentation"> {
  const { bodies, colliders, joints } = world;
  const indices = new Map(rig.parts.map(({ handle }, index) => [handle, index]));
  const indexOf = (body: Body | null): number => indices.get(body as Body) ?? -1;
  const lookOfSurface = (body: Body): Look | undefined => {
    const [first] = bodies.colliders(body);
    const surface = first === undefined ? undefined : colliders.describe(first).surface;
    return LOOKS.find((look) => look === surface?.name);
  };
  const jointSpecs = rig.things.joints.map(({ handle }) => joints.describe(handle as Joint));
  return {
    bodies: rig.parts.map(({ name, color, handle, owner }) => ({
      name,
      owner: owner.name,
      color,
      look: owner.look ?? lookOfSurface(handle),
      type: bodies.type(handle),
      mass: bodies.mass(handle),
      ...bodies.pose(handle),
      colliders: bodies.colliders(handle).map((collider) => {
        const { shape, position, rotation, sensor } = colliders.describe(collider);
        return { shape, position, rotation, sensor };
      }),
    })),
    things: rig.things as SpatialLooks["things"],
    jointBodies: jointSpecs.map(({ body1, body2 }) => [indexOf(body1), indexOf(body2)]),
    jointStrengths: jointSpecs.map(({ break_force }) => break_force),
    agentBodies: rig.agents.map(({ body }) => indexOf(body)),
  };
}
