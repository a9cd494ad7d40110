interface Props<Id> {
  label: string;
  options: readonly { id: Id; label: string; disabled?: boolean }[];
  value: Id | undefined;
  onChange(id: Id): void;
}

/** A few choices side by side, of which one is on. */
export function Segmented<Id extends string | number>({
  label,
  options,
  value,
  onChange,
}: Props<Id>) {
  return (
    <fieldset class="segmented" aria-label={label}>
      {options.map(({ id, label, disabled }) => (
        <button
          key={id}
          type="button"
          aria-pressed={id === value}
          disabled={disabled}
          onClick={() => onChange(id)}
        >
          {label}
        </button>
      ))}
    </fieldset>
  );
}
