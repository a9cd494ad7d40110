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
