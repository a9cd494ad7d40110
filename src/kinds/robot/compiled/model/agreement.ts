/**
 * Models that the compiled engine could step, but not as MuJoCo does: MuJoCo's solver would stop short of
 * the answer, or rounding would decide it.
 */
import type { Structure } from "../../structure.js";
import { hardnessOf } from "../physics/precision.js";
import type { ModelArrays } from "./arrays.js";
import type { Pair } from "./mechanism.js";
import { coneOf } from "./read.js";
import { pairLabel, type Reasons } from "./reasons.js";

/** Beyond these, a step was found to miss by more than 1e-3. A round cone bears more of what `impratio` adds. */
const MAX_HARDNESS = { pyramidal: 1e5, elliptic: 2000 };
/** m. Lengths that are nearer than this were meant to be equal. */
const SAME = 1e-9;

/**
 * Ours always finishes, so it would step another model than the one that was tuned for such a limit.
 * @internal
 */
export function checkSolver(m: ModelArrays, pairs: readonly Pair[], reasons: Reasons): void {
  const { opt } = m.model;
  const any = (...names: Parameters<ModelArrays["all"]>[0][]) =>
    m.has("CONSTRAINT") && names.some((name) => m.all(name).some(Boolean));
  const isRound = coneOf(m).cone === "elliptic" && pairs.some(({ friction }) => friction.length);
  const isHard = isRound || any("dof_frictionloss", "tendon_frictionloss", "eq_active0");
  if (!isHard && pairs.length === 0 && !any("jnt_limited", "tendon_limited")) return;

  const note = (setting: string) => reasons.note("a solver that stops early", setting);
  const isNewton = opt.solver === m.mujoco.mjtSolver.mjSOL_NEWTON.value;
  if (isHard && !isNewton) note("the option solver is not Newton");
  // From the errors of legged robots and hands under random controls.
  const needed = isNewton || isHard ? (isRound ? 20 : 10) : 50;
  if (opt.iterations < needed) note(`the option iterations is under ${needed}`);
  if (opt.ls_iterations < 8) note("the option ls_iterations is under 8");
  const loosest = isRound ? 1e-7 : 1e-6;
  if (opt.tolerance > loosest) note(`the option tolerance is over ${loosest.toExponential()}`);
}

/** The gaps of pairs in the reference pose, and in another that has nothing special about it. */
function gapsOf({ mujoco, model, data }: ModelArrays, pairs: readonly Pair[]): number[][] {
  const speeds = Array.from({ length: model.nv }, (_, dof) => 1 / Math.sqrt(dof + 2));
  mujoco.mj_resetData(model, data);
  return [0, 0.1].map((time) => {
    mujoco.mj_integratePos(model, data.qpos, speeds, time);
    mujoco.mj_kinematics(model, data);
    return pairs.map(({ geoms: [a, b], margin }) =>
      mujoco.mj_geomDistance(model, data, a, b, margin + 0.01, null),
    );
  });
}

/**
 * All of these pairs must have a collider.
 * @internal
 */
export function checkContacts(
  m: ModelArrays,
  structure: Structure,
  pairs: readonly Pair[],
  reasons: Reasons,
): void {
  const options = coneOf(m);
  const { cone, impratio } = options;
  const limit = MAX_HARDNESS[cone] * (cone === "elliptic" ? Math.sqrt(impratio) : 1);
  const poses = gapsOf(m, pairs);
  for (const [index, pair] of pairs.entries()) {
    const note = (what: string) => reasons.note(what, pairLabel(structure, pair.geoms));
    const isAlways = (gap: number) => poses.every((gaps) => Math.abs(gaps[index] - gap) < SAME);
    const [a, b] = pair.geoms.map((geom) => m.at("geom_size", 3 * geom));
    if (isAlways(pair.margin)) note("geoms that only just touch, whatever the joints do");
    if (isAlways(-a - b)) note("geoms that overlap to their very middles, whatever the joints do");
    if (hardnessOf(options, pair) <= limit) continue;
    if (cone === "pyramidal" && pair.friction[0] < 0.1)
      note("friction near 0 with a condim above 1");
    else note("contacts as hard as this solimp and impratio make them");
  }
}
