import type { ComponentProps } from "preact";

interface Props<Value> extends Omit<ComponentProps<"select">, "value" | "onChange" | "role"> {
  options: Iterable<readonly [value: Value, label: string, disabled?: boolean]>;
  value: Value;
  onChange(value: Value): void;
}

/** A list to pick one value from. */
export function Select<Value>({ options, value, onChange, ...rest }: Props<Value>) {
  const all = [...options];
  return (
    <select
      {...rest}
      value={String(value)}
      onChange={(event) => onChange(all[event.currentTarget.selectedIndex][0])}
    >
      {all.map(([option, label, disabled]) => (
        <option value={String(option)} disabled={disabled}>
          {label}
        </option>
      ))}
    </select>
  );
}
