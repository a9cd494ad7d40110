/** The physics of one tick in plain BigInt arithmetic, one world at a time, as docs/locomotion.md gives it. */
import { QUARTER_WAVE } from "../../dist/kinds/locomotion/sine-table.js";

const ONE = 65536n;
const PI = 205887n;
const DT = 273n;
const SLOP = 33n;
const MAX_IMPULSE = 100n * ONE;
const FRICTION = 58982n;

const abs = (a) => (a < 0n ? -a : a);
export function clamp(a, low, high) {
  if (a < low) return low;
  if (a > high) return high;
  return a;
}

const within = (a, limit) => clamp(a, -limit, limit);
const mul = (a, b) => (a * b) / ONE;
const dot = (a, x, b, y) => (a * x + b * y) / ONE;
const div = (a, b) => (a * ONE) / b;

export const toBig = (record) =>
  Object.fromEntries(
    Object.entries(record).map(([key, value]) => [
      key,
      Number.isInteger(value) ? BigInt(value) : value,
    ]),
  );

function wrap(angle) {
  let wrapped = angle;
  while (wrapped > PI) wrapped -= 2n * PI;
  while (wrapped <= -PI) wrapped += 2n * PI;
  return wrapped;
}

function entry(step) {
  const [quadrant, rest] = [Number(step / 1024n) % 4, Number(step % 1024n)];
  return BigInt(QUARTER_WAVE[quadrant % 2 ? 1024 - rest : rest]) * (quadrant < 2 ? 1n : -1n);
}

/** `place` counts 2²⁸ to a turn. */
export function wave(place) {
  const step = place / ONE;
  return entry(step) + mul(place % ONE, entry(step + 1n) - entry(step));
}

function nearEnd({ angle, halfLength }) {
  const place = (abs(angle) << 28n) / (2n * PI);
  const sine = angle < 0n ? -wave(place) : wave(place);
  return [-mul(halfLength, sine), mul(halfLength, wave(place + (1n << 26n)))];
}

/** During the passes, `wideX` and `wideY` hold a link's velocity times 65536. */
function push(link, x, y, spin) {
  link.wideX += link.inverseMass * x;
  link.wideY += link.inverseMass * y;
  link.omega += spin;
}

function twist({ parent, child }, impulse) {
  parent.omega -= mul(parent.inverseInertia, impulse);
  child.omega += mul(child.inverseInertia, impulse);
}

function contactRows(link, [armX, armY]) {
  const depth = link.radius - link.y - armY;
  const drop = mul(DT, -link.vy - mul(armX, link.omega));
  if (depth + (drop > 0n ? drop : 0n) < -262n) return [];
  const [spinX, spinY] = [mul(link.inverseInertia, armX), mul(link.inverseInertia, armY)];
  const target = depth >= -SLOP ? 48n * clamp(depth - SLOP, 0n, ONE) : 240n * within(depth, ONE);
  let [normal, friction] = [0n, 0n];
  const solveNormal = () => {
    const lack = (target * ONE - link.wideY - armX * link.omega) / ONE;
    const mass = div(ONE, link.inverseMass + mul(spinX, armX));
    const change = clamp(normal + mul(mass, lack), 0n, MAX_IMPULSE) - normal;
    normal += change;
    push(link, 0n, change, mul(spinX, change));
  };
  const solveFriction = () => {
    const lack = (armY * link.omega - link.wideX) / ONE;
    const mass = div(ONE, link.inverseMass + mul(spinY, armY));
    const change = within(friction + mul(mass, lack), mul(FRICTION, normal)) - friction;
    friction += change;
    push(link, change, 0n, -mul(spinY, change));
  };
  return [{ solveNormal, solveFriction }];
}

function pinRow({ parent, child, end }) {
  const [px, py] = nearEnd(parent).map((part) => end * part);
  const [cx, cy] = nearEnd(child);
  const [spx, spy] = [px, py].map((arm) => mul(parent.inverseInertia, arm));
  const [scx, scy] = [cx, cy].map((arm) => mul(child.inverseInertia, arm));
  const linear = parent.inverseMass + child.inverseMass;
  const [xx, yy] = [linear + dot(spy, py, scy, cy), linear + dot(spx, px, scx, cx)];
  const xy = -dot(spx, py, scx, cy);
  const determinant = dot(xx, yy, -xy, xy);
  const [bp, bc] = [parent, child].map(({ omega }) => mul(mul(DT / 2n, omega), omega));
  const closingX = 48n * within(parent.x + px - child.x - cx, ONE) + dot(bc, cx, -bp, px);
  const closingY = 48n * within(parent.y + py - child.y - cy, ONE) + dot(bc, cy, -bp, py);
  return () => {
    const speedX = child.wideX - cy * child.omega - (parent.wideX - py * parent.omega);
    const speedY = child.wideY + cx * child.omega - (parent.wideY + px * parent.omega);
    const [lackX, lackY] = [(closingX * ONE - speedX) / ONE, (closingY * ONE - speedY) / ONE];
    const x = within(dot(div(yy, determinant), lackX, div(-xy, determinant), lackY), MAX_IMPULSE);
    const y = within(dot(div(-xy, determinant), lackX, div(xx, determinant), lackY), MAX_IMPULSE);
    push(parent, -x, -y, -dot(spx, y, -spy, x));
    push(child, x, y, dot(scx, y, -scy, x));
  };
}

function jointRows(joint, { stiffness, softness }) {
  const { parent, child, low, high } = joint;
  const angle = wrap(child.angle - parent.angle - joint.mount);
  const turning = parent.inverseInertia + child.inverseInertia;
  const rate = () => child.omega - parent.omega;
  const rows = { servo: 0n, limit: 0n, solvePin: pinRow(joint) };
  rows.solveServo = () => {
    const mass = div(ONE, turning + softness);
    const lack = mul(stiffness, wrap(joint.target - angle)) - rate();
    const after = clamp(dot(ONE - mul(mass, softness), rows.servo, mass, lack), ...joint.impulses);
    twist(joint, after - rows.servo);
    rows.servo = after;
  };
  rows.solveLimit = () => {
    const change = mul(div(ONE, turning), 60n * (clamp(angle, low, high) - angle) - rate());
    const after = clamp(
      rows.limit + change,
      angle > high ? -MAX_IMPULSE : 0n,
      angle < low ? MAX_IMPULSE : 0n,
    );
    twist(joint, after - rows.limit);
    rows.limit = after;
  };
  return rows;
}

/** Each joint takes the first set that neither of its links is in yet. */
function inSets(joints) {
  const taken = new Map();
  const sets = joints.map(({ parent, child }) => {
    const used = taken.get(parent) ?? [];
    const set = [...Array(used.length + 1).keys()].find((index) => !used.includes(index));
    taken.set(parent, [...used, set]).set(child, [set]);
    return set;
  });
  return [...joints.keys()].sort((a, b) => sets[a] - sets[b]);
}

/** Returns the impulse of each servo. */
function substep(links, joints, gains) {
  for (const link of links) {
    link.vy -= mul(642908n, DT);
    [link.wideX, link.wideY] = [link.vx * ONE, link.vy * ONE];
  }
  const contacts = links.flatMap((link) =>
    [1n, -1n].flatMap((end) =>
      contactRows(
        link,
        nearEnd(link).map((part) => end * part),
      ),
    ),
  );
  const rows = joints.map((joint) => jointRows(joint, gains));
  for (let pass = 0; pass < 12; pass++) {
    for (const row of rows) row.solveLimit();
    for (const contact of contacts) contact.solveFriction();
    for (const index of inSets(joints)) {
      rows[index].solveServo();
      rows[index].solvePin();
    }
    for (const contact of contacts) contact.solveNormal();
  }
  for (const link of links) {
    const [vx, vy] = [link.wideX / ONE, link.wideY / ONE];
    link.x = within(link.x + mul(DT, vx), 128n * ONE);
    link.y = within(link.y + mul(DT, vy), 128n * ONE);
    link.angle = wrap(link.angle + mul(DT, link.omega));
    [link.vx, link.vy] = [within(vx, 12n * ONE), within(vy, 12n * ONE)];
    link.omega = within(link.omega, 40n * ONE);
  }
  return rows.map(({ servo }) => servo);
}

/**
 * `states` are the links' records. Each command is `{ target, cap }` for a servo, or `{ torque }`.
 * Returns the new records, and the torques of the first substep.
 */
export function tick(body, states, commands) {
  const links = body.links.map((link, index) => toBig({ ...link, ...states[index] }));
  const joints = body.joints.map((joint, index) => {
    const { target = 0n, cap, torque } = commands[index];
    const impulses = (torque === undefined ? [-cap, cap] : [torque, torque]).map((value) =>
      mul(value, DT),
    );
    return {
      ...toBig(joint),
      parent: links[joint.parent],
      child: links[index + 1],
      target,
      impulses,
    };
  });
  const impulses = Array.from({ length: 10 }, () => substep(links, joints, toBig(body.servo)));
  return {
    links: links.map((link) =>
      Object.fromEntries(
        ["x", "y", "vx", "vy", "angle", "omega"].map((key) => [key, Number(link[key])]),
      ),
    ),
    torques: impulses[0].map((impulse) => Number(div(impulse, DT))),
  };
}
