/** Applies the scene's `factors` to a compiled model, where MJCF and URDF are alike. */
import type { MjData, MjModel } from "@mujoco/mujoco";
import type { Factors } from "../../../core/factors.js";
import { show } from "../../../core/problems.js";
import type { Findings } from "../../../core/validate.js";
import { namesOf } from "./describe.js";
import { guarded, type MuJoCo } from "./runtime.js";

const ARRAYS = {
  mass: ["body_mass", "body_inertia", "dof_armature", "tendon_armature", "actuator_armature"],
  friction: [
    "geom_friction",
    "pair_friction",
    "flex_friction",
    "dof_frictionloss",
    "tendon_frictionloss",
  ],
  thrust: ["actuator_forcerange", "jnt_actfrcrange", "tendon_actfrcrange"],
  damping: [
    ...(["dof_damping", "tendon_damping", "actuator_damping"] as const),
    ...(["dof_dampingpoly", "tendon_dampingpoly", "actuator_dampingpoly"] as const),
    ...(["flex_damping", "flex_edgedamping"] as const),
  ],
} satisfies Record<string, (keyof MjModel)[]>;

/** Places among a muscle's parameters. A force below 0 stands for its scale over `actuator_acc0`. */
const [MUSCLE_FORCE, MUSCLE_SCALE] = [2, 3];

function scale(values: Float64Array, factor: number): void {
  for (let i = 0; i < values.length; i++) values[i] *= factor;
}

/** Scales each force for the same control and state, so a servo keeps its setpoint. */
function scaleActuators(mujoco: MuJoCo, model: MjModel, factor: number, findings: Findings): void {
  const { mjtGain: gain, mjtBias: bias, mjNGAIN, mjNBIAS } = mujoco;
  const gains = {
    ...{ types: model.actuator_gaintype, all: model.actuator_gainprm, width: mjNGAIN },
    ...{ linear: [gain.mjGAIN_FIXED, gain.mjGAIN_AFFINE], muscle: gain.mjGAIN_MUSCLE },
  };
  const biases = {
    ...{ types: model.actuator_biastype, all: model.actuator_biasprm, width: mjNBIAS },
    ...{ linear: [bias.mjBIAS_NONE, bias.mjBIAS_AFFINE], muscle: bias.mjBIAS_MUSCLE },
  };
  for (const [index, name] of namesOf(model, model.name_actuatoradr).entries()) {
    for (const { types, all, width, linear, muscle } of [gains, biases]) {
      const own: Float64Array = all.subarray(width * index, width * (index + 1));
      if (linear.some(({ value }) => value === types[index])) {
        scale(own.subarray(0, 3), factor);
      } else if (types[index] === muscle.value) {
        // Settled now, or the muscle would grow with the masses.
        const acceleration = Math.max(model.actuator_acc0[model.actuator_outadr[index]], 1e-15);
        if (own[MUSCLE_FORCE] < 0) own[MUSCLE_FORCE] = own[MUSCLE_SCALE] / acceleration;
        own[MUSCLE_FORCE] *= factor;
      } else if (factor !== 1) {
        const scaled = "only muscles and actuators with a fixed or affine gain can be scaled";
        findings.error(["factors", "thrust"], `${scaled}, and ${show(name || index)} is neither`);
      }
    }
  }
}

export function applyFactors(
  { mujoco, model, data }: { mujoco: MuJoCo; model: MjModel; data: MjData },
  factors: Required<Factors>,
  findings: Findings,
): void {
  for (const [quantity, names] of Object.entries(ARRAYS)) {
    for (const name of names) scale(model[name], factors[quantity as keyof typeof ARRAYS]);
  }
  scaleActuators(mujoco, model, factors.thrust, findings);
  const { opt } = model;
  scale(opt.gravity, factors.gravity);
  scale(opt.o_friction, factors.friction);
  opt.density *= factors.damping;
  opt.viscosity *= factors.damping;
  if (factors.mass === 1) return;
  // The masses of subtrees follow from those of bodies, and so does the softness of each constraint.
  const { extent } = model.stat;
  guarded(mujoco, () => mujoco.mj_setConst(model, data));
  // The model may have set it, for cameras.
  model.stat.extent = extent;
  mujoco.mj_resetData(model, data);
}
