import RAPIER from "@dimforge/rapier2d-compat";
import { DT, loadOn, point, rolloutOn } from "./setup.js";

await RAPIER.init();

function createBody(world, spec) {
  const body = world.createRigidBody(
    RAPIER.RigidBodyDesc.dynamic()
      .setTranslation(...spec.position)
      .setRotation(spec.angle)
      .setLinearDamping(spec.drag)
      .setAngularDamping(spec.angular_drag)
      .setCanSleep(false),
  );
  const shape = spec.vertices
    ? RAPIER.ColliderDesc.convexHull(new Float32Array(spec.vertices.flat()))
    : RAPIER.ColliderDesc.ball(spec.radius);
  world.createCollider(
    shape.setDensity(spec.density).setFriction(spec.friction).setRestitution(spec.restitution),
    body,
  );
  return body;
}

/** With `forks`, each step starts from a snapshot of the last, as a planner's would. */
export function rapierRollout(setup, { forks }) {
  let world = new RAPIER.World(setup.gravity);
  world.timestep = DT;
  for (const ring of setup.rings) {
    world.createCollider(RAPIER.ColliderDesc.polyline(new Float32Array([...ring, ring[0]].flat())));
  }
  let bodies = setup.specs.map((spec) => createBody(world, spec));
  for (const { a, b, anchor, rest_length, stiffness, damping } of setup.springs) {
    const joint = RAPIER.JointData.spring(
      rest_length,
      stiffness,
      damping,
      point([anchor, 0]),
      point([0, 0]),
    );
    world.createImpulseJoint(joint, bodies[a], bodies[b], true);
  }
  const start = world.takeSnapshot();
  function restore(snapshot) {
    const handles = bodies.map(({ handle }) => handle);
    world.free();
    world = RAPIER.World.restoreSnapshot(snapshot);
    bodies = handles.map((handle) => world.getRigidBody(handle));
  }
  return rolloutOn(setup, {
    reset: () => restore(start),
    beforeStep: forks ? () => restore(world.takeSnapshot()) : undefined,
    frame(actions) {
      bodies.forEach((body, i) => {
        const [p, v] = [body.translation(), body.linvel()];
        const load = loadOn(
          setup,
          i,
          actions,
          p,
          v,
          body.rotation(),
          body.angvel(),
          body.principalInertia(),
        );
        body.applyImpulse({ x: load.x * DT, y: load.y * DT }, false);
        body.applyTorqueImpulse(load.torque * DT, false);
      });
      world.step();
    },
  });
}
