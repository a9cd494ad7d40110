import fc from "fast-check";
import { test } from "vitest";
import { box, emptyWorld, expectSameFuture, heightfield, put, run, sphere } from "./support.js";

/** The ground, and bodies that only stand by. With those, a snapshot is a list of calls to make again. */
const STILL = 100;
const pick = (list, n) => list[n % list.length];

/** Each takes the world, two of its bodies and a small whole number. */
const EDITS = {
  add: (w, _a, _b, n) =>
    put(
      w,
      n % 2 ? box(0.6) : sphere(0.4),
      [(n % 5) / 4, 2 + n / 10, 0.1],
      {},
      { collision_events: true },
    ),
  remove: (w, a) => w.bodies.all().length > STILL + 2 && w.bodies.remove(a),
  join: (w, a, b, n) =>
    a !== b &&
    w.joints.create(a, b, {
      kind: pick(["fixed", "spherical", "revolute"], n),
      break_force: 3000 * (n + 1),
    }),
  pin: (w, a, _b, n) =>
    w.joints.create(null, a, { kind: "revolute", motor: { kind: "velocity", target: n / 10 } }),
  part: (w, _a, _b, n) => w.joints.all().length > 0 && w.joints.remove(pick(w.joints.all(), n)),
  grow: (w, a) => w.colliders.create(a, { shape: box(0.3), position: [0.4, 0, 0] }),
  shrink: (w, a) =>
    w.bodies.colliders(a).length > 1 && w.colliders.remove(w.bodies.colliders(a)[0]),
  teleport: (w, a, _b, n) => w.bodies.setPose(a, { position: [n / 10, 1.5, 0] }),
  retype: (w, a, _b, n) => w.bodies.setType(a, pick(["fixed", "dynamic", "kinematic"], n)),
  kick: (w, a, _b, n) => w.bodies.applyImpulse(a, [n * 20, 300, 0]),
  pull: (w, a, _b, n) => w.bodies.addForce(a, [n, 0, 0]),
  shove: (w, a, _b, n) => w.bodies.applyImpulse(a, [0, 90, n], [0, 1, 0]),
  spin: (w, a, _b, n) => w.bodies.setAngularVelocity(a, [0, n, 0]),
  calm: (w, a) => w.bodies.resetForces(a),
  wake: (w, a) => w.bodies.wake(a),
  lead: (w, a, _b, n) =>
    w.bodies.type(a) === "kinematic" && w.bodies.moveTo(a, { position: [n / 10, 1, 0] }),
  shoot: (w, _a, _b, n) =>
    put(w, sphere(0.1), [-3, 0.3 + n / 20, 0], { velocity: [90, 0, 0], ccd: true }),
  lower: (w, _a, _b, n) => w.bodies.setPose(w.bodies.all()[0], { position: [0, -n / 100, 0] }),
  ignore: (w, a, b) => w.bodies.ignore(a, b),
  step: (w, _a, _b, n) => run(w, 1 + n),
  settle: (w) => run(w, 90),
};

const small = fc.nat(20);
const edits = fc.array(fc.tuple(fc.constantFrom(...Object.keys(EDITS)), small, small, small), {
  minLength: 4,
  maxLength: 14,
});

function apply(world, [name, a, b, n]) {
  const bodies = world.bodies.all().slice(STILL);
  EDITS[name](world, pick(bodies, a), pick(bodies, b), n);
}

test("a world that is queried, saved and restored after every edit goes on like one that never is", {
  tags: "slow",
}, async () => {
  const first = await emptyWorld();
  put(first, heightfield(20, 2), [0, 0, 0], { type: "fixed" });
  for (let i = 1; i < STILL; i++) first.bodies.create({ type: "fixed" });
  for (let i = 0; i < 5; i++)
    put(first, box(0.6), [0.7 * (i % 3), 0.3 + 0.65 * Math.floor(i / 3), 0]);
  fc.assert(
    fc.property(edits, (list) => {
      const [plain, forked] = [first.fork(), first.fork()];
      for (const [index, edit] of list.entries()) {
        apply(plain, edit);
        apply(forked, edit);
        forked.queries.raycastAll([0, 9, 0], [0, -1, 0]);
        forked.restore(index % 4 === 3 ? forked.save() : forked.snapshot());
      }
      expectSameFuture([plain, forked], 80);
      plain.dispose();
      forked.dispose();
    }),
    { seed: 7, numRuns: 25 },
  );
});
