import type * as z from "zod";
import type { Path } from "../../../core/problems.js";
import { describe, documented, fault, type Subject } from "../fields.js";
import { canBuild } from "../rapier/shapes.js";
import { compose, type Pose, unitQuat } from "../vector.js";
import {
  type BodyType,
  type ColliderDescription,
  type ColliderSpec,
  colliderSchema,
  surfaceSchema,
} from "./body-schema.js";
import { Collection } from "./collection.js";
import type { Core } from "./core.js";
import type { Body, Collider } from "./handles.js";
import { masksOf } from "./layers.js";
import { needsPairFilter } from "./pair-filter.js";
import { clone } from "./plain.js";
import { identityOf, isSurface, type Shape } from "./shapes.js";

const COLLIDER = documented("The collider", "spatial-scenes.md#colliders");
const SURFACE = documented("The surface", "spatial-features.md#roads-and-surfaces");

type Checked = Omit<ColliderSpec, "body">;

export function checkBuildable(shape: Shape, subject: Subject, path: Path): void {
  if (!canBuild(shape)) throw fault(subject, [...path, "points"], "they span no volume");
}

/** @internal The checks that need the world or the body, which come after those of the schema. */
export function checkCollider(
  core: Core,
  written: z.output<typeof colliderSchema>,
  type: BodyType,
  subject: Subject,
  path: Path,
): Checked {
  if (isSurface(written.shape) && type === "dynamic") {
    const message = `a ${written.shape.kind} has no inside, so its body cannot be dynamic; use a "hull", or the hulls of decomposeMesh (docs/meshes.md#concave-bodies)`;
    throw fault(subject, [...path, "shape"], message);
  }
  checkBuildable(written.shape, subject, [...path, "shape"]);
  const layers = masksOf(written.layers, core.settings.layers, subject, [...path, "layers"]);
  return { ...written, rotation: unitQuat(written.rotation), layers };
}

/** @internal */
export function attachColliders(core: Core, body: Body, checked: readonly Checked[]): Collider[] {
  const { spec } = core.bodies.get(body);
  const added = checked.map((fields) => {
    const part = { ...fields, body };
    const { shape, position, rotation, sensor } = fields;
    const identity = [body, identityOf(shape), position, rotation, sensor];
    const collider = core.colliders.add(identity, part, undefined);
    core.engine.addCollider(collider, part, needsPairFilter(spec));
    return collider;
  });
  core.bodies.amend(body, { colliders: [...spec.colliders, ...added] });
  core.engine.bodies.updateMass(body);
  return added;
}

/** @internal Takes some of a body's colliders off it. */
export function dropColliders(core: Core, body: Body, dropped: readonly Collider[]): void {
  for (const collider of dropped) dropCollider(core, collider);
  const { colliders } = core.bodies.get(body).spec;
  core.bodies.amend(body, { colliders: colliders.filter((other) => core.colliders.has(other)) });
  core.engine.bodies.updateMass(body);
}

/** @internal */
export function dropCollider(core: Core, collider: Collider): void {
  core.engine.removeCollider(collider, core.colliders.get(collider).spec);
  core.colliders.delete(collider);
  core.own(collider, undefined);
}

/** The solid parts of bodies: `world.colliders`. */
export class Colliders extends Collection<Collider> {
  /** @internal */
  protected readonly table: Core["colliders"];

  /** @internal */
  constructor(private readonly core: Core) {
    super();
    this.table = core.colliders;
  }

  create(body: Body, description: ColliderDescription): Collider {
    const { type } = this.core.bodies.get(body).spec;
    const written = describe(colliderSchema, description, COLLIDER);
    const checked = checkCollider(this.core, written, type, COLLIDER, []);
    return attachColliders(this.core, body, [checked])[0];
  }

  remove(collider: Collider): void {
    const { core } = this;
    const { body } = core.colliders.get(collider).spec;
    core.assertUnowned(collider, "collider");
    dropColliders(core, body, [collider]);
  }

  /** Changes its grip and rolling resistance for the wheels of a vehicle. */
  setSurface(collider: Collider, surface: z.input<typeof surfaceSchema>): void {
    this.table.amend(collider, { surface: describe(surfaceSchema, surface, SURFACE) });
  }

  body(collider: Collider): Body {
    return this.table.get(collider).spec.body;
  }

  /** A copy of its description, with the defaults filled in and its layers as masks. */
  describe(collider: Collider): ColliderSpec {
    return clone(this.table.get(collider).spec);
  }

  /** In the world. */
  pose(collider: Collider): Pose {
    const { spec } = this.table.get(collider);
    return compose(this.core.engine.bodies.pose(spec.body), spec);
  }
}
