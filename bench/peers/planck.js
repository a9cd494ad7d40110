/** The yardstick: planck, the fastest JavaScript engine on this work. */
import planck from "planck";
import { DT, loadOn, point, rolloutOn } from "./setup.js";

function createBody(world, spec) {
  const { density, friction, restitution } = spec;
  const body = world.createBody({
    type: "dynamic",
    position: point(spec.position),
    linearDamping: spec.drag,
    angularDamping: spec.angular_drag,
  });
  const shape = spec.vertices
    ? new planck.Polygon(spec.vertices.map(point))
    : new planck.Circle(spec.radius);
  body.createFixture(shape, { density, friction, restitution });
  return body;
}

export function planckRollout(setup) {
  const world = new planck.World({ gravity: setup.gravity, allowSleep: false });
  const ground = world.createBody();
  for (const ring of setup.rings) {
    ground.createFixture(new planck.Chain(ring.map(point), true), { friction: 0.3 });
  }
  const bodies = setup.specs.map((spec) => createBody(world, spec));
  for (const spring of setup.springs) {
    world.createJoint(
      new planck.DistanceJoint({
        bodyA: bodies[spring.a],
        bodyB: bodies[spring.b],
        localAnchorA: { x: spring.anchor, y: 0 },
        localAnchorB: { x: 0, y: 0 },
        length: spring.rest_length,
        frequencyHz: spring.hertz,
        dampingRatio: spring.ratio,
        collideConnected: true,
      }),
    );
  }
  return rolloutOn(setup, {
    reset() {
      bodies.forEach((body, i) => {
        body.setTransform(point(setup.specs[i].position), setup.specs[i].angle);
        body.setLinearVelocity({ x: 0, y: 0 });
        body.setAngularVelocity(0);
      });
    },
    frame(actions) {
      for (let i = 0; i < bodies.length; i++) {
        const body = bodies[i];
        const [p, v] = [body.getPosition(), body.getLinearVelocity()];
        const load = loadOn(
          setup,
          i,
          actions,
          p,
          v,
          body.getAngle(),
          body.getAngularVelocity(),
          body.getInertia(),
        );
        body.applyTorque(load.torque, false);
        body.applyForceToCenter(load, false);
      }
      world.step(DT, 8, 3);
    },
  });
}
