/** The three sweeps of one body: its gait and gains, its quiet poses, then its gait with the trotter. */
import { math, Random } from "worldfork";
import { bodySchema } from "../../dist/kinds/locomotion/body-schema.js";
import { GRID, holdOrders, trot } from "./measure.js";

/** `walk` and `bound` are `run`, scaled. */
const WALK = 0.8;
const BOUND = 1.3;
/** With room to spare under the 7 mm and 0.3 m that the docs promise. */
const MAX_GAP = 0.005;
const MAX_TRAVEL = 0.25;
/** What each fall on the grid takes off its mean distance. */
const FALL_METRES = 0.1;
/** Of a body's ceiling: one order held throughout should do less well than the trotter. */
const GRID_SHARE = 0.85;
/** The step, least and most of each list of a gait table. */
const RANGES = {
  run: [0.08, 0, 2],
  trim: [0.06, -1.5, 1.5],
  phase: [0.04, -1, 2],
  lean: [0.1, -1, 1],
};
const QUIET_POWERS = [0, 40, 100];

const thousandths = (value) => Math.round(1000 * value) / 1000 + 0;

/** A number to sweep. `write` puts it into a body. */
const knob = (start, step, low, high, write, round = thousandths) => ({
  start,
  step,
  low,
  high,
  write,
  round,
});

function servoKnobs({ servo }) {
  return [
    knob(servo.kp, 60, 100, 1000, (body, kp) => Object.assign(body.servo, { kp }), Math.round),
    knob(servo.kd, 2, 2, 30, (body, kd) => Object.assign(body.servo, { kd })),
  ];
}

/** With `isMirrored`, the second half of the limbs repeats the first, half a stride later. */
function gaitKnobs({ gait, limbs }, isMirrored, keys) {
  const own = limbs.length / (isMirrored ? 2 : 1);
  const put = (table, key, joint, value) => {
    const lag = key === "phase" && joint >= own ? 0.5 : 0;
    table[key][joint] =
      key === "phase" ? (Math.round(1000 * (value + lag + 1)) % 1000) / 1000 : value;
    if (key !== "run") return;
    table.walk[joint] = thousandths(WALK * value);
    table.bound[joint] = thousandths(BOUND * value);
  };
  return keys.flatMap((key) =>
    Array.from({ length: own }, (_, joint) =>
      knob(gait[key][joint] ?? 0, ...RANGES[key], (body, value) => {
        put(body.gait, key, joint, value);
        if (isMirrored) put(body.gait, key, own + joint, value);
      }),
    ),
  );
}

function trotterKnobs({ trotter }) {
  const write = (key) => (body, value) => Object.assign(body.trotter, { [key]: value });
  const whole = (key, low, high) => knob(trotter[key], 10, low, high, write(key), Math.round);
  return [
    knob(trotter.speed, 0.5, 0, 8, write("speed")),
    ...["start_cadence", "cadence", "power"].map((key) => whole(key, 0, 100)),
    whole("stride_bias", -50, 50),
  ];
}

/** A (1+1) evolution strategy: turn a few knobs, and keep the change if the score rises. */
async function climb(start, knobs, tries, score) {
  const random = new Random(1);
  const bodyOf = (values) => {
    const body = structuredClone(start);
    for (const [at, { write }] of knobs.entries()) write(body, values[at]);
    return body;
  };
  let best = knobs.map(({ start }) => start);
  let bestScore = await score(bodyOf(best));
  for (let i = 0; i < tries; i++) {
    const size = [0.3, 1, 2][random.integer(3)];
    const surely = random.integer(knobs.length);
    const trial = knobs.map(({ step, low, high, round }, at) => {
      if (at !== surely && random.uniform() > 2 / knobs.length) return best[at];
      return round(math.clamp(best[at] + size * step * random.normal(), low, high));
    });
    const trialScore = await score(bodyOf(trial));
    if (trialScore > bestScore) [best, bestScore] = [trial, trialScore];
  }
  return bodyOf(best);
}

/** The first of these poses in which the body stays up and in its place. */
async function firstQuiet(body, gait, poses) {
  const orders = QUIET_POWERS.map((power) => ({ gait, power }));
  for (const pose of poses) {
    const trial = { ...body, gait: { ...body.gait, [gait]: pose.map(thousandths) } };
    // Most poses that fail do so within a few starts.
    const isQuiet = async (starts) => {
      const { falls, travel } = await holdOrders(trial, orders, starts);
      return falls === 0 && travel <= MAX_TRAVEL;
    };
    if ((await isQuiet(8)) && (await isQuiet(100))) return trial;
  }
  throw new Error(`No ${gait} pose that was tried keeps this body in its place.`);
}

/**
 * A body with its ankles at its heels topples backwards from some starts, so `stand` may tip it onto
 * its feet, by as little as will do. `crouch` is as deep as it can be.
 */
async function sweepPoses(body) {
  const steps = Array.from({ length: 11 }, (_, step) => step);
  const stands = steps.map((step) => body.limbs.map(({ foot }) => (foot ? 0.01 * step : 0)));
  const { crouch } = body.gait;
  const standing = await firstQuiet(body, "stand", stands);
  const crouches = steps.map((step) =>
    crouch.map((angle, j) => angle + (step / 10) * (standing.gait.stand[j] - angle)),
  );
  return firstQuiet(standing, "crouch", crouches);
}

/**
 * Returns the body with new `servo`, `gait` and `trotter`; the same input gives the same output.
 * A game must leave room to do better, so a distance counts for less once it passes `ceiling`.
 */
export async function sweep(body, { isMirrored, ceiling = Infinity }, tries) {
  const zeros = () => body.limbs.map(() => 0);
  const lists = ["stand", "crouch", "trim", "lean", "phase", "walk", "run", "bound"];
  const gait = { ...Object.fromEntries(lists.map((key) => [key, zeros()])), ...body.gait };
  const { servo, trotter } = bodySchema.parse(body);
  const start = { ...body, servo, gait, trotter };
  const worth = (distance, most) => Math.min(distance, 2 * most - distance);
  const onGrid = async (trial) => {
    const { distance, falls, gap } = await holdOrders(trial, GRID, 4, { gaps: true });
    const fines = FALL_METRES * falls + 1e4 * Math.max(0, gap - MAX_GAP);
    return worth(distance, GRID_SHARE * ceiling) - fines;
  };
  const withTrotter = async (trial) =>
    (await onGrid(trial)) + worth(await trot(trial, 24), ceiling);

  const swing = ["run", "trim", "phase"];
  const first = [...servoKnobs(start), ...gaitKnobs(start, isMirrored, swing)];
  const posed = await sweepPoses(await climb(start, first, tries, onGrid));
  const second = [...gaitKnobs(posed, isMirrored, [...swing, "lean"]), ...trotterKnobs(posed)];
  return climb(posed, second, tries, withTrotter);
}

/** The figures that are kept with a table, for `--check`. */
export async function figuresOf(body) {
  const { distance, falls } = await holdOrders(body, GRID, 4);
  return {
    gridMetres: thousandths(distance),
    gridFalls: falls,
    trotterMetres: thousandths(await trot(body, 24)),
  };
}
