/**
 * Breaks the joints that carry too much. The solver tells only what a joint carried in the last
 * substep, which misses a short impact. So each body's change of momentum is also set against the
 * impulses that are known: gravity, forces, contacts, and its joints at that last reading. What is
 * left must have come through joints, and is passed along them to the nearest support. For a tree
 * of joints this gives the true mean over the step.
 */
import { addWrench, NO_WRENCH, type Wrench } from "../rapier/joint-impulses.js";
import {
  add,
  addScaled,
  applyMatrix,
  cross,
  dot,
  inverse,
  length,
  rotate,
  scale,
  subtract,
  type Vec3,
  ZERO,
} from "../vector.js";
import { unlocked } from "./body-schema.js";
import { type Contact, contactsOf } from "./contacts.js";
import type { Core } from "./core.js";
import type { Body, Joint } from "./handles.js";
import { AXES, type JointSpec } from "./joint-schema.js";
import { dropJoint, framesOf, wrenchOf } from "./joints.js";
import { isSurface } from "./shapes.js";

/** A dynamic body. Its wrenches are about its centre of mass. */
interface Node {
  readonly body: Body;
  readonly links: Link[];
  /** Linear and angular momentum before the step. */
  before: Wrench;
  center: Vec3;
  contacts: Contact[];
  /** The mean force and torque that the known impulses do not account for. */
  residual: Wrench;
}

/** A joint. Its wrenches act on its second body, about its anchor. */
interface Link {
  readonly joint: Joint;
  readonly spec: JointSpec;
  /** Undefined for the world and for bodies that joints cannot move. */
  readonly ends: readonly (Node | undefined)[];
  anchor: Vec3;
  /** The load in the last substep, and the mean over the whole step. */
  last: Wrench;
  mean: Wrench;
}

/** Dynamic bodies that hang together by joints. */
export interface Assembly {
  readonly nodes: readonly Node[];
  readonly links: readonly Link[];
}

const UNMEASURED = { before: NO_WRENCH, center: ZERO, residual: NO_WRENCH };

const isBreakable = (spec: JointSpec): boolean =>
  spec.break_force !== undefined || spec.break_torque !== undefined;

/** The same wrench, about another point. */
function shift({ force, torque }: Wrench, from: Vec3, to: Vec3): Wrench {
  return { force, torque: add(torque, cross(subtract(from, to), force)) };
}

function momentumOf({ engine: { bodies } }: Core, body: Body): Wrench {
  return {
    force: scale(bodies.read("velocity", body), bodies.mass(body)),
    torque: applyMatrix(bodies.inertia(body), bodies.read("angularVelocity", body)),
  };
}

function linkAll(core: Core): Link[] {
  const nodes = new Map<Body, Node>();
  const nodeOf = (body: Body | null): Node | undefined => {
    if (body === null || core.bodies.get(body).spec.type !== "dynamic") return undefined;
    if (!nodes.has(body)) nodes.set(body, { body, links: [], contacts: [], ...UNMEASURED });
    return nodes.get(body);
  };
  return Array.from(core.joints.values(), ({ handle, spec }) => {
    const ends = [nodeOf(spec.body1), nodeOf(spec.body2)];
    const link = { joint: handle, spec, ends, anchor: ZERO, last: NO_WRENCH, mean: NO_WRENCH };
    for (const node of ends) node?.links.push(link);
    return link;
  });
}

/** Call it just before a step: finds the assemblies that can break, and notes their momenta. */
export function watchAssemblies(core: Core): Assembly[] {
  let canBreak = false;
  for (const { spec } of core.joints.values()) canBreak ||= isBreakable(spec);
  const assemblies: Assembly[] = [];
  const seen = new Set<Link>();
  for (const first of canBreak ? linkAll(core) : []) {
    if (seen.has(first) || !isBreakable(first.spec)) continue;
    const links = new Set([first]);
    const nodes = new Set<Node>();
    for (const link of links) {
      seen.add(link);
      for (const node of link.ends) {
        if (!node || nodes.has(node)) continue;
        nodes.add(node);
        node.before = momentumOf(core, node.body);
        for (const next of node.links) links.add(next);
      }
    }
    assemblies.push({ nodes: [...nodes], links: [...links] });
  }
  return assemblies;
}

/** residual = (momentum after − momentum before) / dt − known forces. */
function findResidual(core: Core, node: Node): void {
  const { body, before } = node;
  const { bodies } = core.engine;
  const { dt, gravity } = core.settings;
  const { spec } = core.bodies.get(body);
  // The solver damps velocities last of all, by 1 / (1 + damping · dt).
  const { force, torque } = momentumOf(core, body);
  const after = {
    force: scale(force, 1 + spec.linear_damping * dt),
    torque: scale(torque, 1 + spec.angular_damping * dt),
  };
  node.center = bodies.read("centerOfMass", body);
  node.contacts = contactsOf(core, body);
  let known: Wrench = {
    force: addScaled(bodies.read("force", body), gravity, bodies.mass(body) * spec.gravity_scale),
    torque: bodies.read("torque", body),
  };
  for (const contact of node.contacts) {
    const push = { force: scale(contact.normal, -contact.force), torque: ZERO };
    known = addWrench(known, shift(push, contact.point, node.center));
  }
  for (const { ends, last, anchor } of node.links) {
    known = addWrench(known, shift(last, anchor, node.center), ends[1] === node ? 1 : -1);
  }
  const rest = addWrench(addWrench(NO_WRENCH, addWrench(after, before, -1), 1 / dt), known, -1);
  node.residual = { force: unlocked(spec, rest.force), torque: unlocked(spec, rest.torque, true) };
}

/** The solver reports no friction forces, so friction is taken to explain all it can: μ·N a contact. */
function withoutFriction(core: Core, { residual, contacts, center }: Node): Wrench {
  return contacts.reduce((rest, { collider, otherCollider, normal, point, force }) => {
    const [a, b] = [collider, otherCollider].map((each) => core.colliders.get(each).spec.friction);
    const friction = (a + b) / 2;
    const sideways = addScaled(rest.force, normal, -dot(rest.force, normal));
    const share = Math.min(1, (friction * force) / (length(sideways) || 1));
    return addWrench(rest, shift({ force: sideways, torque: ZERO }, point, center), -share);
  }, residual);
}

/** The solver reports no force for contacts with a mesh, so such a body counts as supported. */
function restsOnMesh(core: Core, { contacts }: Node): boolean {
  return contacts.some(
    ({ force, otherCollider }) =>
      force === 0 && isSurface(core.colliders.get(otherCollider).spec.shape),
  );
}

/** For each body, nearest first, the joint that leads towards its support. Supports have none. */
function jointsToSupport(core: Core, { nodes }: Assembly): Map<Node, Link | undefined> {
  const routes = new Map<Node, Link | undefined>();
  for (const node of nodes) {
    const anchored = node.links.find(({ ends }) => ends.includes(undefined));
    if (restsOnMesh(core, node)) routes.set(node, undefined);
    else if (anchored) routes.set(node, anchored);
  }
  if (routes.size === 0) {
    const massOf = ({ body }: Node): number => core.engine.bodies.mass(body);
    const heaviest = nodes.reduce((a, b) => (massOf(b) > massOf(a) ? b : a));
    routes.set(heaviest, undefined);
  }
  for (const node of routes.keys()) {
    for (const link of node.links) {
      for (const next of link.ends) if (next && !routes.has(next)) routes.set(next, link);
    }
  }
  return routes;
}

/** Without the parts along the axes on which a joint is free, and so can carry nothing. */
function onConstrainedAxes(core: Core, spec: JointSpec, wrench: Wrench): Wrench {
  const loose = spec.free.filter((axis) => !spec.limits[axis] && !spec.motors[axis]);
  const { rotation } = framesOf(core, spec)[0];
  const keep = (vector: Vec3, first: number): Vec3 => {
    const [x, y, z] = rotate(inverse(rotation), vector).map((part, i) =>
      loose.includes(AXES[first + i]) ? 0 : part,
    );
    return rotate(rotation, [x, y, z]);
  };
  return { force: keep(wrench.force, 0), torque: keep(wrench.torque, 3) };
}

function findLoads(core: Core, assembly: Assembly): void {
  for (const link of assembly.links) {
    link.anchor = framesOf(core, link.spec)[1].position;
    link.last = link.mean = wrenchOf(core, link.joint);
  }
  for (const node of assembly.nodes) findResidual(core, node);
  for (const [node, link] of [...jointsToSupport(core, assembly)].reverse()) {
    if (!link) continue;
    const extra = shift(withoutFriction(core, node), node.center, link.anchor);
    const isSecond = link.ends[1] === node;
    link.mean = addWrench(link.mean, onConstrainedAxes(core, link.spec, extra), isSecond ? 1 : -1);
    const next = link.ends[isSecond ? 0 : 1];
    if (next) next.residual = addWrench(next.residual, shift(extra, link.anchor, next.center));
  }
}

/** Breaks the most overloaded joint of each assembly. The others may hold once it has gone. */
export function breakOverloaded(core: Core, assemblies: readonly Assembly[]): void {
  const broken = assemblies.flatMap((assembly) => {
    if (assembly.nodes.every(({ body }) => core.engine.bodies.isSleeping(body))) return [];
    findLoads(core, assembly);
    const loads = assembly.links.map(({ joint, spec, anchor, last, mean }) => {
      const force = Math.max(length(last.force), length(mean.force));
      const torque = Math.max(length(last.torque), length(mean.torque));
      const { break_force = Infinity, break_torque = Infinity, body1, body2 } = spec;
      const overload = Math.max(force / break_force, torque / break_torque);
      return { overload, joint, bodies: [body1, body2] as const, point: anchor, force, torque };
    });
    const { overload, ...worst } = loads.reduce((a, b) => (b.overload > a.overload ? b : a));
    return overload > 1 ? [worst] : [];
  });
  for (const event of broken) {
    dropJoint(core, event.joint);
    core.raise({ type: "jointBroken", ...event });
  }
}
