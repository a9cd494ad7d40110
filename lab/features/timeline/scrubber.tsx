import type { ComponentChildren } from "preact";

interface Props {
  label: string;
  value: number;
  max: number;
  /** What a screen reader says for the value. */
  text: string;
  isLive: boolean;
  onSeek(value: number): void;
  /** Drawn above the track. */
  children?: ComponentChildren;
}

export function Scrubber({ label, value, max, text, isLive, onSeek, children }: Props) {
  return (
    <div
      class={isLive ? "scrubber live" : "scrubber"}
      style={{ "--share": max > 0 ? value / max : 0 }}
    >
      {children}
      <input
        type="range"
        aria-label={label}
        aria-valuetext={text}
        min={0}
        max={max}
        value={value}
        disabled={max <= 0}
        onInput={(event) => onSeek(event.currentTarget.valueAsNumber)}
      />
    </div>
  );
}
