import { type Changes, type Field, readField } from "./field.js";
import { Select } from "./select.js";
import { type ControlProps, SettingRow, Slider, Switch } from "./setting.js";

const SLIDER_STEPS = 100;
/** A bound past this only keeps a number finite, and is not worth telling. */
const HUGE = 2 ** 32;

function rangeOf({ min, max }: Field): string {
  if (max === undefined || max > HUGE) return "";
  return min === undefined ? ` Up to ${max}.` : ` From ${min} to ${max}.`;
}

/** The arrow keys step a number, as they would in a native number field. */
function stepped(field: Field, text: string, direction: number): string {
  const value = Number(text);
  const size = field.integer || Math.abs(value) >= 10 ? 1 : 0.1;
  const { min = -Infinity, max = Infinity } = field;
  const next = Number((value + direction * size).toPrecision(12));
  return Number.isNaN(next) ? text : String(Math.min(max, Math.max(min, next)));
}

interface Props {
  field: Field;
  text: string;
  onEdit(text: string): void;
}

/** The switch, list, slider or text box that suits a field. */
function Control({ field, text, onEdit, ...props }: Props & ControlProps) {
  if (typeof field.default === "boolean") {
    return <Switch {...props} on={text === "true"} onChange={(on) => onEdit(String(on))} />;
  }
  if (field.options) {
    const options = field.options.map((id) => [id, field.labels?.[id] ?? id] as const);
    return <Select {...props} options={options} value={text} onChange={onEdit} />;
  }
  if (field.slider) {
    const { min = 0, max = 1 } = field;
    const range = { min, max, step: (max - min) / SLIDER_STEPS };
    return <Slider {...props} {...range} value={text} text={`${text}×`} onEdit={onEdit} />;
  }
  // A native number field hides faulty text from the page, so no message could quote it.
  const isNumber = typeof field.default === "number";
  return (
    <input
      {...props}
      type="text"
      inputMode={!isNumber ? "text" : field.integer ? "numeric" : "decimal"}
      autocomplete="off"
      spellcheck={false}
      value={text}
      onInput={(event) => onEdit(event.currentTarget.value)}
      onKeyDown={(event) => {
        const direction = { ArrowUp: 1, ArrowDown: -1 }[event.key];
        if (!isNumber || !direction) return;
        event.preventDefault();
        onEdit(stepped(field, text, direction));
      }}
    />
  );
}

interface InputProps extends Props {
  error?: string;
  edited?: boolean;
  /** The slider of a field with a `span` has been let go. */
  onSettle?(): void;
}

/** A field with its label, its help and any error. */
export function FieldInput({ error, edited, onSettle, ...props }: InputProps) {
  const { key, title = key, unit, description = "", span } = props.field;
  return (
    <SettingRow
      label={unit ? `${title} (${unit})` : title}
      help={`${description}${rangeOf(props.field)}`.trim()}
      error={error}
      edited={edited}
      control={(control) => <Control {...control} {...props} />}
    >
      {span && (
        <input
          type="range"
          aria-label={`Slider: ${title}`}
          min={span[0]}
          max={span[1]}
          step={(span[1] - span[0]) / SLIDER_STEPS}
          value={props.text}
          onInput={(event) => props.onEdit(event.currentTarget.value)}
          onChange={onSettle}
        />
      )}
    </SettingRow>
  );
}

interface RowProps {
  field: Field;
  changes: Changes;
  edited?: boolean;
  edit(field: Field, text: string): void;
  onSettle?(): void;
}

/** A field whose text is kept among `changes`. */
export function FieldRow({ field, edit, changes, ...rest }: RowProps) {
  return (
    <FieldInput
      field={field}
      text={changes[field.key] ?? String(field.default)}
      error={readField(field, changes).error}
      {...rest}
      onEdit={(text) => edit(field, text)}
    />
  );
}
