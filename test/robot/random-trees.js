/** Seeded random models that the compiled engine covers. */
import { Random } from "worldfork";
import { times } from "../support/numbers.js";
import { FLOOR, mjcf } from "./models.js";

/** One to three trees of up to five bodies, which fall on a floor and on each other, `x` m from the origin. */
export function randomTrees(seed, x = 0) {
  const random = new Random(seed);
  const between = (low, high) => +(low + (high - low) * random.uniform()).toFixed(4);
  const several = (count, low, high) => times(count, () => between(low, high)).join(" ");
  const oneOf = (...choices) => choices[Math.floor(choices.length * random.uniform())];
  const maybe = (text, chance = 0.3) => (random.uniform() < chance ? text : "");
  const actuators = [];

  function joint(type) {
    const name = `joint${actuators.length}`;
    const range = { ball: "0 40", hinge: "-40 30", slide: "-0.1 0.2" }[type];
    const servo = type === "ball" ? "motor" : oneOf("motor", 'position kp="3" kv="0.1"');
    actuators.push(maybe(`<${servo} joint="${name}" gear="${several(3, -2, 2)}"/>`, 0.7));
    return `<joint name="${name}" type="${type}" axis="${several(3, -1, 1)}" pos="${several(3, -0.05, 0.05)}"
      armature="${between(0.002, 0.05)}" ${maybe(`range="${range}"`, 0.6)} ${maybe(`damping="${between(0, 1)}"`, 0.6)}
      ${maybe(`stiffness="${between(0, 9)}"`)} ${maybe(`frictionloss="${between(0, 1)}"`)}/>`;
  }

  const geom =
    () => `<geom type="${oneOf("sphere", "capsule", "box")}" size="${several(3, 0.04, 0.12)}"
    pos="${several(3, -0.05, 0.05)}" euler="${several(3, -180, 180)}" condim="${oneOf(1, 3, 3, 4, 6)}"
    friction="${between(0.2, 1.5)} 0.02 0.01" ${maybe('priority="1"')} ${maybe('margin="0.01"')}
    ${maybe(`solref="${between(0.01, 0.05)} ${between(0.5, 1.5)}"`)} ${maybe(`solimp="${between(0, 0.9)} 0.99 0.01"`)}/>`;

  function body(position, joints, size) {
    const first = Math.ceil((size - 1) * random.uniform());
    const children = [first, size - 1 - first].filter(Boolean).map((each) => {
      const types = oneOf(["hinge"], ["hinge"], ["slide"], ["ball"], ["hinge", "hinge"], []);
      return body(`${between(0.15, 0.25)} ${several(2, -0.2, 0.2)}`, types.map(joint), each);
    });
    return `<body pos="${position}" euler="${several(3, -60, 60)}">${joints.join("")}${geom()}${children.join("")}</body>`;
  }

  const trees = times(oneOf(1, 2, 3), (i) => {
    const types = oneOf([], [], ["slide", "slide", "hinge"], ["ball"]);
    const joints = types.length > 0 ? types.map(joint) : ["<freejoint/>"];
    return body(
      `${x + between(-0.2, 0.2)} ${between(-0.2, 0.2)} ${0.25 + 0.25 * i}`,
      joints,
      oneOf(1, 2, 3, 4, 5),
    );
  });
  return mjcf(
    FLOOR + trees.join(""),
    `<option timestep="${oneOf(0.002, 0.004)}" integrator="${oneOf("Euler", "implicitfast", "RK4")}"
      cone="${oneOf("pyramidal", "elliptic")}" impratio="${oneOf(1, 1, 10)}"/>
    <actuator>${actuators.join("")}</actuator>`,
  );
}
