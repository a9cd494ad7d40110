/**
 * A hash of a model's physics, without its names, looks, sensors and keyframes. Stored worlds carry
 * it, so these lists must never change.
 */
import type { MjModel, MjOption } from "@mujoco/mujoco";
import { hashJson, hashWords } from "../../../core/hash.js";
import type { Structure } from "../structure.js";
import { rowOf } from "./describe.js";

const words = (prefix: string, list: string): string[] =>
  list.split(" ").map((word) => prefix + word);

const OPTIONS = [
  ...words("", "timestep gravity wind density viscosity impratio integrator cone jacobian solver"),
  ...words("", "disableflags enableflags disableactuator"),
  ...["", "ls_", "noslip_", "ccd_"].flatMap((prefix) => words(prefix, "iterations tolerance")),
  ...words("o_", "margin solref solimp friction"),
] as (keyof MjOption)[];

const ARRAYS = [
  ...words("body_", "parentid mocapid pos quat ipos mass inertia gravcomp"),
  ...words("jnt_", "type bodyid pos axis limited range margin stiffness solref solimp actfrcrange"),
  ...words("dof_", "armature damping frictionloss"),
  ...words("actuator_", "trntype trnid dyntype gaintype biastype dynprm gainprm biasprm gear"),
  ...words("actuator_", "ctrllimited ctrlrange forcelimited forcerange actrange delay"),
  ...words("tendon_", "num limited range stiffness damping frictionloss lengthspring"),
  ...words("wrap_", "type objid prm"),
  ...words("eq_", "type obj1id obj2id active0 data solref solimp"),
  ...words("pair_", "geom1 geom2 dim friction solref solimp margin"),
  ...words("hfield_", "size data"),
  ...words("flex_", "dim vert radius stiffness damping"),
  ...words("", "qpos0 qpos_spring exclude_signature actuator_acc0 tendon_length0"),
] as (keyof MjModel)[];

const GEOM_ARRAYS = words(
  "geom_",
  "type bodyid contype conaffinity condim priority size pos quat friction solref solimp margin gap",
) as (keyof MjModel)[];

/** In single precision, so that the last bits of the model compiler's arithmetic seldom matter. */
function hashNumbers(numbers: ArrayLike<number>): string {
  return hashWords(new Uint32Array(Float32Array.from(numbers, (value) => value + 0).buffer));
}

export function hashPhysics(model: MjModel, { geoms, sizes }: Structure): string {
  const colliding = geoms.flatMap(({ collides }, index) => (collides ? [index] : []));
  const ofColliding = (array: Float64Array): number[] =>
    colliding.flatMap((geom) => rowOf(array, geom, array.length / geoms.length));
  return hashJson([
    sizes,
    OPTIONS.map((name) => model.opt[name]).map((value) =>
      hashNumbers(value.length ? value : [value]),
    ),
    ARRAYS.map((name) => hashNumbers(model[name])),
    GEOM_ARRAYS.map((name) => hashNumbers(ofColliding(model[name]))),
  ]);
}
