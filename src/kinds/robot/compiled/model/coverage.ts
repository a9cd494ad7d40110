/** What of a scene the compiled engine cannot do. Each reason names the elements that it is about. */
import type { MjModel } from "@mujoco/mujoco";
import { namesOf } from "../../mujoco/describe.js";
import { type Structure, sensorAt } from "../../structure.js";
import type { Input } from "../../task/graph.js";
import { colliderOf } from "../physics/collision/colliders.js";
import { RAY_TESTS } from "../task/loads.js";
import { SENSORS } from "../task/sensors.js";
import { pairsOf } from "../task/world.js";
import { checkContacts, checkSolver } from "./agreement.js";
import type { ModelArrays } from "./arrays.js";
import type { Pair } from "./mechanism.js";
import { sensorOf, shapeOf } from "./read.js";
import { geomLabel, label, pairLabel, Reasons } from "./reasons.js";

function checkOptions(m: ModelArrays, reasons: Reasons): void {
  const { opt } = m.model;
  const { mjtIntegrator, mjtEnableBit } = m.mujoco;
  const integrator = m.nameIn(mjtIntegrator, opt.integrator);
  if (!["euler", "rk4", "implicitfast"].includes(integrator))
    reasons.note(`the integrator ${integrator}`);
  if (opt.noslip_iterations > 0) reasons.note("the option noslip_iterations");
  if (opt.disableactuator !== 0) reasons.note("the option actuatorgroupdisable");
  if (!m.has("ACTUATION")) reasons.note("switching the flag actuation off");
  for (const flag of ["OVERRIDE", "DIAGEXACT", "IPC", "SPECULATIVE"] as const) {
    if (opt.enableflags & mjtEnableBit[`mjENBL_${flag}`].value)
      reasons.note(`the flag ${flag.toLowerCase()}`);
  }
}

function checkElements(m: ModelArrays, structure: Structure, reasons: Reasons): void {
  const { model, mujoco } = m;
  const named = (addresses: ArrayLike<number>) =>
    namesOf(model, addresses).map((name) => ({ name }));
  const things = {
    joint: structure.joints,
    actuator: structure.actuators,
    geom: structure.geoms,
    sensor: structure.sensors,
    tendon: named(model.name_tendonadr),
    pair: named(model.name_pairadr),
    flex: named(model.name_flexadr),
  };
  const check = (what: string, sort: keyof typeof things, test: (index: number) => unknown) => {
    for (const index of things[sort].keys())
      if (test(index))
        reasons.note(
          what,
          sort === "geom" ? geomLabel(structure, index) : label(sort, things[sort], index),
        );
  };
  /** Whether any number of an element's record is not 0. */
  const isSet = (sort: keyof typeof things, name: keyof MjModel) => (index: number) =>
    m.row(name, index, m.all(name).length / things[sort].length).some(Boolean);
  const refuse = (what: string, sort: keyof typeof things, ...names: (keyof MjModel)[]) => {
    for (const name of names) check(what, sort, isSet(sort, name));
  };
  const NONLINEAR = "springs and dampers that are not linear";
  check("flexes", "flex", () => true);
  refuse(NONLINEAR, "joint", "jnt_stiffnesspoly", "jnt_springyield");
  check(NONLINEAR, "joint", (i) =>
    m.row("dof_dampingpoly", m.at("jnt_dofadr", i), 2).some(Boolean),
  );
  check(
    "actuatorgravcomp within an actuatorfrcrange",
    "joint",
    (i) => m.at("jnt_actgravcomp", i) && m.at("jnt_actfrclimited", i),
  );
  if (structure.actuators.length === 0)
    refuse("actuatorgravcomp in a model with no actuators", "joint", "jnt_actgravcomp");
  refuse(NONLINEAR, "tendon", "tendon_stiffnesspoly", "tendon_dampingpoly", "tendon_springyield");
  refuse("a tendon's actuatorfrcrange", "tendon", "tendon_actfrclimited");
  check(
    "spatial tendons",
    "tendon",
    (i) => m.at("wrap_type", m.at("tendon_adr", i)) !== mujoco.mjtWrap.mjWRAP_JOINT.value,
  );
  if (model.opt.density > 0 || model.opt.viscosity > 0)
    refuse("drag by fluidshape", "geom", "geom_fluid");
  check(
    "refsites",
    "actuator",
    (i) =>
      m.at("actuator_trntype", i) === mujoco.mjtTrn.mjTRN_SITE.value &&
      m.at("actuator_trnid", 2 * i + 1) >= 0,
  );
  refuse("surface velocity", "geom", "geom_surfacevel");
  refuse("adhesion", "geom", "geom_adhesion");
  refuse("adhesion", "pair", "pair_adhesion");
  refuse("solreffriction", "pair", "pair_solreffriction");
  refuse(NONLINEAR, "actuator", "actuator_dampingpoly");
  check("delays and histories", "actuator", (i) => m.at("actuator_historyadr", i) >= 0);
  check("delays and histories", "sensor", (i) => m.at("sensor_historyadr", i) >= 0);

  const kinds = [
    ["trntype", mujoco.mjtTrn, ["joint", "tendon", "site"]],
    ["dyntype", mujoco.mjtDyn, ["none", "integrator", "filter", "filterexact"]],
    ["gaintype", mujoco.mjtGain, ["fixed", "affine"]],
    ["biastype", mujoco.mjtBias, ["none", "affine"]],
  ] as const;
  for (const [index, { joint }] of structure.actuators.entries()) {
    const actuator = label("actuator", structure.actuators, index);
    const names = kinds.map(([key, values]) => m.nameIn(values, m.at(`actuator_${key}`, index)));
    const odd = names.find((name, i) => !(kinds[i][2] as readonly string[]).includes(name));
    if (odd) reasons.note(`${odd === "body" ? "adhesion" : odd} actuators`, actuator);
    else if (
      joint !== undefined &&
      structure.joints[joint].type === "ball" &&
      m.at("actuator_biasprm", mujoco.mjNBIAS * index + 1) !== 0
    )
      reasons.note("position servos on ball joints", actuator);
  }
}

/** Undefined if the sensor is covered. */
function faultOfSensor(m: ModelArrays, index: number): string | undefined {
  const { type, subject, reference } = sensorOf(m, index);
  const { mjEQ_CONNECT, mjEQ_WELD } = m.mujoco.mjtEq;
  const isTie = (each: number) => each === mjEQ_CONNECT.value || each === mjEQ_WELD.value;
  if (!SENSORS[type]) return `${type} sensors`;
  if ([subject, reference].some((each) => each?.sort === "camera")) return "sensors on cameras";
  if (type === "touch" && !RAY_TESTS[shapeOf(m, "site", subject.index)])
    return `touch sensors in a ${shapeOf(m, "site", subject.index)}`;
  if (["force", "torque"].includes(type) && m.all("eq_type").some(isTie))
    return `${type} sensors in a model with a connect or a weld`;
  if (type === "jointactfrc" && m.at("jnt_actgravcomp", subject.index))
    return "the actuators' force on a joint with actuatorgravcomp";
  return undefined;
}

/** @internal */
export function uncovered(
  m: ModelArrays,
  structure: Structure,
  pairs: readonly Pair[],
  inputs: readonly Input[],
): string[] {
  const reasons = new Reasons();
  checkOptions(m, reasons);
  checkSolver(m, pairs, reasons);
  checkElements(m, structure, reasons);

  const types = structure.geoms.map((_, index) => shapeOf(m, "geom", index));
  /** Notes it if there is none. */
  const hasCollider = (what: string, [a, b]: readonly number[]): boolean => {
    if (colliderOf(types[a], types[b])) return true;
    const odd = [a, b].find((geom) => !colliderOf("plane", types[geom]) && types[geom] !== "plane");
    if (odd !== undefined) reasons.note(`${what} with a ${types[odd]}`, geomLabel(structure, odd));
    else reasons.note(`${what} of ${types[a]} and ${types[b]}`, pairLabel(structure, [a, b]));
    return false;
  };
  checkContacts(
    m,
    structure,
    pairs.filter(({ geoms }) => hasCollider("contacts", geoms)),
    reasons,
  );

  for (const input of inputs) {
    if (input.from === "clearance")
      for (const pair of pairsOf(input, m.all("geom_type"))) hasCollider("clearances", pair);
    if (input.from !== "engine" || input.array !== "sensordata") continue;
    const index = sensorAt(structure, input.index);
    const fault = faultOfSensor(m, index);
    if (fault) reasons.note(`reading ${fault}`, label("sensor", structure.sensors, index));
  }
  return reasons.list();
}
