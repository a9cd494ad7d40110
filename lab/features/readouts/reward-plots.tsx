/** One small plot per reward term, since the terms differ in size by orders of magnitude. */
import { rewardRows } from "../../state/reward-rows.js";
import { shownReadout } from "../../state/view.js";
import { MAX_SAMPLES, SAMPLE_SECONDS } from "../../state/worker/protocol.js";
import { figure } from "../../ui/format.js";
import { Section } from "../../ui/section.js";
import "./plots.css";

const SPAN_SECONDS = MAX_SAMPLES * SAMPLE_SECONDS;
const FIRST_SPAN_SECONDS = 5;

/** The area between a term's rate and 0, in a unit square that the page stretches. */
function Plot({ samples, column }: { samples: readonly number[][]; column: number }) {
  const last = samples.at(-1)?.[0] ?? 0;
  const [start, end] = [Math.max(0, last - SPAN_SECONDS), Math.max(FIRST_SPAN_SECONDS, last)];
  const rates = samples.map((row) => (Number.isFinite(row[column]) ? row[column] : 0));
  const low = Math.min(0, ...rates);
  const high = Math.max(0, ...rates) || (low < 0 ? 0 : 1);
  const xs = samples.map(([time]) => ((time - start) / (end - start)).toFixed(3));
  const yOf = (rate: number): string => ((high - rate) / (high - low)).toFixed(3);
  const line = rates.map((rate, i) => `${xs[i]},${yOf(rate)}`).join(" ");
  return (
    <svg class="plot" viewBox="0 -0.1 1 1.2" preserveAspectRatio="none" aria-hidden="true">
      {line && <polygon points={`${xs[0]},${yOf(0)} ${line} ${xs.at(-1)},${yOf(0)}`} />}
      <polyline points={line} />
    </svg>
  );
}

export function RewardPlots() {
  if (rewardRows.value.length === 0 || !shownReadout.value) return null;
  const { samples } = shownReadout.value;
  return (
    <Section title="Reward" aside={<span class="note">Last {SPAN_SECONDS} s, and totals</span>}>
      {rewardRows.value.map(({ term, title, total }) => (
        <figure key={term ?? title} class={total < 0 ? "term loss" : "term"}>
          <figcaption>
            <span>{title}</span>
            <span>{figure(total, 1)}</span>
          </figcaption>
          {term !== undefined && <Plot samples={samples} column={term + 1} />}
        </figure>
      ))}
    </Section>
  );
}
