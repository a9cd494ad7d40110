/**
 * The yardstick: the rollout workload on planck, which has no substeps, rewards or forks. It covers
 * scenes whose vehicles are rockets or karts, and whose tethers start attached to a polygon rock.
 */
import planck from "planck";

const DT = 1 / 60;
const DEFAULTS = {
  angle: 0,
  radius: 0.5,
  mass: 1,
  drag: 0.15,
  angular_drag: 2,
  restitution: 0.25,
  friction: 0.3,
  thrust: 12,
  torque: 8,
  actuator: {},
};
const HOOK = { ...DEFAULTS, radius: 0.2, mass: 0.25 };

const point = ([x, y]) => ({ x, y });

function area(ring) {
  const twice = ring.reduce((sum, [x, y], i) => {
    const [nextX, nextY] = ring[(i + 1) % ring.length];
    return sum + x * nextY - y * nextX;
  }, 0);
  return Math.abs(twice) / 2;
}

function bodySpecs(source) {
  const ofType = (name) =>
    name
      ? { ...ofType(source.agent_types[name].extends), ...source.agent_types[name].physics }
      : {};
  return source.bodies.map((body) => ({ ...DEFAULTS, ...ofType(body.agent_type), ...body }));
}

/** Appends each tether's hook to `specs`, and returns the cables and tows. */
function addHooks(tethers, specs) {
  return tethers.flatMap((written) => {
    const tether = { stiffness: 25, damping: 6, rest_length: 2.5, ...written };
    const [ship, rock] = [specs[tether.a], specs[tether.b]];
    const away = [0, 1].map((k) => ship.position[k] - rock.position[k]);
    const tow = Math.max(...rock.vertices.map((vertex) => Math.hypot(...vertex))) + HOOK.radius;
    const position = away.map((d, k) => rock.position[k] + (d / Math.hypot(...away)) * tow);
    const hook = specs.push({ ...HOOK, position }) - 1;
    return [
      { ...tether, b: hook, anchor: -ship.radius },
      { ...tether, a: hook, anchor: 0, rest_length: tow },
    ];
  });
}

function createBody(world, spec) {
  const body = world.createBody({
    type: "dynamic",
    position: point(spec.position),
    linearDamping: spec.drag,
    angularDamping: spec.angular_drag,
  });
  const shape = spec.vertices
    ? new planck.Polygon(spec.vertices.map(point))
    : new planck.Circle(spec.radius);
  const density = spec.mass / (spec.vertices ? area(spec.vertices) : Math.PI * spec.radius ** 2);
  body.createFixture(shape, { density, friction: spec.friction, restitution: spec.restitution });
  return body;
}

function createSpring(world, spring, specs, bodies) {
  const mass = 1 / (1 / specs[spring.a].mass + 1 / specs[spring.b].mass);
  const omega = Math.sqrt(spring.stiffness / mass);
  world.createJoint(
    new planck.DistanceJoint({
      bodyA: bodies[spring.a],
      bodyB: bodies[spring.b],
      localAnchorA: { x: spring.anchor, y: 0 },
      localAnchorB: { x: 0, y: 0 },
      length: spring.rest_length,
      frequencyHz: omega / (2 * Math.PI),
      dampingRatio: spring.damping / (2 * mass * omega),
      collideConnected: true,
    }),
  );
}

const force = { x: 0, y: 0 };

function push(spec, body, wells, drive, turn) {
  const p = body.getPosition();
  const v = body.getLinearVelocity();
  force.x = force.y = 0;
  for (const well of wells) {
    const dx = well.position[0] - p.x;
    const dy = well.position[1] - p.y;
    const softened = dx * dx + dy * dy + well.softening ** 2;
    const pull = (spec.mass * well.strength) / (softened * Math.sqrt(softened));
    force.x += dx * pull;
    force.y += dy * pull;
  }
  if (spec.controlled) {
    const cos = Math.cos(body.getAngle());
    const sin = Math.sin(body.getAngle());
    const { actuator } = spec;
    let side = 0;
    let torque = spec.torque * turn;
    if (actuator.kind === "kart") {
      side =
        (-spec.mass * (v.y * cos - v.x * sin) * (1 - Math.exp(-actuator.lateral_grip * DT))) / DT;
      const spin =
        ((v.x * cos + v.y * sin) / actuator.wheelbase) * Math.tan(turn * actuator.steering_limit);
      torque =
        (body.getInertia() * (spin - body.getAngularVelocity()) * (1 - Math.exp(-12 * DT))) / DT;
    }
    force.x += cos * spec.thrust * drive - sin * side;
    force.y += sin * spec.thrust * drive + cos * side;
    body.applyTorque(torque, false);
  }
  body.applyForceToCenter(force, false);
}

export function planckCovers({ spec }) {
  const isDriven = ({ actuator }) => actuator.kind === "vector" || actuator.kind === "kart";
  const isTowing = (tether) =>
    tether.cable || (tether.hangsFrom >= 0 && spec.bodies[tether.b]?.vertices.length > 0);
  return spec.vehicles.every(isDriven) && spec.tethers.every(isTowing);
}

/** Returns a function that runs one rollout, and returns its frames. */
export function planckRollout({ source, spec }, { steps, frames }) {
  const specs = bodySpecs(source);
  const springs = addHooks(source.tethers ?? [], specs);
  const world = new planck.World({
    gravity: { x: 0, y: -spec.downwardGravity },
    allowSleep: false,
  });
  const ground = world.createBody();
  for (const ring of [spec.boundary, ...spec.holes]) {
    ground.createFixture(new planck.Chain(ring.map(point), true), { friction: 0.3 });
  }
  const bodies = specs.map((body) => createBody(world, body));
  for (const spring of springs) createSpring(world, spring, specs, bodies);

  const actions = new Float64Array(2 * specs.length);
  return () => {
    bodies.forEach((body, i) => {
      body.setTransform(point(specs[i].position), specs[i].angle);
      body.setLinearVelocity({ x: 0, y: 0 });
      body.setAngularVelocity(0);
    });
    for (let step = 0; step < steps; step++) {
      for (let i = 0; i < actions.length; i++)
        actions[i] = i % 2 ? 2 * Math.random() - 1 : Math.random();
      for (let frame = 0; frame < frames; frame++) {
        for (let i = 0; i < specs.length; i++)
          push(specs[i], bodies[i], spec.wells, actions[2 * i], actions[2 * i + 1]);
        world.step(DT, 8, 3);
      }
    }
    return steps * frames;
  };
}
