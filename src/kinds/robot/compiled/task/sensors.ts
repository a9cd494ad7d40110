/** MuJoCo's sensors, under the names of its `mjtSensor`. */
import type { Sensor } from "../model/mechanism.js";
import { actuatorLength } from "../physics/actuation.js";
import {
  conjugate,
  cross,
  minus,
  normalised,
  plus,
  product,
  project,
  type Vector,
} from "../physics/algebra.js";
import { type Spatial, worldPosition } from "../physics/kinematics.js";
import { lengthOf, speedOf } from "../physics/state.js";
import { within } from "../tracer/arithmetic.js";
import type { Loads } from "./loads.js";
import type { World } from "./world.js";

/** Only the sensors of forces and accelerations get `loads`. */
type Reader = (world: World, sensor: Sensor, loads: Loads) => Vector;

/** Of the thing that the sensor names by its index. */
const of =
  (read: (world: World, index: number) => Vector): Reader =>
  (world, { subject }) =>
    read(world, subject.index);

const part = (field: "qpos" | "qvel", count: number): Reader =>
  of(({ mechanism, state }, index) => {
    const { qpos, dof } = mechanism.joints[index];
    return state[field].slice(field === "qpos" ? qpos : dof).slice(0, count);
  });

const framesOf = (world: World, { subject, reference = { sort: "xbody", index: 0 } }: Sensor) =>
  [subject, reference].map((each) => world.frameOf(each));

const axis =
  (index: number): Reader =>
  (world, sensor) => {
    const [own, reference] = framesOf(world, sensor);
    return project(reference.rotation, own.rotation[index]);
  };

/** As an observer who moves and turns with the reference frame sees it. */
function relativeVelocity(world: World, sensor: Sensor): Spatial {
  const frames = framesOf(world, sensor);
  const [own, observer] = frames.map(({ body, position }) => world.velocityAt(body, position));
  const lever = minus(worldPosition(frames[0]), worldPosition(frames[1]));
  const carried = plus(observer.linear, cross(observer.angular, lever));
  return {
    angular: project(frames[1].rotation, minus(own.angular, observer.angular)),
    linear: project(frames[1].rotation, minus(own.linear, carried)),
  };
}

/** In the site's own axes. */
const mounted =
  (quantity: "velocityAt" | "accelerationAt" | "jointLoad", half: keyof Spatial): Reader =>
  (world, { subject }, loads) => {
    const { body, position, rotation } = world.frameOf(subject);
    const spatial =
      quantity === "velocityAt"
        ? world.velocityAt(body, position)
        : loads[quantity](body, position);
    return project(rotation, spatial[half]);
  };

const acceleration =
  (half: keyof Spatial): Reader =>
  (world, { subject }, loads) => {
    const { body, position } = world.frameOf(subject);
    return loads.accelerationAt(body, position)[half];
  };

export const SENSORS: Partial<Record<string, Reader>> = {
  clock: ({ time }) => [time],
  e_potential: (world) => [world.potentialEnergy()],
  e_kinetic: (world) => [world.kineticEnergy()],

  jointpos: part("qpos", 1),
  jointvel: part("qvel", 1),
  ballquat: (...all) => normalised(part("qpos", 4)(...all)),
  ballangvel: part("qvel", 3),
  tendonpos: of(({ mechanism, state }, i) => [lengthOf(mechanism.tendons[i], state)]),
  tendonvel: of(({ mechanism, state }, i) => [speedOf(mechanism.tendons[i], state)]),
  actuatorpos: of(({ mechanism, state }, i) => [actuatorLength(mechanism.actuators[i], state)]),
  actuatorvel: of((world, i) => [speedOf(world.actuation().rows[i], world.state)]),
  actuatorfrc: of((world, i) => [world.actuation().forces[i]]),
  jointactfrc: of((world, i) => [world.actuation().jointForces[world.mechanism.joints[i].dof]]),

  framepos(world, sensor) {
    const [own, reference] = framesOf(world, sensor);
    return project(reference.rotation, minus(worldPosition(own), worldPosition(reference)));
  },
  framequat(world, sensor) {
    const [own, reference] = framesOf(world, sensor);
    return product(conjugate(reference.quaternion), own.quaternion);
  },
  framexaxis: axis(0),
  frameyaxis: axis(1),
  framezaxis: axis(2),
  framelinvel: (world, sensor) => relativeVelocity(world, sensor).linear,
  frameangvel: (world, sensor) => relativeVelocity(world, sensor).angular,
  framelinacc: acceleration("linear"),
  frameangacc: acceleration("angular"),

  subtreecom: of((world, body) => world.centre(body)),
  subtreelinvel: of((world, body) => world.centreVelocity(body)),
  subtreeangmom: of((world, body) => world.angularMomentum(body)),

  velocimeter: mounted("velocityAt", "linear"),
  gyro: mounted("velocityAt", "angular"),
  accelerometer: mounted("accelerationAt", "linear"),
  force: mounted("jointLoad", "linear"),
  torque: mounted("jointLoad", "angular"),
  touch: (_, { subject }, loads) => [loads.touch(subject.index)],
};

export function readSensor(world: World, sensor: Sensor, loads?: Loads): Vector {
  const values = (SENSORS[sensor.type] as Reader)(world, sensor, loads as Loads);
  const { cutoff } = sensor;
  return cutoff > 0 ? values.map((value) => within(value, cutoff)) : values;
}
