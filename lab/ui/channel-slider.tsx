import type { Channel } from "worldfork";
import { figure, words } from "./format.js";
import { SettingRow, Slider } from "./setting.js";

const STEPS = 200;

interface Props {
  channel: Channel;
  value: number;
  isWhole?: boolean;
  onInput(value: number): void;
}

export function ChannelSlider({ channel: { name, low, high }, value, isWhole, onInput }: Props) {
  const step = isWhole ? 1 : (high - low) / STEPS || "any";
  const slider = { min: low, max: high, step, value, text: figure(value, isWhole ? 0 : 2) };
  return (
    <SettingRow
      label={words(name)}
      control={(props) => (
        <Slider {...props} {...slider} onEdit={(text) => onInput(Number(text))} />
      )}
    />
  );
}
