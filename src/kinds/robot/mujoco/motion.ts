/** Where the bodies are and how they move, and how a push changes that. */
import type { Velocity } from "../../../batch/backend.js";
import { sum } from "../../../core/numbers.js";
import type { RobotBody } from "../inspection.js";
import { rowOf } from "./describe.js";
import { type Engine, Stage } from "./engine.js";

/** Enough for any direction that is not a hundred times harder to move along than the easiest. */
const PUSH_ITERATIONS = 200;

export function inspectBodies(engine: Engine): RobotBody[] {
  engine.update(Stage.velocities);
  const { xpos, xquat, cvel, subtree_com: centres } = engine.data;
  const roots: Int32Array = engine.model.body_rootid;
  return Array.from(roots.subarray(1), (root, index) => {
    const [x, y, z] = rowOf(xpos, index + 1, 3);
    const [qw, qx, qy, qz] = rowOf(xquat, index + 1, 4);
    // `cvel` has the velocity at the tree's centre of mass, so the origin's is that plus ω × r.
    const [wx, wy, wz, ux, uy, uz] = rowOf(cvel, index + 1, 6);
    const [cx, cy, cz] = rowOf(centres, root, 3);
    const [rx, ry, rz] = [x - cx, y - cy, z - cz];
    const [vx, vy, vz] = [ux + wy * rz - wz * ry, uy + wz * rx - wx * rz, uz + wx * ry - wy * rx];
    return { x, y, z, qx, qy, qz, qw, vx, vy, vz, wx, wy, wz };
  });
}

/** The lines and skins that no body's pose gives. */
export function inspectDeformables(engine: Engine): {
  tendons: Float32Array;
  flexes: Float32Array;
} {
  const { mujoco, model, data } = engine;
  mujoco.mj_flex(model, data);
  mujoco.mj_tendon(model, data);
  const { ten_wrapadr: firsts, ten_wrapnum: counts, wrap_obj: objects, wrap_xpos: points } = data;
  const PULLEY = -2;
  const pieces: number[] = [];
  for (let tendon = 0; tendon < model.ntendon; tendon++) {
    for (let at = firsts[tendon]; at < firsts[tendon] + counts[tendon] - 1; at++) {
      if (objects[at] === PULLEY || objects[at + 1] === PULLEY) continue;
      pieces.push(tendon, ...points.subarray(3 * at, 3 * at + 6));
    }
  }
  return { tendons: Float32Array.from(pieces), flexes: Float32Array.from(data.flexvert_xpos) };
}

const dot = (a: readonly number[], b: readonly number[]): number => sum(a.map((x, i) => x * b[i]));

/**
 * The change of `qvel` from the impulse p at a body's centre of mass that adds `velocity` to it, as
 * far as its joints allow. With the body's Jacobian J, that is M⁻¹Jᵀp where (J M⁻¹ Jᵀ) p = velocity.
 * Landweber's iteration solves this, and leaves out the directions in which a stretched arm would
 * need a huge impulse.
 */
export function responseTo(engine: Engine, body: number, velocity: Velocity): number[] {
  const { mujoco, model, data } = engine;
  const { nv } = model;
  engine.update(Stage.centres);
  mujoco.mj_tendon(model, data);
  mujoco.mj_makeM(model, data);
  mujoco.mj_factorM(model, data);
  const buffer = new mujoco.DoubleBuffer(3 * nv);
  const rows = (): number[][] => [0, 1, 2].map((axis) => rowOf(buffer.GetView(), axis, nv));
  mujoco.mj_jacBodyCom(model, data, buffer, null, body);
  const jacobian = rows();
  mujoco.mj_solveM(model, data, buffer, jacobian.flat());
  const responses = rows();
  buffer.delete();

  const mobility = jacobian.map((row) => responses.map((response) => dot(row, response)));
  const trace = sum(mobility.map((row, axis) => row[axis]));
  let impulse = [0, 0, 0];
  for (let i = 0; trace > 0 && i < PUSH_ITERATIONS; i++) {
    impulse = impulse.map(
      (p, axis, all) => p + (velocity[axis] - dot(mobility[axis], all)) / trace,
    );
  }
  return responses[0].map((_, dof) =>
    dot(
      impulse,
      responses.map((response) => response[dof]),
    ),
  );
}
