import { type Signal, useSignal } from "@preact/signals";
import { Info } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";

export interface ControlProps {
  id: string;
  "aria-describedby": string;
  "aria-invalid": boolean;
}

interface Props {
  label: string;
  help?: string;
  error?: string;
  edited?: boolean;
  control(props: ControlProps): ComponentChildren;
  /** On a line of their own. */
  children?: ComponentChildren;
}

/** Schemas mark names of the JSON with backticks. */
function withCode(text: string): ComponentChildren {
  return text.split("`").map((part, i) => (i % 2 ? <code key={part}>{part}</code> : part));
}

/** A labelled control, with its help and its error. */
export function SettingRow({ label, help, error, edited, control, children }: Props) {
  const id = useId();
  const helping = useSignal(false);
  const described = `${id}-${error ? "error" : "help"}`;
  return (
    <div class="setting" data-edited={edited || undefined}>
      <div class="setting-name">
        <label for={id}>{label}</label>
        {help && (
          <button
            type="button"
            title={help.replaceAll("`", "")}
            aria-label={`Help: ${label}`}
            aria-expanded={helping.value}
            onClick={() => (helping.value = !helping.value)}
          >
            <Info size={13} aria-hidden="true" />
          </button>
        )}
      </div>
      {control({ id, "aria-describedby": described, "aria-invalid": Boolean(error) })}
      {children}
      <p id={`${id}-help`} class="note" hidden={!helping.value}>
        {withCode(help ?? "")}
      </p>
      {error && (
        <p id={`${id}-error`} class="note error" role="alert">
          {error}
        </p>
      )}
    </div>
  );
}

interface SwitchProps extends ControlProps {
  on: boolean;
  onChange(on: boolean): void;
}

export function Switch({ on, onChange, ...rest }: SwitchProps) {
  return (
    <input
      {...rest}
      type="checkbox"
      role="switch"
      aria-checked={on}
      checked={on}
      onChange={(event) => onChange(event.currentTarget.checked)}
    />
  );
}

/** A switch that is bound to a signal. */
export function SwitchRow({ on, ...row }: { label: string; help?: string; on: Signal<boolean> }) {
  const checked = on.value;
  return (
    <SettingRow
      {...row}
      control={(props) => <Switch {...props} on={checked} onChange={(next) => (on.value = next)} />}
    />
  );
}

interface SliderProps
  extends ControlProps,
    Record<"min" | "max" | "step" | "value", number | string> {
  /** Shown beside it. */
  text: string;
  onEdit(value: string): void;
}

export function Slider({ text, onEdit, ...rest }: SliderProps) {
  return (
    <div class="slider">
      <input {...rest} type="range" onInput={(event) => onEdit(event.currentTarget.value)} />
      <span>{text}</span>
    </div>
  );
}
