/** Reads the equality constraints that are in force. Nothing in a scene switches one on or off. */
import { sum } from "../../../../core/numbers.js";
import { rotationOf } from "../physics/algebra.js";
import type { ModelArrays } from "./arrays.js";
import type { Coupling, Mechanism, Tie } from "./mechanism.js";
import { softnessOf } from "./softness.js";

const NO_TURN = [1, 0, 0, 0];

/** @internal */
export function readEqualities(
  m: ModelArrays,
  { joints, dofs, tendons, sites }: Pick<Mechanism, "joints" | "dofs" | "tendons" | "sites">,
): Pick<Mechanism, "couplings" | "ties"> {
  const couplings: Coupling[] = [];
  const ties: Tie[] = [];
  for (const [i, isActive] of m.all("eq_active0").entries()) {
    if (!isActive || !m.has("EQUALITY", "CONSTRAINT")) continue;
    const type = m.nameIn(m.mujoco.mjtEq, m.at("eq_type", i));
    const objects = [m.at("eq_obj1id", i), m.at("eq_obj2id", i)];
    const data = m.row("eq_data", i, m.mujoco.mjNEQDATA);
    const soften = (mobilities: number[]) =>
      softnessOf(m, m.row("eq_solref", i, 2), m.row("eq_solimp", i, 5), sum(mobilities));

    if (type === "joint" || type === "tendon") {
      const [follower, leader] = objects.map((index) => {
        if (index < 0) return { dofs: [], weights: [], qpos: [], reference: 0, mobility: 0 };
        if (type === "tendon")
          return { ...tendons[index], reference: m.at("tendon_length0", index) };
        return { ...dofs[joints[index].dof], reference: joints[index].reference };
      });
      const softness = soften([follower.mobility, leader.mobility]);
      couplings.push({ follower, leader, polynomial: data.slice(0, 5), softness });
      continue;
    }
    const isWeld = type === "weld";
    const ends = objects.map((index, side) => {
      if (m.at("eq_objtype", i) === m.mujoco.mjtObj.mjOBJ_SITE.value) return sites[index];
      // A weld has its second body's anchor first, and then the pose of that body in the first's frame.
      const position = data.slice(3 * (isWeld ? 1 - side : side)).slice(0, 3);
      const quaternion = isWeld && side === 0 ? data.slice(6, 10) : NO_TURN;
      return { body: index, position, quaternion, rotation: rotationOf(quaternion) };
    });
    const [softness, turning] = [0, 1].map((part) =>
      soften(ends.map(({ body }) => m.at("body_invweight0", 2 * body + part))),
    );
    ties.push({
      ends,
      softness,
      weld: isWeld ? { scale: data[10], softness: turning } : undefined,
    });
  }
  return { couplings, ties };
}
