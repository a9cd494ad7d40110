/** The top of a robot's Setup panel: its task, and all of it that can change in a running world. */
import { useSignal } from "@preact/signals";
import { Code, Crosshair } from "lucide-preact";
import type { RobotInspection, RobotScene } from "worldfork";
import { active, frame, send, sendSetting } from "../../state/run.js";
import { fileNameOf } from "../../state/scene-link.js";
import { mode, sheet } from "../../state/shell.js";
import { openScene } from "../../state/tasks.js";
import { replay, selected, shownReadout } from "../../state/view.js";
import { Button } from "../../ui/button.js";
import { figure, words } from "../../ui/format.js";
import { report } from "../../ui/notices.js";
import { Disclosure, Section } from "../../ui/section.js";
import { SettingRow, Slider } from "../../ui/setting.js";
import { spanAround } from "./fields.js";
import { headingOf, type Pose, setTarget, turned } from "./poses.js";
import { likelyBody, reachingTask } from "./starter.js";
import "./setup.css";

const STEPS = 200;
const DEGREES = 180 / Math.PI;

interface LiveProps {
  label: string;
  span: readonly [low: number, high: number];
  value: number;
  decimals?: number;
  onInput(value: number): void;
}

/** It shows the world's value, which lags, except while it is being moved. */
function LiveSlider({ label, span: [min, max], value, decimals = 2, onInput }: LiveProps) {
  const moved = useSignal<{ to: number; from: number } | undefined>(undefined);
  const isHeld = useSignal(false);
  const shown =
    moved.value && (isHeld.value || moved.value.from === value) ? moved.value.to : value;
  function edit(text: string): void {
    moved.value = { to: Number(text), from: value };
    onInput(Number(text));
  }
  const slider = { min, max, step: (max - min) / STEPS || "any", value: shown };
  return (
    <div
      onPointerDown={() => (isHeld.value = true)}
      onLostPointerCapture={() => (isHeld.value = false)}
      onPointerUp={() => (isHeld.value = false)}
    >
      <SettingRow
        label={label}
        control={(props) => (
          <Slider {...props} {...slider} text={figure(shown, decimals)} onEdit={edit} />
        )}
      />
    </div>
  );
}

function TargetSliders({ name, pose, reach }: { name: string; pose: Pose; reach: number }) {
  const move = (to: Pose) => send(...setTarget(name, to));
  const heading = headingOf(pose);
  return (
    <Disclosure title={words(name)}>
      {["x", "y", "z"].map((axis, index) => {
        const value = pose.position[index];
        const position = (to: number) => pose.position.with(index, to) as Pose["position"];
        return (
          <LiveSlider
            key={axis}
            label={`${axis} (m)`}
            span={[-reach, reach]}
            value={value}
            onInput={(to) => move({ ...pose, position: position(to) })}
          />
        );
      })}
      <LiveSlider
        label="Angle (°)"
        span={[-180, 180]}
        value={DEGREES * heading}
        decimals={0}
        onInput={(to) => move(turned(pose, to / DEGREES - heading))}
      />
    </Disclosure>
  );
}

function LiveControls({ scene }: { scene: RobotScene }) {
  const world = shownReadout.value?.world as RobotInspection | undefined;
  const { parameters, targets, looks } = scene;
  if (!world || parameters.length + targets.length === 0) return null;
  const [, reach] = spanAround(looks.extent);
  return (
    // A recorded world is only a picture.
    <fieldset disabled={replay.value !== undefined} aria-label="Live controls">
      {parameters.length > 0 && (
        <Section title="Parameters">
          {parameters.map(({ name, value, min, max }) => (
            <LiveSlider
              key={name}
              label={words(name)}
              span={[min ?? spanAround(value)[0], max ?? spanAround(value)[1]]}
              value={world.parameters[name]}
              onInput={(to) =>
                sendSetting(`parameter ${name}`, { type: "setParameter", name, value: to })
              }
            />
          ))}
        </Section>
      )}
      {targets.length > 0 && (
        <Section title="Targets" aside={<span class="note">or drag in the picture</span>}>
          {targets.map(({ name }) => (
            <TargetSliders key={name} name={name} pose={world.targets[name]} reach={reach} />
          ))}
        </Section>
      )}
    </fieldset>
  );
}

async function startReaching(scene: RobotScene, body: number): Promise<void> {
  try {
    const source = reachingTask(scene, frame.peek()?.world as RobotInspection, body);
    await openScene(source, fileNameOf({ name: `${scene.name} task` }));
  } catch (error) {
    report("Cannot add that task", error);
  }
}

function edit(): void {
  sheet.value = undefined;
  mode.value = "edit";
}

function Task({ scene }: { scene: RobotScene }) {
  const body = selected.value ?? likelyBody(scene);
  const isBare = scene.rewardTerms.length === 0 && !active.value?.opened;
  const canReach = isBare && scene.channels.length > 0 && body in scene.bodyNames;
  return (
    <Section title="Task">
      {isBare && (
        <p class="note">
          There are no rewards yet, so there is nothing to plan for.{" "}
          {canReach
            ? `To begin, ask “${scene.bodyNames[body]}” to reach a target, or select another body.`
            : "The model has no actuators."}
        </p>
      )}
      {canReach && (
        <Button
          label="Add a reaching task"
          glyph={Crosshair}
          look="primary"
          onClick={() => startReaching(scene, body)}
        />
      )}
      <Button label="Edit the task" glyph={Code} onClick={edit} />
    </Section>
  );
}

function Engine({ scene: { engine, engineReasons } }: { scene: RobotScene }) {
  const name = engine === "compiled" ? "Compiled for this robot" : "MuJoCo";
  return (
    <Section title="Engine" aside={<span class="note">{name}</span>}>
      {engineReasons.length > 0 && (
        <div class="note">
          The compiled engine, which is many times faster, does not cover:
          <ul class="reasons">
            {engineReasons.map((reason) => (
              <li key={reason}>{reason}</li>
            ))}
          </ul>
          Simplify the model below, or with the task’s key <code>simplify</code>.
        </div>
      )}
    </Section>
  );
}

export function Setup({ scene }: { scene: RobotScene }) {
  return (
    <>
      <Task scene={scene} />
      <LiveControls scene={scene} />
      <Engine scene={scene} />
    </>
  );
}
