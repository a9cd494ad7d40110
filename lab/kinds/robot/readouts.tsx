/** A robot's measures, which unlike the counts of other kinds need their decimals. */
import type { RobotScene } from "worldfork";
import type { ShownProps } from "../../state/kind.js";
import { shownReadout } from "../../state/view.js";
import { figure, words } from "../../ui/format.js";
import { Figures, Section } from "../../ui/section.js";

const precise = (value: number): string => figure(value, Math.abs(value) < 100 ? 3 : 0);

export function Score({ scene, world }: ShownProps<RobotScene>) {
  const { metric, label, divisor } = scene.presentation.score;
  const { frames = 0, reward = 0 } = shownReadout.value?.status ?? {};
  const rows = [
    Object.hasOwn(world.metrics, metric) && {
      label,
      value: figure(world.metrics[metric] / divisor, 2),
    },
    { label: "Time", value: figure(frames * scene.dt, 1), suffix: "s" },
    scene.rewardTerms.length > 0 && { label: "Reward", value: figure(reward, 1) },
  ];
  return <Figures bare rows={rows.filter((row) => row !== false)} />;
}

export function Measures({ world: { metrics, reason } }: ShownProps<RobotScene>) {
  const rows = Object.entries(metrics).map(([name, value]) => ({
    label: words(name),
    value: precise(value),
  }));
  if (rows.length === 0 && !reason) return null;
  return (
    <Section title="Measures">
      <Figures rows={rows} />
      {reason && <p class="note">The world has ended. {reason}</p>}
    </Section>
  );
}
