/** Turns the colliding meshes of a compiled model into boxes. Their masses are settled by then. */
import type { MjData, MjModel } from "@mujoco/mujoco";
import { cross } from "../../../core/numbers.js";
import { rowOf } from "../mujoco/describe.js";
import { guarded, type MuJoCo } from "../mujoco/runtime.js";

/** Shapes that are closer than this only touch, m. */
const OVERLAP = -1e-5;

function rotate([w, ...axis]: number[], vector: number[]): number[] {
  const once = cross(axis, vector);
  const twice = cross(axis, once);
  return vector.map((value, i) => value + 2 * (w * once[i] + twice[i]));
}

/**
 * Each becomes its own bounding box, from which its body's tree of bounds was built: any other
 * shape would stick out of that tree, and miss contacts. Returns the geoms that changed.
 */
export function boxMeshes({ mjtGeom, mjtSameFrame }: MuJoCo, model: MjModel): number[] {
  const paired = new Set<number>([...model.pair_geom1, ...model.pair_geom2]);
  const meshes = [...Array(model.ngeom).keys()].filter(
    (geom) =>
      model.geom_type[geom] === mjtGeom.mjGEOM_MESH.value &&
      (model.geom_contype[geom] || model.geom_conaffinity[geom] || paired.has(geom)),
  );
  for (const geom of meshes) {
    const bounds = rowOf(model.geom_aabb, geom, 6);
    const [centre, size] = [bounds.slice(0, 3), bounds.slice(3)];
    const shift = rotate(rowOf(model.geom_quat, geom, 4), centre);
    for (const axis of [0, 1, 2]) model.geom_pos[3 * geom + axis] += shift[axis];
    model.geom_sameframe[geom] = mjtSameFrame.mjSAMEFRAME_NONE.value;
    model.geom_type[geom] = mjtGeom.mjGEOM_BOX.value;
    model.geom_dataid[geom] = -1;
    model.geom_size.set(size, 3 * geom);
    model.geom_aabb.fill(0, 6 * geom, 6 * geom + 3);
    model.geom_rbound[geom] = Math.sqrt(size.reduce((sum, half) => sum + half * half, 0));
  }
  return meshes;
}

/** The pairs of geoms that are inside each other at rest. */
export function overlapsOf(mujoco: MuJoCo, model: MjModel, data: MjData): number[][] {
  guarded(mujoco, () => {
    mujoco.mj_kinematics(model, data);
    mujoco.mj_collision(model, data);
  });
  const contacts = data.contact;
  const pairs: number[][] = [];
  for (let index = 0; index < data.ncon; index++) {
    const contact = contacts.get(index);
    if (contact && contact.dist < OVERLAP) pairs.push([contact.geom1, contact.geom2]);
    contact?.delete();
  }
  contacts.delete();
  return pairs;
}
