/** Reads the structure out of a compiled model. */
import type { MjData, MjModel } from "@mujoco/mujoco";
import {
  type Control,
  type Joint,
  PHYSICS_FIELDS,
  type Range,
  type Structure,
} from "../structure.js";
import type { MuJoCo } from "./runtime.js";

/** By MuJoCo's number for each type of joint. */
const JOINT_TYPES = [
  { type: "free", nq: 7, nv: 6 },
  { type: "ball", nq: 4, nv: 3 },
  { type: "slide", nq: 1, nv: 1 },
  { type: "hinge", nq: 1, nv: 1 },
] as const;

/** Record `index` of an array that has `width` numbers for each. */
export const rowOf = (array: ArrayLike<number>, index: number, width: number): number[] =>
  Array.from({ length: width }, (_, i) => array[index * width + i]);

/** `mj_id2name` would return rubbish for a thing that has no name. */
export function namesOf(model: MjModel, addresses: ArrayLike<number>): string[] {
  const text = new Uint8Array(model.names);
  const decoder = new TextDecoder();
  return Array.from(addresses, (at) => decoder.decode(text.subarray(at, text.indexOf(0, at))));
}

const rangeOf = (ranges: Float64Array, index: number): Range => [
  ranges[2 * index],
  ranges[2 * index + 1],
];

const scaled = ([low, high]: Range, slope: number, offset = 0): Range => {
  const [a, b] = [offset + slope * low, offset + slope * high];
  return [Math.min(a, b), Math.max(a, b)];
};

function describeJoints(model: MjModel): Joint[] {
  return namesOf(model, model.name_jntadr).map((name, i) => {
    const { type, nq, nv } = JOINT_TYPES[model.jnt_type[i]];
    return {
      ...{ name, type, body: model.jnt_bodyid[i] },
      qpos: { first: model.jnt_qposadr[i], count: nq },
      qvel: { first: model.jnt_dofadr[i], count: nv },
      range: nq === 1 && model.jnt_limited[i] ? rangeOf(model.jnt_range, i) : undefined,
      maxAngle: type === "ball" && model.jnt_limited[i] ? model.jnt_range[2 * i + 1] : undefined,
    };
  });
}

/** The plain actuators give force = gain × ctrl + bias₀ + bias₁ × length + bias₂ × velocity. */
function describeControl(
  mujoco: MuJoCo,
  model: MjModel,
  joints: readonly Joint[],
  index: number,
): Omit<Control, "name" | "isLimited"> {
  const { mjtGain, mjtBias, mjtDyn, mjtTrn, mjNGAIN, mjNBIAS } = mujoco;
  const gain = model.actuator_gainprm[mjNGAIN * index];
  if (gain === 0 || model.actuator_gaintype[index] !== mjtGain.mjGAIN_FIXED.value) return {};
  const integrates = model.actuator_dyntype[index] === mjtDyn.mjDYN_INTEGRATOR.value;
  const output = model.actuator_outadr[index];
  if (model.actuator_biastype[index] === mjtBias.mjBIAS_NONE.value) {
    const forces = model.actuator_forcelimited[index] && rangeOf(model.actuator_forcerange, index);
    return { range: forces && !integrates ? scaled(forces, 1 / gain) : undefined };
  }
  const [constant, stiffness] = rowOf(model.actuator_biasprm, index, mjNBIAS);
  if (model.actuator_biastype[index] !== mjtBias.mjBIAS_AFFINE.value || stiffness >= 0) return {};
  const servo = { offset: -constant / gain + 0, slope: -stiffness / gain, length: output };
  const hasAct = model.actuator_actnum[index] === 1;
  const activation = hasAct ? { ...servo, index: model.actuator_actadr[index] } : undefined;
  if (integrates) return { activation };
  if (model.actuator_trntype[index] !== mjtTrn.mjTRN_JOINT.value) return { servo, activation };
  const joint = joints[model.actuator_trnid[2 * index]];
  const turn: Range | undefined = joint.type === "hinge" ? [-Math.PI, Math.PI] : undefined;
  const travel = joint.range ?? turn;
  const gear = model.actuator_gear[6 * output];
  return { servo, activation, range: travel && scaled(travel, gear * servo.slope, servo.offset) };
}

function describeActuators(mujoco: MuJoCo, model: MjModel, joints: readonly Joint[]) {
  const actuators = namesOf(model, model.name_actuatoradr).map((name, i) => {
    const isOnJoint = model.actuator_trntype[i] === mujoco.mjtTrn.mjTRN_JOINT.value;
    const joint: number | undefined = isOnJoint ? model.actuator_trnid[2 * i] : undefined;
    return {
      name: name || (joint === undefined ? "" : joints[joint].name),
      joint,
      ctrl: { first: model.actuator_ctrladr[i], count: model.actuator_ctrlnum[i] },
      force: { first: model.actuator_outadr[i], count: model.actuator_outnum[i] },
    };
  });
  const controls = actuators.flatMap(({ name, ctrl: { first, count } }, index) =>
    Array.from({ length: count }, (_, input): Control => {
      const { range, ...servos } = count === 1 ? describeControl(mujoco, model, joints, index) : {};
      const isLimited = Boolean(model.actuator_ctrllimited[first + input]);
      return {
        name: count > 1 && name ? `${name}[${input}]` : name,
        range: isLimited ? rangeOf(model.actuator_ctrlrange, first + input) : range,
        isLimited,
        ...servos,
      };
    }),
  );
  return { actuators, controls };
}

/** Fitted to nine public models, from a cart-pole to a humanoid. It is within a factor of about two. */
function estimateStepCost(mujoco: MuJoCo, model: MjModel): number {
  const { integrator, disableflags } = model.opt;
  const hasContacts = (disableflags & mujoco.mjtDisableBit.mjDSBL_CONTACT.value) === 0;
  const evaluations = integrator === mujoco.mjtIntegrator.mjINT_RK4.value ? 4 : 1;
  return evaluations * (2 + (hasContacts ? 1 : 0.4) * model.nv + (model.nv * model.nv) / 40);
}

export function describeModel(mujoco: MuJoCo, model: MjModel, data: MjData): Structure {
  const joints = describeJoints(model);
  const paired = new Set<number>([...model.pair_geom1, ...model.pair_geom2]);
  const hasSensors = (model.opt.disableflags & mujoco.mjtDisableBit.mjDSBL_SENSOR.value) === 0;
  const mocapIds: number[] = Array.from(model.body_mocapid);
  const sizes = PHYSICS_FIELDS.map((field) => [field, data[field].length]);
  return {
    name: namesOf(model, [0])[0],
    timestep: model.opt.timestep,
    stepCost: estimateStepCost(mujoco, model),
    sizes: Object.fromEntries(sizes),
    bodies: namesOf(model, model.name_bodyadr).map((name, i) => ({
      name,
      parent: model.body_parentid[i],
      root: model.body_rootid[i],
      canMove: model.body_treeid[i] >= 0,
    })),
    joints,
    sites: namesOf(model, model.name_siteadr).map((name, i) => ({
      name,
      body: model.site_bodyid[i],
    })),
    geoms: namesOf(model, model.name_geomadr).map((name, i) => ({
      name,
      body: model.geom_bodyid[i],
      collides: (model.geom_contype[i] | model.geom_conaffinity[i]) !== 0 || paired.has(i),
    })),
    ...describeActuators(mujoco, model, joints),
    sensors: namesOf(model, hasSensors ? model.name_sensoradr : []).map((name, i) => ({
      name,
      data: { first: model.sensor_adr[i], count: model.sensor_dim[i] },
      needsForces: model.sensor_needstage[i] === mujoco.mjtStage.mjSTAGE_ACC.value,
    })),
    mocaps: Array.from({ length: model.nmocap }, (_, mocap) => mocapIds.indexOf(mocap)),
    keyframes: namesOf(model, model.name_keyadr).map((name, i) => ({
      name,
      qpos: rowOf(model.key_qpos, i, model.nq),
    })),
  };
}
