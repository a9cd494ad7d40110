/** Steps the compiled engine from each state along MuJoCo's own trajectories, and measures how they differ. */
import { createBatch, loadScene, Random } from "worldfork";

/** Of one step's change of velocity, on 99% of the states. */
export const TOLERANCE = 1e-3;
/** m/s or rad/s. A smaller change of velocity counts as this much, or rest would divide by zero. */
const LEAST_CHANGE = 1e-3;
/** Steps for which a random action is held. */
const HOLD = 5;

const distance = (a, b) => Math.hypot(...a.map((value, i) => value - b[i]));
const relative = (ours, theirs) => distance(ours, theirs) / Math.max(1, Math.hypot(...theirs));

/** A batch of one world whose frame is one time step, and which no task ends. */
export const openOn = async (engine, source, options) =>
  createBatch(await loadScene({ ...source, engine, substeps: 1, terminal: undefined }), options);

export const randomAction = ({ channels }, random) =>
  Float32Array.from(channels, ({ low, high }) => low + (high - low) * random.uniform());

/**
 * One record for each step: the relative errors of the change of `qvel`, and of `qpos` and `act`, and
 * MuJoCo's count of `contacts`, and the compiled engine's of `touches`.
 *
 * - `isCold`: the compiled solver gets no warm start.
 * - `isRounded`: MuJoCo too steps from the state in single precision, so only the arithmetic differs.
 * - `instead`: another scene with the same joints, for the compiled engine to step.
 */
export async function stepErrors(source, options = {}) {
  const { episodes = 10, steps = 200, seed = 1, leastChange = LEAST_CHANGE } = options;
  const { instead, isRounded, isCold = instead } = options;
  const theirs = await openOn("mujoco", source);
  const ours = await openOn("compiled", instead ?? source);
  const random = new Random(seed);
  const records = [];
  for (let episode = 0; episode < episodes; episode++) {
    theirs.reset(seed + episode);
    let action;
    let before = theirs.inspect(0);
    for (let step = 0; step < steps; step++) {
      if (step % HOLD === 0) action = randomAction(theirs.scene, random);
      const { qpos, qvel, act } = before;
      if (!instead) ours.restore(theirs.snapshot(0));
      if (isRounded) theirs.restore(ours.snapshot(0));
      if (isCold) ours.command({ type: "setState", qpos, qvel, act });
      const { terminal, contacts } = theirs.step(action);
      if (terminal[0]) break;
      const touches = ours.step(action).contacts[0];
      const [expected, found] = [theirs.inspect(0), ours.inspect(0)];
      const change = Math.max(leastChange, distance(expected.qvel, qvel));
      records.push({
        ...{ episode, step, change, contacts: contacts[0], touches },
        qvel: distance(found.qvel, expected.qvel) / change,
        qpos: relative(found.qpos, expected.qpos),
        act: relative(found.act, expected.act),
      });
      before = expected;
    }
  }
  theirs.dispose();
  ours.dispose();
  return records;
}

/** The error that this share of the records stay within. */
export function percentile(records, share = 0.99, field = "qvel") {
  const errors = Float64Array.from(records, (record) => record[field]).sort();
  return errors[Math.ceil(share * errors.length) - 1];
}
