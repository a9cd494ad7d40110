import { createRun, loadScene, orderAction } from "worldfork";
import { times } from "../support/numbers.js";
import { jsonOf } from "../support/project.js";
import { open, owned } from "../support/worlds.js";

/** 1, in the engine's fixed point. */
export const ONE = 65536;
export const BODIES = ["hopper", "cheetah", "walker"];

export const inchworm = () => jsonOf("examples/locomotion/inchworm.json");

export const load = (fields, options) => loadScene({ kind: "locomotion", ...fields }, options);

export const openBodies = (fields, options) => open({ kind: "locomotion", ...fields }, options);

export const order = (fields) => [
  ...orderAction({
    gait: "stand",
    cadence: 0,
    power: 60,
    lean: 0,
    stride_bias: 0,
    phase_shift: 0,
    ...fields,
  }),
];

export const repeat = (action, worlds) => Array(worlds).fill(action).flat();

export const everyWorld = (batch) => times(batch.worlds, (world) => batch.inspect(world));

/** The rows' records by block, as objects that read and write `rows`. */
export function recordsOf(batch, rows, world = 0) {
  const words = new Int32Array(rows.buffer);
  let next = (world * batch.rowBytes) / 4;
  const record = (fields) => {
    const entries = fields.map(({ name }) => {
      const word = next++;
      const set = (value) => words.fill(value, word, word + 1);
      return [name, { enumerable: true, get: () => words[word], set }];
    });
    return Object.defineProperties({}, Object.fromEntries(entries));
  };
  return Object.fromEntries(
    batch.rowLayout.map(({ name, count, fields }) => [name, times(count, () => record(fields))]),
  );
}

/** Lets `change` edit the records of a batch's first world. */
export function edit(batch, change) {
  const rows = batch.getStates();
  change(recordsOf(batch, rows));
  batch.setStates(rows);
}

/** Moves the body of a batch's first world along "x" or "y". */
export const shift = (batch, key, metres) =>
  edit(batch, ({ links0 }) => {
    for (const link of links0) link[key] += Math.round(metres * ONE);
  });

/** Plays until the world ends or `frames` have run, and returns the summary with the run's log. */
export async function play(scene, { frames = Infinity, ...options } = {}) {
  const run = owned(await createRun(scene, options));
  const events = [];
  run.observe({ event: (event) => events.push(event) });
  while (!run.terminal && run.totals.frames < frames) {
    await run.decide();
    run.step();
  }
  return { ...run.summary(), events };
}
