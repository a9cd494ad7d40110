/** Traces a task's graph, and supplies its inputs. */
import type { Field } from "../../state.js";
import { sensorAt } from "../../structure.js";
import type { Derived, GeomQuery, Input, NodeId, Operation } from "../../task/graph.js";
import type { WorldGraph } from "../../task/sources.js";
import type { Mechanism } from "../model/mechanism.js";
import { minus, type Vector } from "../physics/algebra.js";
import { worldPosition } from "../physics/kinematics.js";
import * as traced from "../tracer/arithmetic.js";
import { routine } from "../tracer/control.js";
import { atan2, cos, exp, log, pow, sin } from "../tracer/elementary.js";
import { node, type Value } from "../tracer/graph.js";
import { Loads } from "./loads.js";
import { readSensor } from "./sensors.js";
import { lazily, World } from "./world.js";

const { select, less, equal } = traced;
const truth = (test: (a: Value, b: Value) => traced.Mask) => (a: Value, b: Value) =>
  select(test(a, b), 1, 0);

/** The tracer would make 0 of x − x, 0 × x and 0 / x, even where x is no number. */
const unfolded = (name: "sub" | "mul" | "div", fold: typeof traced.sub) => (a: Value, b: Value) =>
  traced.isKnown(a) && traced.isKnown(b) ? fold(a, b) : node("float", name, a, b);

const OPERATIONS: Record<Operation, (a: Value, b: Value, c: Value) => Value> = {
  ...{
    add: traced.add,
    subtract: unfolded("sub", traced.sub),
    multiply: unfolded("mul", traced.mul),
    divide: unfolded("div", traced.div),
  },
  ...{ abs: traced.abs, floor: traced.floor, sqrt: traced.sqrt, sin, cos, exp, log, atan2, pow },
  ...{ less: truth(less), atMost: truth(traced.atMost), equal: truth(equal) },
  select: (test, a, b) => select(equal(test, 0), b, a),
  // A number that is none must not get lost, as it ends the world.
  min: (a, b) => node("float", "strictMin", a, b),
  max: (a, b) => node("float", "strictMax", a, b),
  sign: (x) => select(less(0, x), 1, select(less(x, 0), -1, x)),
};

const frames = (sort: string) => ({
  position: (world: World, index: number) => worldPosition(world.frameOf({ sort, index })),
  quaternion: (world: World, index: number) => world.frameOf({ sort, index }).quaternion,
});

/** The length of a record of each array, and how to work one out. */
const ARRAYS: Record<
  Exclude<Derived, "sensordata">,
  [number, (world: World, index: number, graph: WorldGraph) => Vector]
> = {
  xpos: [3, frames("xbody").position],
  xquat: [4, frames("xbody").quaternion],
  site_xpos: [3, frames("site").position],
  site_xquat: [4, frames("site").quaternion],
  geom_xpos: [3, frames("geom").position],
  geom_xquat: [4, frames("geom").quaternion],
  subtree_com: [3, (world, body) => world.centre(body)],
  subtree_linvel: [3, (world, body) => world.centreVelocity(body)],
  cvel: [
    6,
    (world, body, { structure }) => {
      const centre = world.centre(structure.bodies[body].root);
      const point = minus(centre, world.kinematics().frames[body].origin);
      const { angular, linear } = world.velocityAt(body, point);
      return [...angular, ...linear];
    },
  ],
  actuator_force: [1, (world, index) => [world.actuation().forces[index]]],
  energy: [1, (world, index) => [index ? world.kineticEnergy() : world.potentialEnergy()]],
};

/** A world's fields as they are at this point of the code. */
export type Fields = Record<Field, Vector>;

const needsLoads = (input: Input): boolean =>
  input.from === "contact_force" || (input.from === "engine" && input.needsForces === true);

export class Evaluator {
  /** The inputs that need the solver, of all outputs that will be asked for. */
  private readonly loaded: Input[];
  /** One copy of the solver serves all of them. */
  private readonly solve = lazily(() =>
    routine(() => {
      const world = this.worldOf(this.fields());
      const queries = this.loaded.filter((input) => input.from === "contact_force");
      const sites = this.loaded.flatMap((input) => {
        const sensor = input.from === "engine" && this.sensorAt(input.index).sensor;
        return sensor && sensor.type === "touch" ? [sensor.subject.index] : [];
      });
      const loads = new Loads(world, queries as GeomQuery[], sites);
      return this.loaded.map((input) => this.read(input, world, loads));
    }),
  );

  constructor(
    private readonly mechanism: Mechanism,
    private readonly graph: WorldGraph,
    private readonly fields: () => Fields,
    outputs: readonly NodeId[],
  ) {
    this.loaded = graph.inputsOf(outputs).filter(needsLoads);
    if (this.loaded.length > 0) this.solve();
  }

  worldOf(fields: Fields): World {
    return new World(this.mechanism, fields, fields.time[0]);
  }

  /** `elapsed` is the seconds since the task's memory was last stored. */
  evaluate(outputs: readonly NodeId[], elapsed = 0): Value[] {
    const { graph } = this;
    const solved = graph.inputsOf(outputs).some(needsLoads) ? this.solve()() : [];
    const fields = this.fields();
    const world = this.worldOf(fields);
    const read = (input: Input): Value => {
      if (input.from === "elapsed") return elapsed;
      if (input.from === "state") return fields[input.field][input.index];
      return needsLoads(input) ? solved[this.loaded.indexOf(input)] : this.read(input, world);
    };
    const values: Value[] = [];
    for (const id of graph.needed(outputs)) {
      const each = graph.nodes[id];
      if ("operation" in each) {
        const [a, b, c] = each.operands.map((operand) => values[operand]);
        values[id] = OPERATIONS[each.operation](a, b, c);
      } else values[id] = "constant" in each ? each.constant : read(each.input);
    }
    return outputs.map((id) => values[id]);
  }

  private sensorAt(index: number) {
    const { structure } = this.graph;
    const found = sensorAt(structure, index);
    return { sensor: this.mechanism.sensors[found], first: structure.sensors[found].data.first };
  }

  private read(input: Input, world: World, loads?: Loads): Value {
    if (input.from === "contact_force") return (loads as Loads).contactForce(input);
    if (input.from === "touching" || input.from === "clearance") return world[input.from](input);
    const { array, index } = input as Extract<Input, { from: "engine" }>;
    if (array === "sensordata") {
      const { sensor, first } = this.sensorAt(index);
      return readSensor(world, sensor, loads)[index - first];
    }
    const [width, recordOf] = ARRAYS[array];
    return recordOf(world, Math.floor(index / width), this.graph)[index % width];
  }
}
