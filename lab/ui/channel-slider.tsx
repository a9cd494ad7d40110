import type { Channel } from "worldfork";
import { figure, words } from "./format.js";
import { SettingRow } from "./setting.js";

const STEPS = 200;

interface Props {
  channel: Channel;
  value: number;
  isWhole?: boolean;
  onInput(value: number): void;
}

export function ChannelSlider({ channel: { name, low, high }, value, isWhole, onInput }: Props) {
  return (
    <SettingRow
      label={words(name)}
      control={(props) => (
        <div class="slider">
          <input
            {...props}
            type="range"
            min={low}
            max={high}
            step={isWhole ? 1 : (high - low) / STEPS || "any"}
            value={value}
            onInput={({ currentTarget }) => onInput(currentTarget.valueAsNumber)}
          />
          <span>{figure(value, isWhole ? 0 : 2)}</span>
        </div>
      )}
    />
  );
}
