/** Playing by hand. The controls hold an order, and the world takes it at the start of each turn. */
import { useLayoutEffect } from "preact/hooks";
import { FIRST_ORDER, GAITS, orderAction } from "worldfork/locomotion";
import { action, sliders, takeControl } from "../../features/drive/controls.js";
import { active, readout, running, step } from "../../state/run.js";
import { Button } from "../../ui/button.js";
import { ChannelSlider } from "../../ui/channel-slider.js";
import { figure, words } from "../../ui/format.js";
import { Section } from "../../ui/section.js";
import { Segmented } from "../../ui/segmented.js";
import "./locomotion.css";

const GAIT_OPTIONS = GAITS.map((gait, id) => ({ id, label: words(gait) }));

function hold(channel: number, value: number): void {
  sliders.value = { ...sliders.value, [channel]: value };
}

function play(): () => void {
  const giveBack = takeControl();
  const stop = active.subscribe(() => {
    sliders.value = Object.fromEntries(orderAction(FIRST_ORDER).entries());
  });
  return () => {
    stop();
    giveBack();
  };
}

export function GaitPad() {
  useLayoutEffect(play, []);
  return (
    <div class="row wrap gait-pad">
      <Segmented
        label="Gait"
        options={GAIT_OPTIONS}
        value={action.value[0]}
        onChange={(gait) => hold(0, gait)}
      />
      <Button
        label="Play a turn"
        repeats
        title="Run until the next order is due"
        disabled={running.value || readout.value?.status.terminal}
        onClick={step}
      />
    </div>
  );
}

export function OrderPanel() {
  const { channels = [], dt = 0, turns } = active.value?.scene ?? {};
  const world = readout.value?.world;
  const wait = world && !world.terminal ? turns?.wait(world) : undefined;
  const when = wait ? `Taken in ${figure(wait * dt, 1)} s` : "Taken next";
  return (
    <Section
      title="Your order"
      aside={<span class="note">{wait === undefined ? "No turn is left" : when}</span>}
    >
      {channels.slice(1).map((channel, index) => (
        <ChannelSlider
          key={channel.name}
          channel={channel}
          isWhole
          value={action.value[1 + index]}
          onInput={(value) => hold(1 + index, value)}
        />
      ))}
    </Section>
  );
}
