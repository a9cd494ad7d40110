/** How work is timed, and the rows that a suite yields. */

/** Turns that are not counted, while the JavaScript is being compiled. */
const WARM_UP = 4;

/** Measures the rate of a run, which returns the units of work that it did. */
export const samplerOf = (run) => (milliseconds) => {
  const start = performance.now();
  let units = 0;
  do units += run();
  while (performance.now() - start < milliseconds);
  return (1000 * units) / (performance.now() - start);
};

/** Of rates, where more is better; and of times, where less is. */
export const ofRates = (rates) => ({ best: Math.max(...rates), worst: Math.min(...rates) });
export const ofTimes = (times) => ({ best: Math.min(...times), worst: Math.max(...times) });

/** In milliseconds. */
export function timeOf(work) {
  const start = performance.now();
  work();
  return performance.now() - start;
}

/**
 * The best and worst rate of each sampler, which is told how long to work for. They take turns,
 * after some to warm up, so that a change in the machine's load meets them all.
 */
export async function takeTurns(samplers, { samples, milliseconds }) {
  const rates = samplers.map(() => []);
  for (let turn = 0; turn < WARM_UP + samples; turn++) {
    for (const [i, sample] of samplers.entries()) rates[i].push(await sample(milliseconds));
  }
  return rates.map((all) => ofRates(all.slice(WARM_UP)));
}

export const race = (runs, timing) => takeTurns(runs.map(samplerOf), timing);

/**
 * One line of the report. `ours` and `beside` are `{ best, worst? }`, and `beside` has a `name`. The
 * `target`, `{ atLeast }` or `{ atMost }`, bounds their ratio, or `ours` itself if it stands alone.
 */
export function row(work, unit, ours, beside, target) {
  const ratio = beside && ours.best / beside.best;
  const figure = ratio ?? ours.best;
  const met = target && figure >= (target.atLeast ?? figure) && figure <= (target.atMost ?? figure);
  return { work, unit, ours, beside, ratio, target, met };
}

export const alone = (work, unit, best, target) => row(work, unit, { best }, undefined, target);
