import type * as z from "zod";
import { checkInteger } from "../../../core/arguments.js";
import { describe, documented, fault } from "../fields.js";
import {
  addScaled,
  distance,
  fromAxisAngle,
  lerp,
  normalize,
  rotationBetween,
  subtract,
  toWorld,
  type Vec3,
  Y,
  Z,
} from "../vector.js";
import { Collection } from "../world/collection.js";
import type { Body, Handle, Joint } from "../world/handles.js";
import type { JointDescription } from "../world/joint-schema.js";
import { masksOf } from "../world/layers.js";
import type { Shape } from "../world/shapes.js";
import type { Table } from "../world/table.js";
import type { World } from "../world/world.js";
import { type RopeDescription, ropeSchema } from "./schema.js";

export type Rope = Handle<"rope">;

const ROPE = documented("The rope", "spatial-scenes.md#ropes");
const MIN_LINK = 0.005;
const MAX_LINK = 1e4;
const BALL: JointDescription = { kind: "spherical" };
const CHAIN_JOINT: JointDescription = {
  kind: "cone_twist",
  twist: [-0.05, 0.05],
  swing: [Math.PI / 3, Math.PI / 3],
};
/** Turns a joint's twist axis, X, along a link's Y. */
const ALONG_LINK = fromAxisAngle(Z, Math.PI / 2);
/**
 * Inertia that each link gets on top of its own, in units of mass · length². A thin link under a
 * heavy load would otherwise swing about its middle faster than the solver can follow.
 */
const EXTRA_INERTIA = 1;

type Written = z.output<typeof ropeSchema>;

type Link = { readonly body: Body; readonly length: number };

export interface RopeSpec {
  readonly links: readonly Link[];
  /** One per node, from the start to the end. Null at a free end. */
  readonly joints: readonly (Joint | null)[];
}

/** Within the link. `side` is −1 for its start and 1 for its end. */
const endOf = ({ length }: Link, side: number): Vec3 => [0, (side * length) / 2, 0];

function nodesOf({ start, end, segments, sag }: Written): Vec3[] {
  return Array.from({ length: segments + 1 }, (_, index) => {
    const share = index / segments;
    return addScaled(lerp(start, end, share), Y, -4 * sag * share * (1 - share));
  });
}

function shapeOf({ kind, radius }: Written, length: number): Shape {
  return kind === "chain"
    ? { kind: "box", size: [2 * radius, length, 2 * radius] }
    : { kind: "capsule", radius, height: length };
}

/** Ropes and chains of rigid links: `world.ropes`. They pass through each other. */
export class Ropes extends Collection<Rope> {
  /** @internal */
  protected readonly table: Table<Rope, RopeSpec>;

  /** @internal */
  constructor(private readonly world: World) {
    super();
    this.table = world.core.addFeature({ noun: "rope" });
  }

  create(description: RopeDescription): Rope {
    const { core, joints } = this.world;
    const rope = describe(ropeSchema, description, ROPE);
    const { attach_start: first, attach_end: last, break_force } = rope;
    if (first?.body !== undefined) core.bodies.get(first.body, "attach_start.body");
    if (last?.body !== undefined) core.bodies.get(last.body, "attach_end.body");
    const links = this.createLinks(rope);

    const attach = (to: Written["attach_start"], link: Link, side: number): Joint | null => {
      if (!to) return null;
      const anchors = { anchor1: to.anchor, anchor2: endOf(link, side) };
      return joints.create(to.body ?? null, link.body, { ...BALL, ...anchors, break_force });
    };
    const between = (index: number): Joint =>
      joints.create(links[index].body, links[index + 1].body, {
        ...(rope.kind === "rope" ? BALL : CHAIN_JOINT),
        anchor1: endOf(links[index], 1),
        anchor2: endOf(links[index + 1], -1),
        frame1: ALONG_LINK,
        frame2: ALONG_LINK,
        break_force,
      });
    const all = [
      attach(first, links[0], -1),
      ...links.slice(1).map((_, index) => between(index)),
      attach(last, links[links.length - 1], 1),
    ];
    const handle = this.table.add([rope.start, rope.end], { links, joints: all }, undefined);
    for (const { body } of links) core.own(body, handle);
    return handle;
  }

  remove(rope: Rope): void {
    const links = this.links(rope);
    this.table.delete(rope);
    for (const body of links) this.world.bodies.remove(body);
  }

  /** From the start to the end. Each lies along its own Y axis. */
  links(rope: Rope): Body[] {
    return this.table.get(rope).spec.links.map(({ body }) => body);
  }

  /** Cuts it at a node: 0 is its start, and `segments` its end. False if it was already apart there. */
  cut(rope: Rope, node: number): boolean {
    const { joints } = this.table.get(rope).spec;
    const joint = joints[checkInteger("node", node, 0, joints.length - 1)];
    if (joint === null || !this.world.joints.has(joint)) return false;
    this.world.joints.remove(joint);
    return true;
  }

  /** The nodes at which it has snapped or been cut. */
  breaks(rope: Rope): number[] {
    const { joints } = this.table.get(rope).spec;
    return joints.flatMap((joint, node) =>
      joint === null || this.world.joints.has(joint) ? [] : [node],
    );
  }

  /** Its nodes: where each link starts, and where the last one ends. */
  points(rope: Rope): Vec3[] {
    const { links } = this.table.get(rope).spec;
    const nodeOf = (link: Link, side: number): Vec3 =>
      toWorld(this.world.bodies.pose(link.body), endOf(link, side));
    return [...links.map((link) => nodeOf(link, -1)), nodeOf(links[links.length - 1], 1)];
  }

  /** Its links and the gaps that load has opened in its joints, m. */
  length(rope: Rope): number {
    const lengths = this.table.get(rope).spec.links.map(({ length }) => length);
    return [...lengths, ...this.gaps(rope)].reduce((sum, part) => sum + part, 0);
  }

  /** The widest gap in any of its joints, m. */
  maxStretch(rope: Rope): number {
    return Math.max(0, ...this.gaps(rope));
  }

  /** The greatest force in any of its joints, N. */
  maxTension(rope: Rope): number {
    const { joints } = this.world;
    return Math.max(0, ...this.intactJoints(rope).map((joint) => joints.load(joint).force));
  }

  private createLinks(rope: Written): Link[] {
    const { core, bodies } = this.world;
    const layers = masksOf(rope.layers, core.settings.layers, ROPE, ["layers"]);
    const nodes = nodesOf(rope);
    const lengths = nodes.slice(1).map((to, index) => distance(nodes[index], to));
    const unfit = lengths.find((length) => length < MIN_LINK || length > MAX_LINK);
    if (unfit !== undefined) {
      const message = `a link would be ${unfit.toPrecision(3)} m long; expected ${MIN_LINK} to ${MAX_LINK} m`;
      const hint = "Move start and end, or change the number of segments.";
      throw fault({ ...ROPE, hint }, ["segments"], message);
    }
    const mass = rope.mass / rope.segments;
    return lengths.map((length, index) => {
      const [from, to] = [nodes[index], nodes[index + 1]];
      const inertia = Math.min(EXTRA_INERTIA * mass * length * length, 1e12);
      const body = bodies.create({
        position: lerp(from, to, 0.5),
        rotation: rotationBetween(Y, normalize(subtract(to, from))),
        colliders: [{ shape: shapeOf(rope, length), mass, friction: rope.friction, layers }],
        ballast: { mass: 0, inertia: [inertia, inertia, inertia] },
        linear_damping: rope.damping,
        angular_damping: rope.damping,
        group: "ropes",
      });
      return { body, length };
    });
  }

  private gaps(rope: Rope): number[] {
    return this.intactJoints(rope).map((joint) => this.world.joints.anchorError(joint));
  }

  private intactJoints(rope: Rope): Joint[] {
    const { joints } = this.table.get(rope).spec;
    return joints.filter((joint): joint is Joint => joint !== null && this.world.joints.has(joint));
  }
}
