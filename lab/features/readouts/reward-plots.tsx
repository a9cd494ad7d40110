/** One small plot per reward term, since the terms differ in size by orders of magnitude. */
import { useEffect, useRef } from "preact/hooks";
import uPlot from "uplot";
import "uplot/dist/uPlot.min.css";
import { active, readout } from "../../state/run.js";
import { MAX_SAMPLES, SAMPLE_SECONDS } from "../../state/worker/protocol.js";
import { figure } from "../../ui/format.js";
import { Section } from "../../ui/section.js";
import "./plots.css";

const HEIGHT = 24;
const SPAN_SECONDS = MAX_SAMPLES * SAMPLE_SECONDS;
const FIRST_SPAN_SECONDS = 5;

function createPlot(element: HTMLElement): uPlot {
  const color = (): string => getComputedStyle(element).color;
  const fill = (): string => color().replace(")", ", 0.16)");
  const options: uPlot.Options = {
    width: element.clientWidth,
    height: HEIGHT,
    padding: [2, 0, 2, 0],
    legend: { show: false },
    cursor: { show: false },
    axes: [{ show: false }, { show: false }],
    scales: {
      x: {
        time: false,
        range: (_, __, last) => [
          Math.max(0, last - SPAN_SECONDS),
          Math.max(FIRST_SPAN_SECONDS, last),
        ],
      },
      y: { range: (_, low, high) => [Math.min(0, low), Math.max(0, high) || (low < 0 ? 0 : 1)] },
    },
    series: [{}, { stroke: color, fill, width: 1.25, points: { show: false } }],
  };
  return new uPlot(options, [[], []], element);
}

function Plot({ samples, column }: { samples: readonly number[][]; column: number }) {
  const element = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot | undefined>(undefined);
  useEffect(() => {
    const parent = element.current as HTMLElement;
    const made = createPlot(parent);
    plot.current = made;
    const sizes = new ResizeObserver(() =>
      made.setSize({ width: parent.clientWidth, height: HEIGHT }),
    );
    sizes.observe(parent);
    return () => {
      sizes.disconnect();
      made.destroy();
    };
  }, []);
  useEffect(
    () => plot.current?.setData([samples.map(([time]) => time), samples.map((row) => row[column])]),
    [samples, column],
  );
  return <div class="plot" ref={element} style={{ height: `${HEIGHT}px` }} aria-hidden="true" />;
}

export function RewardPlots() {
  const run = active.value;
  if (!run?.scene.rewardTerms.length || !readout.value) return null;
  const { status, samples } = readout.value;
  return (
    <Section title="Reward" aside={<span class="note">Last {SPAN_SECONDS} s, and totals</span>}>
      {run.task.kind.rewardTerms(run.scene).map(({ term, title }) => {
        const total = status.termTotals[term];
        return (
          <figure key={term} class={total < 0 ? "term loss" : "term"}>
            <figcaption>
              <span>{title}</span>
              <span>{figure(total, 1)}</span>
            </figcaption>
            <Plot samples={samples} column={term + 1} />
          </figure>
        );
      })}
    </Section>
  );
}
