/** How work is timed, and the rows that a suite yields. */

/** Turns that are not counted, while the JavaScript is being compiled. */
export const WARM_UP = 4;

export function perSecond(run, milliseconds) {
  const start = performance.now();
  let units = 0;
  do units += run();
  while (performance.now() - start < milliseconds);
  return (1000 * units) / (performance.now() - start);
}

/** Of rates, where more is better; and of times, where less is. */
export const ofRates = (rates) => ({ best: Math.max(...rates), worst: Math.min(...rates) });
export const ofTimes = (times) => ({ best: Math.min(...times), worst: Math.max(...times) });

/**
 * The best and worst rate of each run, which returns the units of work that it did. The runs take
 * turns, after some to warm up, so that a change in the machine's load meets them all.
 */
export function race(runs, { samples, milliseconds }) {
  const rates = runs.map(() => []);
  for (let sample = 0; sample < WARM_UP + samples; sample++) {
    for (const [i, run] of runs.entries()) rates[i].push(perSecond(run, milliseconds));
  }
  return rates.map((all) => ofRates(all.slice(WARM_UP)));
}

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
