/** Over the picture: the return, and a card for each stage. */
import type { LocomotionScene, StageState } from "worldfork/locomotion";
import { LINE } from "#lab-support";
import type { ShownProps } from "../../state/kind.js";
import { figure, words } from "../../ui/format.js";
import { Figures } from "../../ui/section.js";
import "./locomotion.css";

const OUTCOMES = { pending: "", running: "", lined: "Finished", fell: "Fell", ran: "Time" };

function StageCard({ stage, isCurrent }: { stage: StageState; isCurrent: boolean }) {
  const { body, outcome, distance } = stage;
  return (
    <li class="glass" data-outcome={outcome} aria-current={isCurrent || undefined}>
      <header class="row">
        <strong>{words(body)}</strong>
        <em>{OUTCOMES[outcome]}</em>
      </header>
      {outcome === "pending" ? "To come" : `${figure(distance, 1)} m`}
      {outcome !== "pending" && <small> · {figure(stage.return, 1)} pt</small>}
      <progress max={LINE} value={Math.max(0, distance)} aria-label="The way to the line" />
    </li>
  );
}

export function Score({ scene: { spec, dt }, world }: ShownProps<LocomotionScene>) {
  const left = (spec.stageTicks - world.stages[world.stage].ticks) * dt;
  const rows = [
    {
      label: "Return",
      value: figure(world.metrics.return, 1),
      suffix: `/ par ${figure(spec.par)}`,
    },
    { label: "Pace", value: figure(world.bodies[0].vx, 1), suffix: "m/s" },
    { label: "Time left", value: figure(left, 1), suffix: "s" },
  ];
  return (
    <>
      <Figures bare rows={rows} />
      <ol class="stage-cards" aria-label="Stages">
        {[...world.stages.keys()].map((index) => (
          <StageCard key={index} stage={world.stages[index]} isCurrent={index === world.stage} />
        ))}
      </ol>
    </>
  );
}
