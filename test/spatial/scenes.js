/** A small scene with one of everything that a task is made of. */
export function cartScene(changes = {}) {
  const box = (...size) => ({ kind: "box", size });
  return {
    kind: "spatial",
    name: "Cart",
    physics: { layers: ["default", "cargo"] },
    bodies: [
      {
        name: "floor",
        type: "fixed",
        position: [0, -0.5, 0],
        colliders: [{ shape: box(40, 1, 40) }],
      },
      { name: "cart", position: [0, 3, 0], colliders: [{ shape: box(1, 0.4, 1), mass: 50 }] },
      {
        name: "crate",
        position: [0, 0.5, 3],
        colliders: [
          { shape: box(1, 1, 1), mass: 10, friction: 0, layers: { membership: ["cargo"] } },
        ],
      },
      {
        name: "bob",
        position: [0, 1, 0],
        colliders: [{ shape: { kind: "sphere", radius: 0.2 }, mass: 2, collision_events: true }],
      },
    ],
    ropes: [
      {
        name: "line",
        start: [0, 2.8, 0],
        end: [0, 1.2, 0],
        segments: 3,
        attach_start: { body: "cart" },
        attach_end: { body: "bob" },
      },
    ],
    joints: [
      {
        name: "rail",
        kind: "prismatic",
        body2: "cart",
        motor: { kind: "velocity" },
        break_force: 20_000,
      },
    ],
    agents: [
      { body: "cart", actions: [{ kind: "motor", joint: "rail", range: [-2, 2] }] },
      {
        body: "crate",
        actions: [
          { kind: "force", name: "shove", body: "crate", direction: [0, 0, 2], range: [0, 100] },
        ],
      },
    ],
    measures: [
      { name: "travel", kind: "joint_coordinate", joint: "rail" },
      { name: "effort", kind: "effort" },
      { name: "away", kind: "streak", conditions: [{ measure: "travel", above: 0.5 }] },
    ],
    rewards: {
      progress: { measure: "travel", weight: 3, per: "change" },
      cost: { measure: "effort", weight: -1 },
    },
    endings: [{ measure: "travel", below: -1 }],
    evaluation: { metric: "away", target: 0.5, seconds: 2 },
    ...changes,
  };
}

/** A box on a floor without friction, which a force pushes along X. A contact has half its `friction`. */
export function sledScene({ mass = 2, friction = 0, damping = 0 } = {}, changes = {}) {
  const solid = (size, more) => [{ shape: { kind: "box", size }, ...more }];
  return {
    kind: "spatial",
    bodies: [
      {
        name: "floor",
        type: "fixed",
        position: [0, -0.5, 0],
        colliders: solid([200, 1, 200], { friction: 0 }),
      },
      {
        name: "sled",
        position: [0, 0.5, 0],
        linear_damping: damping,
        colliders: solid([1, 1, 1], { mass, friction }),
      },
    ],
    agents: [
      {
        body: "sled",
        actions: [{ kind: "force", body: "sled", direction: [1, 0, 0], range: [0, 10] }],
      },
    ],
    ...changes,
  };
}

/** A ball that hangs from a hinge at the origin, and swings about Z. */
export function pendulumScene(changes = {}, length = 1) {
  return {
    kind: "spatial",
    bodies: [
      {
        name: "bob",
        position: [0, -length, 0],
        colliders: [{ shape: { kind: "sphere", radius: 0.1 } }],
      },
    ],
    joints: [
      { name: "hinge", kind: "revolute", body2: "bob", anchor1: [0, 0, 0], axis: [0, 0, 1] },
    ],
    measures: [{ name: "angle", kind: "joint_coordinate", joint: "hinge" }],
    ...changes,
  };
}
