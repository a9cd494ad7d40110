import type { LocomotionScene } from "worldfork/locomotion";
import type { ShownProps } from "../../state/kind.js";
import { figure, words } from "../../ui/format.js";
import { Section } from "../../ui/section.js";
import { Feed } from "./feed.js";
import "./locomotion.css";

function Joints({ scene: { spec }, world }: ShownProps<LocomotionScene>) {
  return (
    <Section title="Joint torque" aside={<span class="note">N·m</span>}>
      <ul class="torques">
        {spec.stages[world.stage].joints.map(({ name }, index) => {
          const { torque, effort } = world.joints[index];
          const bar = { width: `${effort / 2}%`, left: `${torque < 0 ? 50 - effort / 2 : 50}%` };
          return (
            <li
              key={name}
              data-saturated={effort === 100 || undefined}
              title={`${effort}% of what it may give`}
            >
              <span>{words(name)}</span>
              <div>
                <i style={bar} />
              </div>
              {figure(torque)}
            </li>
          );
        })}
      </ul>
    </Section>
  );
}

export function Readout(shown: ShownProps<LocomotionScene>) {
  return (
    <>
      <Joints {...shown} />
      {shown.scene.spec.drive === "gaits" && <Feed {...shown} />}
    </>
  );
}
