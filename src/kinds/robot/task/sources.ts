/** The functions of expressions that read the world. */
import type { Field } from "../state.js";
import { indicesOf, jointNames, type Span, type Structure, sliceOf } from "../structure.js";
import type { Definition } from "./functions.js";
import type { Derived, GeomQuery, NodeId } from "./graph.js";
import { find, findAmong, findGeoms, namesIn, type Reference } from "./names.js";
import { ExpressionFault, type Value, VectorGraph } from "./vectors.js";

/** Pairs of geoms in one `clearance`, each of which costs a microsecond or more in every frame. */
const MAX_PAIRS = 1024;

const record = (index: number, count: number): Span => ({ first: index * count, count });

/** A graph that knows a model and a task's targets. */
export class WorldGraph extends VectorGraph {
  /** For each number that the world remembers, the node of its next value. */
  readonly memory: NodeId[] = [];
  /** The positions that the task has asked for, of things that can move. */
  readonly watched: Value[] = [];
  readonly jointNames: readonly string[];

  constructor(
    readonly structure: Structure,
    private readonly targets: readonly string[],
  ) {
    super();
    this.jointNames = jointNames(structure);
  }

  state(field: Field, span: Span = record(0, 1)): Value {
    return indicesOf(span).map((index) => this.input({ from: "state", field, index }));
  }

  derived(array: Derived, span: Span, needsForces?: boolean): Value {
    return indicesOf(span).map((index) =>
      this.input({ from: "engine", array, index, needsForces }),
    );
  }

  /** Of one joint, or of all. */
  jointSpan(field: "qpos" | "qvel", joint?: Reference): Span {
    const { joints, sizes } = this.structure;
    if (joint === undefined) return record(0, sizes[field]);
    return joints[find("joint", joint, this.jointNames)][field];
  }

  actuatorSpans(part: "ctrl" | "force", actuator?: Reference): Span[] {
    const { actuators } = this.structure;
    const named =
      actuator !== undefined && actuators[find("actuator", actuator, namesIn(actuators))];
    return (named ? [named] : actuators).map((each) => each[part]);
  }

  body(name: Reference): number {
    return find("body", name, namesIn(this.structure.bodies));
  }

  /** A target, a body, a site or a geom. A target counts as fixed to the world. */
  frame(name: Reference): { body: number; position: Value; quaternion: Value } {
    const { bodies, sites, geoms } = this.structure;
    const sorts = {
      target: this.targets,
      body: namesIn(bodies),
      site: namesIn(sites),
      geom: namesIn(geoms),
    };
    const { sort, index } = findAmong(name, sorts, "target, body, site or geom");
    if (sort === "target") {
      const position = this.state("target_pos", record(index, 3));
      return { body: 0, position, quaternion: this.state("target_quat", record(index, 4)) };
    }
    const prefix = sort === "body" ? "" : (`${sort}_` as const);
    const body = sort === "body" ? index : { site: sites, geom: geoms }[sort][index].body;
    const position = this.derived(`${prefix}xpos`, record(index, 3));
    if (bodies[body].canMove) this.watched.push(position);
    return { body, position, quaternion: this.derived(`${prefix}xquat`, record(index, 4)) };
  }

  /** `cvel` is a body's angular velocity, then its velocity at its tree's centre of mass. */
  motion(name: Reference): { angular: Value; linear: Value } {
    const { body, position } = this.frame(name);
    const twist = this.derived("cvel", record(body, 6));
    const angular = twist.slice(0, 3);
    const centre = this.derived("subtree_com", record(this.structure.bodies[body].root, 3));
    const swing = this.cross(angular, this.subtract(position, centre));
    return { angular, linear: this.add(twist.slice(3), swing) };
  }

  axis(name: Reference, axis: number): Value {
    const direction = [0, 1, 2].map((each) => this.constant(Number(each === axis)));
    return this.rotate(this.frame(name).quaternion, direction);
  }

  query(from: GeomQuery["from"], a: Reference, b?: Reference): Value {
    const geoms = findGeoms(this.structure, a);
    const others = b === undefined ? undefined : findGeoms(this.structure, b);
    const pairs = geoms.length * (others?.length ?? 0);
    if (from === "clearance" && pairs > MAX_PAIRS) {
      throw new ExpressionFault(`these make ${pairs} pairs of geoms; the limit is ${MAX_PAIRS}`);
    }
    return [this.input({ from, geoms, others })];
  }

  /** `next` must leave a number as it is when no time has elapsed. */
  remember({ length }: Value, next: (last: Value, elapsed: Value) => Value): Value {
    const last = this.state("memory", { first: this.memory.length, count: length });
    const now = next(last, [this.input({ from: "elapsed" })]);
    this.memory.push(...now);
    return now;
  }
}

type Source = Definition<(g: WorldGraph, ...names: Reference[]) => Value>;
type Timer = Definition<(g: WorldGraph, ...values: Value[]) => Value>;

const source = (usage: string, about: string, apply: Source["apply"]): Source => ({
  usage,
  about,
  apply,
});

export const SOURCES: readonly Source[] = [
  source(
    "qpos('joint'?)",
    "A joint's position: 7 numbers if it is free, 4 for a ball. Without a name, all of `qpos`.",
    (g, joint) => g.state("qpos", g.jointSpan("qpos", joint)),
  ),
  source("qvel('joint'?)", "Its velocity: 6 numbers if it is free, 3 for a ball.", (g, joint) =>
    g.state("qvel", g.jointSpan("qvel", joint)),
  ),
  source("ctrl('actuator'?)", "The control of the frame that has just run.", (g, actuator) =>
    g.actuatorSpans("ctrl", actuator).flatMap((span) => g.state("ctrl", span)),
  ),
  source("force('actuator'?)", "The actuator's force, before its gear.", (g, actuator) =>
    g.actuatorSpans("force", actuator).flatMap((span) => g.derived("actuator_force", span)),
  ),
  source(
    "keyframe('name', 'joint'?)",
    "`qpos` in one of the model's keyframes.",
    (g, name, joint) => {
      const { keyframes } = g.structure;
      const { qpos } = keyframes[find("keyframe", name, namesIn(keyframes))];
      return sliceOf(qpos, g.jointSpan("qpos", joint)).map((value) => g.constant(value));
    },
  ),
  source(
    "position('name')",
    "Of a target, body, site or geom.",
    (g, name) => g.frame(name).position,
  ),
  source("quaternion('name')", "Its orientation.", (g, name) => g.frame(name).quaternion),
  ...["x", "y", "z"].map((letter, axis) =>
    source(`${letter}axis('name')`, `The direction of its own ${letter} axis.`, (g, name) =>
      g.axis(name, axis),
    ),
  ),
  source("yaw('name')", "The angle of its x axis about the world's z.", (g, name) => {
    const [x, y] = g.axis(name, 0);
    return g.each("atan2", [y], [x]);
  }),
  source("velocity('name')", "Of its origin.", (g, name) => g.motion(name).linear),
  source(
    "angular_velocity('name')",
    "About the world's axes.",
    (g, name) => g.motion(name).angular,
  ),
  source("com('body')", "The centre of mass of a body and all below it.", (g, body) =>
    g.derived("subtree_com", record(g.body(body), 3)),
  ),
  source("com_velocity('body')", "The velocity of that centre.", (g, body) =>
    g.derived("subtree_linvel", record(g.body(body), 3)),
  ),
  source("potential_energy()", "Of gravity and springs, J.", (g) =>
    g.derived("energy", record(0, 1)),
  ),
  source("kinetic_energy()", "Of the whole model, J.", (g) => g.derived("energy", record(1, 1))),
  source("sensor('name')", "One of the model's sensors.", (g, name) => {
    const { sensors } = g.structure;
    const { data, needsForces } = sensors[find("sensor", name, namesIn(sensors))];
    return g.derived("sensordata", data, needsForces);
  }),
  source(
    "touching('a', 'b'?)",
    "1 while two bodies or geoms are in contact, else 0. Without b: while a touches anything.",
    (g, a, b) => g.query("touching", a, b),
  ),
  source("contact_force('a', 'b'?)", "The sum of those contacts' normal forces, N.", (g, a, b) =>
    g.query("contact_force", a, b),
  ),
  source(
    "clearance('a', 'b')",
    "The distance between their surfaces, up to 10 m; negative if they overlap.",
    (g, a, b) => g.query("clearance", a, b),
  ),
];

export const TIMERS: readonly Timer[] = [
  {
    usage: "wave(frequency, phase?, duty?)",
    about:
      "Half a sine, 0 to 1 to 0, for the share `duty` (0.5) of each period, then 0. `phase` delays it by a share of the period.",
    apply(g, frequency, phase = g.of(0), duty = g.of(0.5)) {
      const share = g.modulo(g.subtract(g.multiply(frequency, g.state("time")), phase), 1);
      const arch = g.each("sin", g.divide(g.multiply(Math.PI, share), duty));
      return g.each("select", g.each("less", share, duty), arch, 0);
    },
  },
  {
    usage: "held(condition)",
    about: "The seconds for which it has been true without a break.",
    apply: (g, condition) =>
      g.remember(condition, (last, elapsed) =>
        g.each("select", condition, g.add(last, elapsed), 0),
      ),
  },
  {
    usage: "total(x)",
    about: "Its integral over time since the start.",
    apply: (g, x) =>
      g.remember(x, (last, elapsed) =>
        g.each("select", elapsed, g.add(last, g.multiply(x, elapsed)), last),
      ),
  },
];
