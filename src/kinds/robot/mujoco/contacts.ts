/** The contacts of the world that MuJoCo holds. */
import type { MjContact } from "@mujoco/mujoco";
import type { RobotContact, Vec3 } from "../inspection.js";
import type { Engine } from "./engine.js";

export interface Touch {
  /** −1 for a flex. */
  readonly geoms: readonly [number, number];
  /** N; 0 unless forces were asked for. */
  readonly normalForce: number;
}

/** `read` gets each contact's force in its own frame, the normal part first. */
function mapContacts<T>(
  { mujoco, model, data }: Engine,
  withForces: boolean,
  read: (contact: MjContact, force: ArrayLike<number>) => T,
): T[] {
  if (data.ncon === 0) return [];
  const list = data.contact;
  const force = withForces ? new mujoco.DoubleBuffer(6) : undefined;
  const results: T[] = [];
  for (let index = 0; index < data.ncon; index++) {
    const contact = list.get(index) as MjContact;
    if (force) mujoco.mj_contactForce(model, data, index, force);
    // One that is only within the geoms' `gap` has no part in the physics.
    if (contact.exclude !== 1) results.push(read(contact, force?.GetView() ?? [0]));
    contact.delete();
  }
  force?.delete();
  list.delete();
  return results;
}

export function readTouches(engine: Engine, withForces: boolean): Touch[] {
  return mapContacts(engine, withForces, ({ geom1, geom2 }, force) => ({
    geoms: [geom1, geom2],
    normalForce: force[0],
  }));
}

export function inspectContacts(engine: Engine): RobotContact[] {
  const bodyOf = (geom: number): number => (geom < 0 ? 0 : engine.model.geom_bodyid[geom]) - 1;
  return mapContacts(engine, true, (contact, local) => {
    // Its rows are the normal and the two tangents.
    const frame: Float64Array = contact.frame;
    const force = [0, 1, 2].map(
      (axis) => local[0] * frame[axis] + local[1] * frame[3 + axis] + local[2] * frame[6 + axis],
    );
    return {
      bodies: [bodyOf(contact.geom1), bodyOf(contact.geom2)],
      position: Array.from(contact.pos) as Vec3,
      force: force as Vec3,
      normalForce: local[0],
    };
  });
}
