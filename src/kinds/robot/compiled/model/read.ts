/** Reads a mechanism out of MuJoCo's compiled model. `coverage.ts` knows what this leaves out. */
import type { MjModel } from "@mujoco/mujoco";
import { exp } from "../../../../core/math.js";
import { sum } from "../../../../core/numbers.js";
import { indicesOf, type Range, type Structure } from "../../structure.js";
import { rotationOf, scaled } from "../physics/algebra.js";
import type { ShapeType } from "../physics/collision/shape.js";
import type { ModelArrays } from "./arrays.js";
import { readEqualities } from "./equalities.js";
import type {
  Activation,
  Actuator,
  Attachment,
  Body,
  Coordinate,
  Joint,
  Limit,
  Mechanism,
  Offset,
  Pair,
  Sensor,
} from "./mechanism.js";
import { softnessOf } from "./softness.js";

/** The compiler's rounding would keep a quarter turn from folding into zeros and ones. */
const tidy = (value: number): number =>
  Math.abs(value - Math.round(value)) < 1e-9 ? Math.round(value) + 0 : value;

function offsetOf(m: ModelArrays, of: "body_" | "body_i" | "geom_" | "site_", i: number): Offset {
  const quaternion = m.row(`${of}quat`, i, 4);
  return {
    position: m.row(`${of}pos`, i, 3).map(tidy),
    quaternion: quaternion.map(tidy),
    rotation: rotationOf(quaternion).map((axis) => (axis as number[]).map(tidy)),
  };
}

/** @internal */
export const shapeOf = (m: ModelArrays, sort: "geom" | "site", index: number) =>
  m.nameIn(m.mujoco.mjtGeom, m.at(`${sort}_type`, index)) as ShapeType;

function attachmentOf(m: ModelArrays, sort: "geom" | "site", i: number): Attachment {
  return {
    ...offsetOf(m, `${sort}_`, i),
    body: m.at(`${sort}_bodyid`, i),
    type: shapeOf(m, sort, i),
    size: m.row(`${sort}_size`, i, 3),
  };
}

const chainOf = (m: ModelArrays, dof: number): number[] =>
  dof < 0 ? [] : [...chainOf(m, m.at("dof_parentid", dof)), dof];

const soften = (m: ModelArrays, of: string, i: number, mobility: number) => {
  const [solref, solimp] = ["solref", "solimp"].map(
    (name) => of.replace("*", name) as keyof MjModel,
  );
  return softnessOf(m, m.row(solref, i, 2), m.row(solimp, i, 5), mobility);
};

function limitOf(
  m: ModelArrays,
  sort: "jnt" | "tendon",
  i: number,
  mobility: number,
): Limit | undefined {
  const range = m.range(`${sort}_range`, `${sort}_limited`, i);
  if (!range || !m.has("LIMIT", "CONSTRAINT")) return undefined;
  const softness = soften(m, sort === "jnt" ? "jnt_*" : "tendon_*_lim", i, mobility);
  return { range, margin: m.at(`${sort}_margin`, i), softness };
}

/** What a degree of freedom and a tendon have alike. An actuator's own damping and armature add to theirs. */
function lossesOf(m: ModelArrays, sort: "dof" | "tendon", i: number) {
  const target = sort === "dof" ? m.at("dof_jntid", i) : i;
  const isTendon = (type: number) => type === m.mujoco.mjtTrn.mjTRN_TENDON.value;
  const total = (name: "damping" | "armature"): number =>
    m.at(`${sort}_${name}`, i) +
    sum(
      m.all(`actuator_${name}`).map((value, actuator) => {
        if (isTendon(m.at("actuator_trntype", actuator)) !== (sort === "tendon")) return 0;
        const gear = m.at("actuator_gear", 6 * actuator);
        return m.at("actuator_trnid", 2 * actuator) === target ? value * gear * gear : 0;
      }),
    );
  const loss = m.has("FRICTIONLOSS", "CONSTRAINT") ? m.at(`${sort}_frictionloss`, i) : 0;
  const mobility = m.at(`${sort}_invweight0`, i);
  const softness = soften(m, sort === "dof" ? "dof_*" : "tendon_*_fri", i, mobility);
  return {
    mobility,
    armature: total("armature"),
    damping: m.has("DAMPER") ? total("damping") : 0,
    friction: loss > 0 ? { loss, softness } : undefined,
  };
}

function readJoints(m: ModelArrays, { joints }: Structure): Joint[] {
  return joints.map(({ type, qpos, qvel }, i) => {
    const stiffness = m.has("SPRING") ? m.at("jnt_stiffness", i) : 0;
    const rest = indicesOf(qpos).map((index) => m.at("qpos_spring", index));
    return {
      ...{ type, qpos: qpos.first, dof: qvel.first, reference: m.at("qpos0", qpos.first) },
      axis: m.row("jnt_axis", i, 3).map(tidy),
      anchor: m.row("jnt_pos", i, 3).map(tidy),
      spring: { stiffness, rest },
      limit: limitOf(m, "jnt", i, m.at("dof_invweight0", qvel.first)),
      forceRange: m.range("jnt_actfrcrange", "jnt_actfrclimited", i),
    };
  });
}

function readDofs(m: ModelArrays, joints: readonly Joint[]): Mechanism["dofs"] {
  return m.all("dof_jntid").map((index, dof) => {
    const { type, qpos, spring, limit } = joints[index];
    const common = {
      ...{ dofs: [dof], weights: [1], body: m.at("dof_bodyid", dof), chain: chainOf(m, dof) },
      ...lossesOf(m, "dof", dof),
    };
    if (type === "ball" || type === "free")
      return { ...common, qpos: [], stiffness: 0, rest: [0, 0] };
    const [rest] = spring.rest;
    return { ...common, qpos: [qpos], stiffness: spring.stiffness, rest: [rest, rest], limit };
  });
}

function readTendons(m: ModelArrays, joints: readonly Joint[]): Coordinate[] {
  return m.all("tendon_adr").map((first, i) => {
    const weights = new Map<Joint, number>();
    for (const wrap of indicesOf({ first, count: m.at("tendon_num", i) })) {
      const joint = joints[m.at("wrap_objid", wrap)];
      weights.set(joint, (weights.get(joint) ?? 0) + m.at("wrap_prm", wrap));
    }
    const terms = [...weights].sort(([a], [b]) => a.dof - b.dof);
    return {
      dofs: terms.map(([{ dof }]) => dof),
      qpos: terms.map(([{ qpos }]) => qpos),
      weights: terms.map(([, weight]) => weight),
      stiffness: m.has("SPRING") ? m.at("tendon_stiffness", i) : 0,
      rest: m.row("tendon_lengthspring", i, 2) as unknown as Range,
      limit: limitOf(m, "tendon", i, m.at("tendon_invweight0", i)),
      ...lossesOf(m, "tendon", i),
    };
  });
}

function activationOf(m: ModelArrays, i: number): Activation | undefined {
  const type = m.nameIn(m.mujoco.mjtDyn, m.at("actuator_dyntype", i));
  if (type === "none") return undefined;
  const { timestep } = m.model.opt;
  const time = Math.max(1e-15, m.at("actuator_dynprm", m.mujoco.mjNDYN * i));
  return {
    index: m.at("actuator_actadr", i),
    timeConstant: type === "integrator" ? undefined : time,
    step: type === "filterexact" ? time * (1 - exp(-timestep / time)) : timestep,
    range: m.range("actuator_actrange", "actuator_actlimited", i),
    isEarly: Boolean(m.at("actuator_actearly", i)),
  };
}

function readActuators(
  m: ModelArrays,
  structure: Structure,
  joints: readonly Joint[],
  tendons: readonly Coordinate[],
): Actuator[] {
  const { mjtTrn, mjtGain, mjtBias, mjNGAIN, mjNBIAS } = m.mujoco;
  const transmissionOf = (type: number, target: number, gear: number[]) => {
    if (type === mjtTrn.mjTRN_SITE.value)
      return { site: attachmentOf(m, "site", target), dofs: [], qpos: [], weights: gear };
    if (type === mjtTrn.mjTRN_TENDON.value) {
      const { dofs, qpos, weights } = tendons[target];
      return { dofs, qpos, weights: scaled(weights, gear[0]) };
    }
    const [joint, dofs] = [joints[target], indicesOf(structure.joints[target].qvel)];
    const qpos = dofs.length === 1 ? [joint.qpos] : [];
    return { joint, dofs, qpos, weights: gear.slice(0, dofs.length) };
  };
  return m.all("actuator_trntype").map((type, i) => {
    const target = m.at("actuator_trnid", 2 * i);
    const gear = m.row("actuator_gear", i, 6);
    const gain = m.row("actuator_gainprm", i, mjNGAIN).slice(0, 3);
    const bias = m.row("actuator_biasprm", i, mjNBIAS).slice(0, 3);
    return {
      ...transmissionOf(type, target, gear),
      activation: activationOf(m, i),
      gain: m.at("actuator_gaintype", i) === mjtGain.mjGAIN_AFFINE.value ? gain : [gain[0], 0, 0],
      bias: m.at("actuator_biastype", i) === mjtBias.mjBIAS_AFFINE.value ? bias : [0, 0, 0],
      forceRange: m.range("actuator_forcerange", "actuator_forcelimited", i),
    };
  });
}

/** Without both springs and dampers, MuJoCo leaves out drag and the compensation of gravity too. */
const hasPassiveForces = (m: ModelArrays): boolean => m.has("SPRING") || m.has("DAMPER");

function readBodies(m: ModelArrays, structure: Structure, joints: readonly Joint[]): Body[] {
  return structure.bodies.map(({ parent }, i) => {
    const weld = m.at("body_weldid", i);
    const count = m.at("body_dofnum", weld);
    return {
      ...offsetOf(m, "body_", i),
      ...{ parent, mass: m.at("body_mass", i) },
      gravcomp: hasPassiveForces(m) ? m.at("body_gravcomp", i) : 0,
      mocap: structure.mocaps.includes(i) ? structure.mocaps.indexOf(i) : undefined,
      joints: joints.filter((_, joint) => structure.joints[joint].body === i),
      dofs: count > 0 ? chainOf(m, m.at("body_dofadr", weld) + count - 1) : [],
      inertial: offsetOf(m, "body_i", i),
      moments: m.row("body_inertia", i, 3),
    };
  });
}

/** @internal */
export function sensorOf(m: ModelArrays, i: number): Sensor {
  const subjectOf = (role: "obj" | "ref") => ({
    sort: m.nameIn(m.mujoco.mjtObj, m.at(`sensor_${role}type`, i)),
    index: m.at(`sensor_${role}id`, i),
  });
  return {
    type: m.nameIn(m.mujoco.mjtSensor, m.at("sensor_type", i)),
    subject: subjectOf("obj"),
    reference: m.at("sensor_refid", i) < 0 ? undefined : subjectOf("ref"),
    cutoff: m.at("sensor_cutoff", i),
  };
}

/** @internal */
export function coneOf({ mujoco, model }: ModelArrays): Pick<Mechanism, "cone" | "impratio"> {
  const { cone, impratio } = model.opt;
  return {
    cone: cone === mujoco.mjtCone.mjCONE_ELLIPTIC.value ? "elliptic" : "pyramidal",
    impratio,
  };
}

/** @internal */
export function readMechanism(
  m: ModelArrays,
  structure: Structure,
  pairs: readonly Pair[],
): Mechanism {
  const { timestep, integrator, gravity, density, viscosity, wind } = m.model.opt;
  const { mjINT_RK4, mjINT_EULER } = m.mujoco.mjtIntegrator;
  const joints = readJoints(m, structure);
  const tendons = readTendons(m, joints);
  const dofs = readDofs(m, joints);
  const sites = structure.sites.map((_, i) => attachmentOf(m, "site", i));
  const isInFluid = hasPassiveForces(m) && (density > 0 || viscosity > 0);
  const others = integrator === mjINT_EULER.value ? "Euler" : "implicitfast";
  return {
    ...{ timestep, joints, dofs, tendons, sites, pairs },
    ...readEqualities(m, { joints, dofs, tendons, sites }),
    fluid: isInFluid
      ? {
          density: Math.max(density, 0),
          viscosity: Math.max(viscosity, 0),
          wind: Array.from<number>(wind),
        }
      : undefined,
    integrator: integrator === mjINT_RK4.value ? "RK4" : others,
    dampsImplicitly: m.has("EULERDAMP"),
    gravity: m.has("GRAVITY") ? Array.from<number>(gravity) : [0, 0, 0],
    ...coneOf(m),
    bodies: readBodies(m, structure, joints),
    actuators: readActuators(m, structure, joints, tendons),
    sensors: structure.sensors.map((_, i) => sensorOf(m, i)),
    geoms: m.all("geom_rbound").map((radius, i) => ({ ...attachmentOf(m, "geom", i), radius })),
  };
}
