import { Download, Pause, Play } from "lucide-preact";
import { AppearanceControls } from "../../../features/settings/appearance.js";
import { appearance } from "../../../state/appearance.js";
import { Button } from "../../../ui/button.js";
import { ChannelSlider } from "../../../ui/channel-slider.js";
import { figure } from "../../../ui/format.js";
import { Figures, Section } from "../../../ui/section.js";
import { Segmented } from "../../../ui/segmented.js";
import { SwitchRow } from "../../../ui/setting.js";
import { isVehicle } from "./bench.js";
import type { Exhibit } from "./exhibits.js";
import { commands, detailed, downloadModel, guided, model, outlined, playing } from "./state.js";

const DETAILS = [
  { id: "detailed", label: "Detailed" },
  { id: "simple", label: "Simplified" },
];

function Actuator({ exhibit: { scene } }: { exhibit: Exhibit }) {
  const held = commands.value;
  const setAll = (share: number) => () => {
    const values = scene.channels.map(({ name, high }) => [name, share * high]);
    commands.value = { ...held, ...Object.fromEntries(values) };
  };
  const buttons = (
    <div>
      <Button label="Neutral" look="quiet" onClick={setAll(0)} />
      <Button label="Max" look="quiet" onClick={setAll(1)} />
    </div>
  );
  return (
    <Section title="Actuator" aside={buttons}>
      {scene.channels.map((channel) => (
        <ChannelSlider
          key={channel.name}
          channel={channel}
          value={held[channel.name] ?? 0}
          onInput={(value) => (commands.value = { ...commands.value, [channel.name]: value })}
        />
      ))}
      <SwitchRow label="Action guides" on={guided} />
    </Section>
  );
}

export function Panel({ exhibit }: { exhibit: Exhibit }) {
  const parts = model.value?.parts.filter(({ surface }) => surface !== "flame") ?? [];
  const triangles = parts.reduce(
    (sum, { geometry, joints }) => sum + (joints.length * geometry.attributes.position.count) / 3,
    0,
  );
  const { animations } = appearance.value;
  const plays = playing.value && animations;
  return (
    <>
      <Section title="Look">
        <AppearanceControls />
        <Button
          label={plays ? "Pause animation" : "Play animation"}
          glyph={plays ? Pause : Play}
          disabled={!animations}
          onClick={() => (playing.value = !plays)}
        />
      </Section>
      {isVehicle(exhibit) && <Actuator exhibit={exhibit} />}
      <Section title="Model">
        <Segmented
          label="Detail"
          options={DETAILS}
          value={DETAILS[detailed.value ? 0 : 1].id}
          onChange={(id) => (detailed.value = id === DETAILS[0].id)}
        />
        <SwitchRow label="Collision outline" on={outlined} />
        <Figures
          rows={[
            { label: "Triangles", value: figure(triangles) },
            { label: "Parts", value: figure(parts.length) },
          ]}
        />
        <Button
          label="Download GLB"
          glyph={Download}
          look="primary"
          disabled={!model.value}
          onClick={downloadModel}
        />
      </Section>
    </>
  );
}
