/** What of a scene the compiled engine cannot do. Each reason names the elements that it is about. */
import type { MjModel } from "@mujoco/mujoco";
import { show } from "../../../../core/problems.js";
import { namesOf } from "../../mujoco/describe.js";
import { type Named, type Structure, sensorAt } from "../../structure.js";
import type { Input } from "../../task/graph.js";
import { colliderOf } from "../physics/collision/colliders.js";
import type { ShapeType } from "../physics/collision/shape.js";
import { RAY_TESTS } from "../task/loads.js";
import { SENSORS } from "../task/sensors.js";
import { pairsOf } from "../task/world.js";
import type { ModelArrays } from "./arrays.js";
import type { Pair } from "./mechanism.js";
import { sensorOf } from "./read.js";

const MAX_NAMED = 3;

class Reasons {
  readonly found = new Map<string, Set<string>>();

  note(what: string, ...elements: string[]): void {
    this.found.set(what, new Set([...(this.found.get(what) ?? []), ...elements]));
  }

  list(): string[] {
    return [...this.found].map(([what, elements]) => {
      const named = [...elements].slice(0, MAX_NAMED).join(", ");
      const more = elements.size > MAX_NAMED ? ` and ${elements.size - MAX_NAMED} more` : "";
      return named ? `${what} (${named}${more})` : what;
    });
  }
}

const label = (sort: string, things: readonly Named[], index: number): string =>
  `${sort} ${things[index].name ? show(things[index].name) : index}`;

function checkOptions(m: ModelArrays, reasons: Reasons): void {
  const { opt } = m.model;
  const { mjtIntegrator, mjtEnableBit, mjtSolver } = m.mujoco;
  const integrator = m.nameIn(mjtIntegrator, opt.integrator);
  if (!["euler", "rk4", "implicitfast"].includes(integrator))
    reasons.note(`the integrator ${integrator}`);
  for (const name of ["density", "viscosity", "noslip_iterations"] as const)
    if (opt[name] > 0) reasons.note(`the option ${name}`);
  if (opt.disableactuator !== 0) reasons.note("the option actuatorgroupdisable");
  if (!m.has("ACTUATION")) reasons.note("switching the flag actuation off");
  for (const flag of ["OVERRIDE", "DIAGEXACT", "IPC", "SPECULATIVE"] as const) {
    if (opt.enableflags & mjtEnableBit[`mjENBL_${flag}`].value)
      reasons.note(`the flag ${flag.toLowerCase()}`);
  }
  // Ours always finishes, so it would step another model than the one that was tuned for such a limit.
  const needed = opt.solver === mjtSolver.mjSOL_NEWTON.value ? 10 : 50;
  if (opt.iterations < needed)
    reasons.note(`a solver that stops early: the option iterations is under ${needed}`);
}

function checkElements(m: ModelArrays, structure: Structure, reasons: Reasons): void {
  const { model, mujoco } = m;
  const named = (addresses: ArrayLike<number>) =>
    namesOf(model, addresses).map((name) => ({ name }));
  const things = {
    joint: structure.joints,
    actuator: structure.actuators,
    geom: structure.geoms,
    tendon: named(model.name_tendonadr),
    pair: named(model.name_pairadr),
    equality: named(model.name_eqadr),
    flex: named(model.name_flexadr),
  };
  const check = (what: string, sort: keyof typeof things, test: (index: number) => unknown) => {
    for (const index of things[sort].keys())
      if (test(index)) reasons.note(what, label(sort, things[sort], index));
  };
  /** Whether any number of an element's record is not 0. */
  const isSet = (sort: keyof typeof things, name: keyof MjModel) => (index: number) =>
    m.row(name, index, m.all(name).length / things[sort].length).some(Boolean);
  const refuse = (what: string, sort: keyof typeof things, ...names: (keyof MjModel)[]) => {
    for (const name of names) check(what, sort, isSet(sort, name));
  };
  const NONLINEAR = "springs and dampers that are not linear";
  check("flexes", "flex", () => true);
  if (m.has("EQUALITY", "CONSTRAINT")) refuse("equality constraints", "equality", "eq_active0");
  refuse(NONLINEAR, "joint", "jnt_stiffnesspoly", "jnt_springyield");
  check(NONLINEAR, "joint", (i) =>
    m.row("dof_dampingpoly", m.at("jnt_dofadr", i), 2).some(Boolean),
  );
  check(
    "actuatorgravcomp within an actuatorfrcrange",
    "joint",
    (i) => m.at("jnt_actgravcomp", i) && m.at("jnt_actfrclimited", i),
  );
  refuse(NONLINEAR, "tendon", "tendon_stiffnesspoly", "tendon_dampingpoly", "tendon_springyield");
  refuse("a tendon's actuatorfrcrange", "tendon", "tendon_actfrclimited");
  check(
    "spatial tendons",
    "tendon",
    (i) => m.at("wrap_type", m.at("tendon_adr", i)) !== mujoco.mjtWrap.mjWRAP_JOINT.value,
  );
  refuse("surface velocity", "geom", "geom_surfacevel");
  refuse("adhesion", "geom", "geom_adhesion");
  refuse("adhesion", "pair", "pair_adhesion");
  refuse("solreffriction", "pair", "pair_solreffriction");
  refuse(NONLINEAR, "actuator", "actuator_dampingpoly");
  check("delays and histories", "actuator", (i) => m.at("actuator_historyadr", i) >= 0);
  if (structure.sensors.some((_, i) => m.at("sensor_historyadr", i) >= 0))
    reasons.note("delays and histories of sensors");

  const kinds = [
    ["trntype", mujoco.mjtTrn, ["joint", "tendon"]],
    ["dyntype", mujoco.mjtDyn, ["none", "integrator", "filter", "filterexact"]],
    ["gaintype", mujoco.mjtGain, ["fixed", "affine"]],
    ["biastype", mujoco.mjtBias, ["none", "affine"]],
  ] as const;
  for (const [index, { joint }] of structure.actuators.entries()) {
    const actuator = label("actuator", structure.actuators, index);
    const names = kinds.map(([key, values]) => m.nameIn(values, m.at(`actuator_${key}`, index)));
    const odd = names.find((name, i) => !(kinds[i][2] as readonly string[]).includes(name));
    if (odd) reasons.note(`${odd} actuators`, actuator);
    else if (
      joint !== undefined &&
      structure.joints[joint].type === "ball" &&
      m.at("actuator_biasprm", mujoco.mjNBIAS * index + 1) !== 0
    )
      reasons.note("position servos on ball joints", actuator);
  }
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
  checkElements(m, structure, reasons);

  const { bodies, geoms, sensors } = structure;
  const shapeOf = (sort: "geom" | "site", index: number) =>
    m.nameIn(m.mujoco.mjtGeom, m.at(`${sort}_type`, index)) as ShapeType;
  const types = geoms.map((_, index) => shapeOf("geom", index));
  const geomLabel = (index: number) =>
    geoms[index].name
      ? label("geom", geoms, index)
      : `a geom of ${label("body", bodies, geoms[index].body)}`;
  const checkPair = (what: string, [a, b]: readonly number[]): void => {
    if (colliderOf(types[a], types[b])) return;
    const odd = [a, b].find((geom) => !colliderOf("plane", types[geom]) && types[geom] !== "plane");
    if (odd !== undefined) reasons.note(`${what} with a ${types[odd]}`, geomLabel(odd));
    else
      reasons.note(
        `${what} of ${types[a]} and ${types[b]}`,
        `${geomLabel(a)} with ${geomLabel(b)}`,
      );
  };
  for (const pair of pairs) checkPair("contacts", pair.geoms);

  for (const input of inputs) {
    if (input.from === "clearance")
      for (const pair of pairsOf(input, m.all("geom_type"))) checkPair("clearances", pair);
    if (input.from !== "engine" || input.array !== "sensordata") continue;
    const index = sensorAt(structure, input.index);
    const { type, subject, reference } = sensorOf(m, index);
    const isOdd =
      [subject, reference].some((each) => each?.sort === "camera") ||
      (type === "touch" && !RAY_TESTS[shapeOf("site", subject.index)]);
    if (!SENSORS[type] || isOdd)
      reasons.note(`reading such ${type} sensors`, label("sensor", sensors, index));
  }
  return reasons.list();
}
