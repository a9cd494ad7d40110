import { signal, useSignal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import type { SettingValue } from "worldfork";
import { validate } from "#lab-support";
import { FieldInput } from "../../../../ui/field-input.js";
import { sentence } from "../../../../ui/format.js";
import type { Draft } from "../model/draft.js";
import type { Property } from "../model/properties.js";
import { draft, retractEdit, rewrite, verdict } from "../state.js";

/** Text that is in the field but need not be in the scene, such as "1." or a faulty number. */
interface Typing {
  text: string;
  error?: string;
  /** The text is shown only while this is the current draft. */
  over: Draft;
  /** All that is typed before the field is left is one step of the history. */
  group: object;
}

/** Says which field shows something that the scene does not hold. */
export const refusedField = signal<string | undefined>(undefined);

/**
 * Each valid value goes into the draft as it is typed, and an empty field takes the key out. Text
 * that is refused takes back all that was typed on the way to it.
 */
export function PropertyInput({ property }: { property: Property }) {
  const { key, title, value, schema, write } = property;
  const typing = useSignal<Typing | undefined>(undefined);
  const typed = typing.value?.over === draft.value ? typing.value : undefined;

  function onEdit(text: string): void {
    const isEmpty = text.trim() === "";
    const isBox = !property.options && typeof property.default !== "boolean";
    const group = typed?.group ?? {};
    const read = validate(schema, text);
    const error = isEmpty ? undefined : read.errors[0]?.message;
    const next = isEmpty ? undefined : (read.value as SettingValue);
    if (error) retractEdit(group);
    else rewrite((source) => write(source, next), group);
    if (isBox) typing.value = { text, error, over: draft.peek(), group };
  }

  function onLeave(): void {
    if (!typed?.error) typing.value = undefined;
  }

  const refusal =
    typed?.error && `${title} cannot be “${typed.text}”, so it stays ${value ?? "as it was"}.`;
  useLayoutEffect(() => {
    if (!refusal) return;
    refusedField.value = refusal;
    return () => {
      if (refusedField.peek() === refusal) refusedField.value = undefined;
    };
  }, [refusal]);

  const error = typed?.error ?? verdict.value.errors.find(({ path }) => path === key)?.message;
  return (
    <div onFocusOut={onLeave}>
      <FieldInput
        field={property}
        text={typed?.text ?? String(value ?? "")}
        error={error && sentence(error)}
        onEdit={onEdit}
      />
    </div>
  );
}
