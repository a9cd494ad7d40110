/** Beside the editor: what a task's expressions can name in the model. */
import type { RobotLooks, RobotScene } from "worldfork";
import { Section } from "../../ui/section.js";
import "./names.css";

const SORTS: [sort: keyof RobotLooks["names"], title: string, reader: string][] = [
  ["joints", "Joints", "qpos"],
  ["bodies", "Bodies", "position"],
  ["sites", "Sites", "position"],
  ["actuators", "Actuators", "ctrl"],
  ["sensors", "Sensors", "sensor"],
  ["geoms", "Geoms", "position"],
];

export function Names({ scene }: { scene: RobotScene }) {
  const { names } = scene.looks;
  return (
    <>
      <p class="section intro">
        The names in “{scene.name}”, for the{" "}
        <a href="guide/robot-expressions.html" target="_blank" rel="noopener">
          expressions
        </a>{" "}
        of a{" "}
        <a href="guide/robots.html" target="_blank" rel="noopener">
          task
        </a>
        .
      </p>
      {SORTS.filter(([sort]) => names[sort].length > 0).map(([sort, title, reader]) => (
        <Section key={sort} title={title} aside={<code class="note">{reader}('…')</code>}>
          <ul class="model-names" aria-label={title}>
            {names[sort].map((name) => (
              <li key={name}>
                <code>{name}</code>
              </li>
            ))}
          </ul>
        </Section>
      ))}
    </>
  );
}
