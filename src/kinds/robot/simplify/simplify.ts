/**
 * Applies the scene's `simplify` to a compiled model. In the XML, classes, `<attach>` and
 * `<replicate>` would hide what each geom is, and a change of shape would change the masses.
 */
import type { MjData, MjModel } from "@mujoco/mujoco";
import { show } from "../../../core/problems.js";
import type { Findings } from "../../../core/validate.js";
import { keepLooks } from "../looks.js";
import { describeModel } from "../mujoco/describe.js";
import type { MuJoCo } from "../mujoco/runtime.js";
import type { Structure } from "../structure.js";
import { findGeoms } from "../task/names.js";
import { ExpressionFault } from "../task/vectors.js";
import { boxMeshes, overlapsOf } from "./boxes.js";
import { hasPairs, keepGeoms, MASK_BITS, stopSelfCollision } from "./filters.js";
import type { SimplifySettings } from "./settings.js";

function chooseGeoms(names: string[], structure: Structure, findings: Findings): Set<number> {
  const { bodies, geoms } = structure;
  const named = names.flatMap((name, index) => {
    const path = ["simplify", "collide", index];
    try {
      const found = findGeoms(structure, { name });
      if (found.some((geom) => geoms[geom].collides)) return found;
      findings.warn(path, `ignored, since ${show(name)} does not collide in the model`);
    } catch (error) {
      if (!(error instanceof ExpressionFault)) throw error;
      findings.error(path, error.message);
    }
    return [];
  });
  // An arm's fixed base is not scenery: it belongs to a tree that moves.
  const moving = new Set(bodies.filter(({ canMove }) => canMove).map(({ root }) => root));
  const isScenery = (geom: number): boolean => !moving.has(bodies[geoms[geom].body].root);
  const isWhole = names.length === 0 || named.some(isScenery);
  return new Set(isWhole ? named : [...named, ...[...geoms.keys()].filter(isScenery)]);
}

/** A box is larger than its mesh, so links that were clear of each other may jam. */
function warnOfJams(overlaps: number[][], { bodies, geoms }: Structure, findings: Findings): void {
  const jam = overlaps
    .map((pair) => pair.map((geom) => geoms[geom]?.body ?? 0))
    .find(([one, other]) => bodies[one].root === bodies[other].root);
  if (!jam) return;
  const names = jam.map((body) => show(bodies[body].name || `body:${body}`)).join(" and ");
  const advice = 'set "self_collision" to false, or add an <exclude>';
  findings.warn(["simplify", "meshes"], `as boxes, ${names} overlap at rest; ${advice}`);
}

export function simplifyModel(
  { mujoco, model, data }: { mujoco: MuJoCo; model: MjModel; data: MjData },
  { collide, self_collision, meshes, condim, dry_friction }: SimplifySettings,
  findings: Findings,
): void {
  const structure = describeModel(mujoco, model, data);
  keepLooks(model);
  if (collide) keepGeoms(model, chooseGeoms(collide, structure, findings));
  if (self_collision === false && !stopSelfCollision(model)) {
    const limit = `at most ${MASK_BITS} trees with joints, and fewer if their geoms differ in contype`;
    findings.error(["simplify", "self_collision"], `it can be switched off in ${limit}`);
  }
  if (findings.errors.length > 0) return;
  if (collide?.length === 0) model.opt.disableflags |= mujoco.mjtDisableBit.mjDSBL_CONTACT.value;
  else if (collide && !hasPairs(model)) {
    findings.warn(["simplify", "collide"], "no two of these can touch, so nothing collides");
  }
  if (meshes === "box") {
    const boxes = new Set(boxMeshes(mujoco, model));
    const overlaps = overlapsOf(mujoco, model, data);
    const ofBoxes = overlaps.filter((pair) => pair.some((geom) => boxes.has(geom)));
    warnOfJams(ofBoxes, structure, findings);
  }
  if (condim) {
    for (const dims of [model.geom_condim, model.pair_dim, model.flex_condim] as Int32Array[]) {
      dims.set(dims.map((dim) => Math.min(dim, condim)));
    }
  }
  if (dry_friction === false) {
    model.dof_frictionloss.fill(0);
    model.tendon_frictionloss.fill(0);
  }
}
