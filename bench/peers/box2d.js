/** Box2D v3 in WebAssembly, on one thread, with the four substeps that its manual advises. */
import createBox2D from "box2d3-wasm";
import { DT, loadOn, rolloutOn } from "./setup.js";

const b2 = await createBox2D({ pthreadCount: 0 });
const vector = (x, y) => new b2.b2Vec2(x, y);

function createBody(world, spec) {
  const bodyDef = b2.b2DefaultBodyDef();
  bodyDef.type = b2.b2BodyType.b2_dynamicBody;
  bodyDef.position = vector(...spec.position);
  bodyDef.linearDamping = spec.drag;
  bodyDef.angularDamping = spec.angular_drag;
  const body = b2.b2CreateBody(world, bodyDef);
  const shapeDef = b2.b2DefaultShapeDef();
  shapeDef.density = spec.density;
  shapeDef.material.friction = spec.friction;
  shapeDef.material.restitution = spec.restitution;
  if (spec.vertices) {
    const hull = b2.b2ComputeHull(spec.vertices.map(([x, y]) => vector(x, y)));
    b2.b2CreatePolygonShape(body, shapeDef, b2.b2MakePolygon(hull, 0));
  } else {
    const circle = Object.assign(new b2.b2Circle(), { center: vector(0, 0), radius: spec.radius });
    b2.b2CreateCircleShape(body, shapeDef, circle);
  }
  return body;
}

function createWalls(world, rings) {
  const ground = b2.b2CreateBody(world, b2.b2DefaultBodyDef());
  for (const ring of rings) {
    ring.forEach((start, i) => {
      const ends = { point1: vector(...start), point2: vector(...ring[(i + 1) % ring.length]) };
      b2.b2CreateSegmentShape(
        ground,
        b2.b2DefaultShapeDef(),
        Object.assign(new b2.b2Segment(), ends),
      );
    });
  }
}

function createSpring(world, spring, bodies) {
  const joint = b2.b2DefaultDistanceJointDef();
  Object.assign(joint.base, {
    bodyIdA: bodies[spring.a],
    bodyIdB: bodies[spring.b],
    collideConnected: true,
  });
  joint.base.localFrameA.p.x = spring.anchor;
  Object.assign(joint, {
    enableSpring: true,
    length: spring.rest_length,
    hertz: spring.hertz,
    dampingRatio: spring.ratio,
  });
  b2.b2CreateDistanceJoint(world, joint);
}

export function box2dRollout(setup) {
  const worldDef = b2.b2DefaultWorldDef();
  worldDef.gravity = vector(0, setup.gravity.y);
  worldDef.enableSleep = false;
  const world = b2.b2CreateWorld(worldDef);
  createWalls(world, setup.rings);
  const bodies = setup.specs.map((spec) => createBody(world, spec));
  for (const spring of setup.springs) createSpring(world, spring, bodies);
  const starts = setup.specs.map(({ position, angle }) => [
    vector(...position),
    b2.b2MakeRot(angle),
  ]);
  const inertias = bodies.map((body) => b2.b2Body_GetRotationalInertia(body));
  const [still, force] = [vector(0, 0), vector(0, 0)];

  return rolloutOn(setup, {
    reset() {
      bodies.forEach((body, i) => {
        b2.b2Body_SetTransform(body, ...starts[i]);
        b2.b2Body_SetLinearVelocity(body, still);
        b2.b2Body_SetAngularVelocity(body, 0);
      });
    },
    frame(actions) {
      bodies.forEach((body, i) => {
        const p = b2.b2Body_GetPosition(body);
        const v = b2.b2Body_GetLinearVelocity(body);
        const q = b2.b2Body_GetRotation(body);
        const omega = b2.b2Body_GetAngularVelocity(body);
        const load = loadOn(setup, i, actions, p, v, b2.b2Rot_GetAngle(q), omega, inertias[i]);
        force.Set(load.x, load.y);
        b2.b2Body_ApplyForceToCenter(body, force, false);
        b2.b2Body_ApplyTorque(body, load.torque, false);
        for (const handle of [p, v, q]) handle.delete();
      });
      b2.b2World_Step(world, DT, 4);
    },
  });
}
