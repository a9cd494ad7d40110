/**
 * The rollout workload as other engines get it: one world, with no substeps or rewards. It covers
 * scenes whose vehicles are rockets or karts, and whose tethers start attached to a polygon rock.
 */
import { WORKLOAD } from "../workload.js";

export const DT = 1 / 60;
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

export const point = ([x, y]) => ({ x, y });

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

export function peersCover({ spec }) {
  const isDriven = ({ actuator }) => actuator.kind === "vector" || actuator.kind === "kart";
  const isTowing = (tether) =>
    tether.cable || (tether.hangsFrom >= 0 && spec.bodies[tether.b]?.vertices.length > 0);
  return spec.vehicles.every(isDriven) && spec.tethers.every(isTowing);
}

export function describe({ source, spec }) {
  const specs = bodySpecs(source);
  const springs = addHooks(source.tethers ?? [], specs).map((spring) => {
    const mass = 1 / (1 / specs[spring.a].mass + 1 / specs[spring.b].mass);
    const omega = Math.sqrt(spring.stiffness / mass);
    return { ...spring, hertz: omega / (2 * Math.PI), ratio: spring.damping / (2 * mass * omega) };
  });
  for (const body of specs) {
    body.density = body.mass / (body.vertices ? area(body.vertices) : Math.PI * body.radius ** 2);
  }
  const rings = [spec.boundary, ...spec.holes];
  return { specs, springs, rings, wells: spec.wells, gravity: { x: 0, y: -spec.downwardGravity } };
}

const load = { x: 0, y: 0, torque: 0 };

/** What acts on body i at `p`, moving at `v`. The result lasts until the next call. */
export function loadOn({ specs, wells }, i, actions, p, v, angle, omega, inertia) {
  const spec = specs[i];
  load.x = load.y = load.torque = 0;
  for (const well of wells) {
    const dx = well.position[0] - p.x;
    const dy = well.position[1] - p.y;
    const softened = dx * dx + dy * dy + well.softening ** 2;
    const pull = (spec.mass * well.strength) / (softened * Math.sqrt(softened));
    load.x += dx * pull;
    load.y += dy * pull;
  }
  if (!spec.controlled) return load;
  const cos = Math.cos(angle);
  const sin = Math.sin(angle);
  const { actuator } = spec;
  const turn = actions[2 * i + 1];
  let side = 0;
  load.torque = spec.torque * turn;
  if (actuator.kind === "kart") {
    side =
      (-spec.mass * (v.y * cos - v.x * sin) * (1 - Math.exp(-actuator.lateral_grip * DT))) / DT;
    const spin =
      ((v.x * cos + v.y * sin) / actuator.wheelbase) * Math.tan(turn * actuator.steering_limit);
    load.torque = (inertia * (spin - omega) * (1 - Math.exp(-12 * DT))) / DT;
  }
  load.x += cos * spec.thrust * actions[2 * i] - sin * side;
  load.y += sin * spec.thrust * actions[2 * i] + cos * side;
  return load;
}

/** Returns a function that runs one rollout on an engine, and returns its frames. */
export function rolloutOn({ specs }, { reset, frame, beforeStep }) {
  const { steps, frames } = WORKLOAD;
  const actions = new Float64Array(2 * specs.length);
  return () => {
    reset();
    for (let step = 0; step < steps; step++) {
      beforeStep?.();
      for (let i = 0; i < actions.length; i++)
        actions[i] = i % 2 ? 2 * Math.random() - 1 : Math.random();
      for (let count = 0; count < frames; count++) frame(actions);
    }
    return steps * frames;
  };
}
