import { useLayoutEffect } from "preact/hooks";
import { active } from "../../state/run.js";
import { touch } from "../../state/shell.js";
import { agent } from "../../state/view.js";
import { Button } from "../../ui/button.js";
import { ChannelSlider } from "../../ui/channel-slider.js";
import { Section } from "../../ui/section.js";
import { action, keys, press, pressureOn, sliders, takeControl } from "./controls.js";
import type { DriveKey } from "./keys.js";
import "./drive.css";

function PadButton({ codes, label }: DriveKey) {
  const [code] = codes;
  return (
    <button
      type="button"
      tabIndex={-1}
      aria-pressed={pressureOn(codes) > 0}
      onPointerDown={(event) => {
        event.currentTarget.setPointerCapture(event.pointerId);
        press(code, true);
      }}
      onLostPointerCapture={() => press(code, false)}
      onContextMenu={(event) => event.preventDefault()}
    >
      {label}
    </button>
  );
}

function KeyHints() {
  return (
    <ul class="key-hints caption glass" aria-label="Keys">
      {keys.value.map(({ codes, label }) => (
        <li key={codes[0]} data-down={pressureOn(codes) > 0}>
          <kbd>{codes[0].replace("Key", "")}</kbd> {label}
        </li>
      ))}
    </ul>
  );
}

/** Names the keys, or stands in for them on a touch screen. Driving lasts while this is shown. */
export function DrivePad() {
  useLayoutEffect(takeControl, []);
  const side = (thumb: DriveKey["thumb"]) => (
    <div>
      {keys.value
        .filter((key) => key.thumb === thumb)
        .map((key) => (
          <PadButton key={key.codes[0]} {...key} />
        ))}
    </div>
  );
  if (active.value?.scene.channels.length === 0)
    return <p class="caption glass">This scene has no actuators to drive.</p>;
  if (keys.value.length === 0)
    return <p class="caption glass">No key drives this agent. Use its sliders.</p>;
  if (!touch.value) return <KeyHints />;
  return (
    <fieldset class="pad" aria-label="Drive pad">
      {side("left")}
      {side("right")}
    </fieldset>
  );
}

export function DriveSliders() {
  const scene = active.value?.scene;
  const own = scene?.agents[agent.value];
  if (!scene || !own) return null;
  const held = action.value;
  const channels = Array.from({ length: own.channelCount }, (_, i) => own.firstChannel + i);
  return (
    <Section
      title={scene.agents.length > 1 ? `Drive agent ${agent.value + 1}` : "Drive"}
      aside={<Button label="Neutral" look="quiet" onClick={() => (sliders.value = {})} />}
    >
      {channels.map((channel) => (
        <ChannelSlider
          key={channel}
          channel={scene.channels[channel]}
          value={held[channel]}
          onInput={(value) => (sliders.value = { ...sliders.value, [channel]: value })}
        />
      ))}
    </Section>
  );
}
