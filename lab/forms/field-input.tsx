import { draft, edit, editedKeys } from "../state/draft.js";
import { type Changes, type Field, readField } from "../state/fields.js";
import { type ControlProps, SettingRow, Switch } from "../ui/setting.js";

type ControlField = Omit<Field, "key" | "panel" | "group" | "write">;

const SLIDER_STEPS = 100;

function rangeOf({ min, max }: Field): string {
  return min === undefined || max === undefined ? "" : ` From ${min} to ${max}.`;
}

/** The arrow keys step a number, as they would in a native number field. */
function stepped(field: ControlField, text: string, direction: number): string {
  const value = Number(text);
  const size = field.integer || Math.abs(value) >= 10 ? 1 : 0.1;
  const { min = -Infinity, max = Infinity } = field;
  const next = Number((value + direction * size).toPrecision(12));
  return Number.isNaN(next) ? text : String(Math.min(max, Math.max(min, next)));
}

interface Props extends ControlProps {
  field: ControlField;
  text: string;
  onEdit(text: string): void;
}

/** The switch, list, slider or text box that suits a field. */
export function Control({ field, text, onEdit, ...props }: Props) {
  const onInput = (event: { currentTarget: { value: string } }) =>
    onEdit(event.currentTarget.value);
  if (typeof field.default === "boolean") {
    return <Switch {...props} on={text === "true"} onChange={(on) => onEdit(String(on))} />;
  }
  if (field.options) {
    return (
      <select {...props} value={text} onChange={onInput}>
        {field.options.map((option) => (
          <option key={option} value={option}>
            {field.labels?.[option] ?? option}
          </option>
        ))}
      </select>
    );
  }
  if (field.slider) {
    const { min = 0, max = 1 } = field;
    const step = (max - min) / SLIDER_STEPS;
    return (
      <div class="slider">
        <input
          {...props}
          type="range"
          min={min}
          max={max}
          step={step}
          value={text}
          onInput={onInput}
        />
        <span>{text}×</span>
      </div>
    );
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
      onInput={onInput}
      onKeyDown={(event) => {
        const direction = { ArrowUp: 1, ArrowDown: -1 }[event.key];
        if (!isNumber || !direction) return;
        event.preventDefault();
        onEdit(stepped(field, text, direction));
      }}
    />
  );
}

interface RowProps {
  field: Field;
  changes: Changes;
  edited?: boolean;
  edit(field: Field, text: string): void;
}

export function FieldRow({ field, edit, changes, edited }: RowProps) {
  const text = changes[field.key] ?? String(field.default);
  return (
    <SettingRow
      label={field.title ?? field.key}
      help={`${field.description ?? ""}${rangeOf(field)}`.trim()}
      error={readField(field, changes).error}
      edited={edited}
      control={(control) => (
        <Control {...control} field={field} text={text} onEdit={(next) => edit(field, next)} />
      )}
    />
  );
}

/** A field of the run's draft. */
export function FieldInput({ field }: { field: Field }) {
  const edited = editedKeys.value.includes(field.key);
  return <FieldRow field={field} changes={draft.value} edit={edit} edited={edited} />;
}
